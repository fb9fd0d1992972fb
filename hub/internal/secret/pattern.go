package secret

import (
	"slices"
	"strings"
	"unicode"
)

// longNumber is how many digits make a number a string of digits too, such as a card number.
const longNumber = 7

// pattern is one way to spell a secret.
type pattern struct {
	elements []element
	what     string // names the secret, without giving it
}

// element is a character or, if it has values, a number with any of them. With neither, it is any character.
type element struct {
	r      rune
	values []value
	loose  bool // punctuation before it is passed over
	// fits, unless it is nil, must accept the character too.
	fits func(marks []mark, at int) bool
	// beyond says that it stands for what follows the secret, which may be the end of the text.
	beyond bool
}

func marksOf(text string) []mark {
	var m marker
	m.write(text)
	return m.marks
}

func literal(marks []mark) (elements []element) {
	for _, m := range marks {
		elements = append(elements, element{r: m.r})
	}
	return elements
}

// spellings gives the patterns of a never_send entry. One that is only a number, or that has an amount
// of money, matches by that value alone: "41.50 EUR" is in "41.5 dollars", and not in "141.50".
func spellings(text string) (all [][]element) {
	marks := marksOf(text)
	var byValue []element
	var amounts [][]element
	for i := 0; i < len(marks); {
		found, next := elementAt(marks, i)
		after := ""
		if next < len(marks) {
			if after = text[marks[next].at:]; marks[next].skipped {
				after = " " + after
			}
		}
		if found.values != nil {
			if amount := amountOf(found, text[:marks[i].at], after); amount != nil {
				amounts = append(amounts, amount)
			}
		}
		i, byValue = next, append(byValue, found)
	}
	bare := slices.DeleteFunc(slices.Clone(byValue), func(e element) bool { return strings.ContainsRune("%-+", e.r) })
	if serial := serialOf(marks); serial != nil {
		all = append(all, serial)
	}
	switch isNumber := func(e element) bool { return e.values != nil }; {
	case amounts != nil:
		return append(all, amounts...)
	case len(bare) == 1 && isNumber(bare[0]):
		return append(all, bare)
	case slices.ContainsFunc(byValue, isNumber):
		all = append(all, byValue)
	}
	return append(all, literal(marks))
}

// elementAt gives the longest number that starts at a mark, or else that mark's character.
func elementAt(marks []mark, at int) (found element, next int) {
	found, next = element{r: marks[at].r}, at+1
	if found.r == '.' && at > 0 && !marks[at].skipped && unicode.IsLetter(marks[at-1].r) { // "Rs.50" is 50.
		return found, next
	}
	for end, values := range numbersAt(marks, at, true) {
		if values != nil {
			found, next = element{values: values}, end
		}
	}
	return found, next
}

func isPunctuation(r rune) bool { return strings.ContainsRune("-+./,'()", r) }

// serialOf gives the pattern of an entry that is one long string of digits, however it is grouped.
func serialOf(marks []mark) (digits []element) {
	for _, m := range marks {
		if isDigit(m.r) {
			digits = append(digits, element{r: m.r, loose: len(digits) > 0})
		} else if !isPunctuation(m.r) && !unicode.Is(unicode.Sc, m.r) {
			return nil
		}
	}
	if len(digits) < longNumber {
		return nil
	}
	return digits
}

// verdict says whether a pattern stands at a place. The graver is the greater.
type verdict int

const (
	absent verdict = iota
	unsure         // the text ends before that is known
	present
)

func match(elements []element, marks []mark, at int, final bool) verdict {
	for i, e := range elements {
		for most := at + 2; e.loose && at < min(most, len(marks)) && isPunctuation(marks[at].r); {
			at++
		}
		switch {
		case at == len(marks) && final && e.beyond:
			return present
		case at == len(marks) && final:
			return absent
		case at == len(marks):
			return unsure
		case e.values != nil:
			return matchNumber(e, elements[i+1:], marks, at, final)
		case e.r != 0 && e.r != marks[at].r, e.fits != nil && !e.fits(marks, at):
			return absent
		}
		at++
	}
	return present
}

func matchNumber(number element, rest []element, marks []mark, at int, final bool) (v verdict) {
	for end, values := range numbersAt(marks, at, final) {
		if end < 0 {
			v = max(v, unsure)
		} else if slices.ContainsFunc(values, func(read value) bool { return slices.Contains(number.values, read) }) {
			v = max(v, match(rest, marks, end, final))
		}
	}
	return v
}
