package secret

import (
	"testing"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

func TestShortcutForIdeographsSkipsNoFolding(t *testing.T) {
	for r := range unicode.MaxRune {
		if isIdeograph(r) && (!unicode.Is(unicode.Lo, r) || norm.NFKD.String(fold.String(string(r))) != string(r)) {
			t.Errorf("%U has a plainer form, or is no letter", r)
		}
	}
}
