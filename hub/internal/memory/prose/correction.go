package prose

import (
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Cues are looked for in about the first two sentences.
const opening = 300

// The words by which people say that something was wrong, that it may have changed, that they have just misspoken, and that they only add to it.
var (
	corrections = []string{
		" actually ", " correction ", " corrected ", " instead ", " no longer ", " changed ", " moved to ", " switched to ", " renamed ", " rescheduled ", " postponed ",
		" meant ", " scratch that ", " was wrong ", " my mistake ",
		"更正", "纠正", "其实", "改成", "改为", "改到", "改了", "换成", "搬到", "不再", "错了", "变成", "推迟到", "提前到",
	}
	revisions = []string{
		" update ", " now ", " anymore ", " any more ", " change of ", " moved ", " switched ", " wrong ", " mistake ", " turns out ", " after all ", " new ",
		"现在", "改", "换", "搬", "变了", "调整", "推迟", "提前", "更新", "新的",
	}
	retractions = []string{" sorry ", " oops ", " wait ", " not ", " no ", " make that ", " make it ", " rather ", " typo ", " mean ", "不对", "不是", "抱歉", "等等", "等下", "应该是", "算了", "不好意思"}
	additions   = []string{" too ", " also ", " as well ", " another ", "也", "还", "另"}
)

func cued(text string, cues ...[]string) bool {
	plain := " " + strings.Join(strings.FieldsFunc(strings.ToLower(text[:min(len(text), opening)]), func(r rune) bool { return !unicode.IsLetter(r) }), " ") + " "
	return slices.ContainsFunc(slices.Concat(cues...), func(cue string) bool { return strings.Contains(plain, cue) })
}

// Revises reports whether a text says that something is otherwise than was thought.
func Revises(text string) bool { return cued(text, corrections, revisions) }

// Retracts reports whether a text may take back what was said just before it, without saying what that was.
func Retracts(text string) bool {
	return len(text) <= opening && cued(text, corrections, revisions, retractions) && !Asks(text)
}

// Terse reports whether a text is a statement so short that it may mean something only beside what came before.
func Terse(text string) bool { return len(text) <= 120 && !Asks(text) }

// Restates reports whether a correction makes an older text needless for a question. It must call itself one, and say all
// of that text again but for one value, which is neither what the text starts with nor what the question names.
func Restates(correction, old, question string) bool {
	said, words := WordsOf(correction), WordsOf(old)
	if !cued(correction, corrections) && !setsValue(correction, words) || cued(correction, additions) || Asks(correction) {
		return false
	}
	lost := words.Without(said).Without(framing)
	if words.Shared(said) < 2 || lost.Shared(WordsOf(question)) > 0 {
		return false
	}
	values, begun := 0.0, false
	for _, unit := range units(old) {
		if has := WordsOf(unit.text).Without(framing); has.Shared(lost) == 0 {
			begun = begun || len(has) > 0
		} else if values += unit.weight; !begun {
			return false
		}
	}
	return values < 1.5
}

// setsValue tells "the code is now 12" from "Tom is now allergic to nuts", which may only add to what was known.
func setsValue(text string, known Words) bool {
	for _, cue := range []string{" is now ", " are now ", "现在是"} {
		if _, rest, found := strings.Cut(strings.ToLower(text), cue); found && known.Without(known.Figures()).Shared(WordsOf(rest)) == 0 {
			return true
		}
	}
	return false
}

// Strike adds to a text's struck words those that it shares with a note that no longer holds.
func Strike(struck []string, text, note string) []string {
	words := WordsOf(text)
	return slices.Sorted(maps.Keys(words.Without(words.Without(setOf(struck)).Without(WordsOf(note)))))
}

// Unstruck gives a text without the sentences that have struck words. One stays if it only mentions, in passing
// and with no figure, a few that the sentence with the most has too. With none struck, any sentence may be the wrong one.
func Unstruck(text string, struck []string) string {
	wrong := setOf(struck)
	worst := WordsOf(Nearest(text, wrong)).Among(struck)
	var kept strings.Builder
	for sentence := range sentences(text) {
		own := WordsOf(sentence)
		shared := own.where(func(word string) bool { return wrong[word] })
		if len(struck) > 0 && 2*len(shared) <= min(len(worst), len(own)) && len(shared.Without(worst))+len(shared.Figures()) == 0 {
			kept.WriteString(sentence)
		}
	}
	return strings.TrimSpace(kept.String())
}

// Stands reports whether a text may answer a question by its words that are not struck.
func Stands(text string, struck []string, question string) bool {
	rest, asked := WordsOf(text).Without(setOf(struck)).Without(framing), WordsOf(question)
	return len(rest) > 1 && (asked.Shared(setOf(struck)) == 0 || asked.Shared(rest) > asked.Shared(setOf(struck))/2)
}

// framing are the Words with which people ask for something to be kept.
var framing = Words{"note": true, "keep": true, "mind": true, "way": true, "fyi": true, "record": true, "记": true, "住": true}

// unit is what stands between spaces or, at a third of its weight, a character of a script that has none.
type unit struct {
	text   string
	weight float64
}

func units(text string) (all []unit) {
	for field := range strings.FieldsSeq(text) {
		for field != "" {
			next := unit{field, 1}
			if at := strings.IndexFunc(field, func(r rune) bool { return unicode.Is(unicode.Han, r) }); at == 0 {
				_, size := utf8.DecodeRuneInString(field)
				next = unit{field[:size], 0.33}
			} else if at > 0 {
				next.text = field[:at]
			}
			all, field = append(all, next), field[len(next.text):]
		}
	}
	return all
}
