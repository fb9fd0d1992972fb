package secret

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// mark is a character that counts in a match, in its plainest form.
type mark struct {
	r  rune
	at int // where its character starts in the text
	// What was left out just before it. A number may end there, or go on.
	skipped, space bool
}

// marker reduces text to marks. It leaves out white space, invisible
// characters, accents and Markdown emphasis, and folds case and width.
type marker struct {
	marks          []mark
	size           int // of the text so far
	skipped, space bool
}

var fold = cases.Fold()

func (m *marker) write(text string) {
	for i, r := range text {
		if r < utf8.RuneSelf {
			m.add(unicode.ToLower(r), m.size+i)
			continue
		} else if isIdeograph(r) {
			m.add(r, m.size+i)
			continue
		}
		apart := unicode.Is(unicode.No, r) // The 2 of "41²" is no digit of 41.
		m.skipped = m.skipped || apart
		for _, plain := range norm.NFKD.String(fold.String(norm.NFKD.String(string(r)))) {
			m.add(plain, m.size+i)
		}
		m.skipped = m.skipped || apart
	}
	m.size += len(text)
}

func (m *marker) add(r rune, at int) {
	switch {
	case isPlain(r), isIdeograph(r):
	case unicode.IsSpace(r):
		m.skipped, m.space = true, true
		return
	case strings.ContainsRune("*_~`\\\u2800", r) ||
		unicode.In(r, unicode.Cc, unicode.Cf, unicode.Mn, unicode.Me, unicode.Other_Default_Ignorable_Code_Point):
		m.skipped = true
		return
	case unicode.IsDigit(r): // Every script has its ten in a row, and some have several rows.
		zero := r
		for unicode.IsDigit(zero - 1) {
			zero--
		}
		r = '0' + (r-zero)%10
	case unicode.Is(unicode.Dash, r):
		r = '-'
	case r == '’':
		r = '\''
	}
	m.marks = append(m.marks, mark{r: r, at: at, skipped: m.skipped, space: m.space})
	m.skipped, m.space = false, false
}

func isPlain(r rune) bool { return r >= 'a' && r <= 'z' || isDigit(r) }

// isIdeograph is true of the common Chinese characters, each of which is its own plainest form.
func isIdeograph(r rune) bool { return r >= 0x4E00 && r <= 0x9FFF }

func isDigit(r rune) bool { return r >= '0' && r <= '9' }
