package cli

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"

	"github.com/hubbub/hubbub/hub/internal/words"
)

// terminal is the only way in which the command prints. Most of what it prints
// comes from peers, models and files, and none of that may act on the terminal.
type terminal struct {
	w              io.Writer
	screen, styled bool
	err            error // the first failure to write
}

// The styles, as SGR parameters.
const (
	bold    = "1"
	dim     = "2"
	cyan    = "1;36"
	magenta = "1;35"
)

func newTerminal(file *os.File) *terminal {
	screen := term.IsTerminal(int(file.Fd()))
	return &terminal{w: file, screen: screen, styled: screen && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}

// acts reports whether a terminal would do something with r, other than show it or move on.
func acts(r rune) bool {
	return r != '\n' && r != '\t' && unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

func harmless(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\r' {
			return -1
		} else if acts(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

// visible spells out the characters that a person would not see, in a text that they are to approve.
func visible(text string) string {
	var shown strings.Builder
	for _, r := range text {
		if acts(r) || unicode.Is(unicode.Cf, r) {
			fmt.Fprintf(&shown, "<%U>", r)
		} else {
			shown.WriteRune(r)
		}
	}
	return shown.String()
}

func (t *terminal) write(text string) {
	_, err := io.WriteString(t.w, text)
	t.err = cmp.Or(t.err, err)
}

func (t *terminal) printf(format string, args ...any) {
	t.write(harmless(fmt.Sprintf(format, args...)))
}

func (t *terminal) stylef(style, format string, args ...any) {
	text := harmless(fmt.Sprintf(format, args...))
	if t.styled {
		text = "\x1b[" + style + "m" + text + "\x1b[0m"
	}
	t.write(text)
}

// list prints lines under a heading. With none, it says that instead.
func (t *terminal) list(heading string, lines []string, none string) {
	if len(lines) > 0 {
		t.printf("%s:\n", heading)
	} else if none != "" {
		t.printf("%s\n", none)
	}
	for _, line := range lines {
		t.printf("  - %s\n", words.OneLine(line))
	}
}

// file prints a file's text: exactly, unless it goes to a screen.
func (t *terminal) file(text string) {
	if t.screen {
		text = harmless(text)
	}
	t.write(text)
}

// json prints one line, with escapes for the characters that encoding/json leaves able to act.
func (t *terminal) json(v any) error {
	encoded, err := words.JSON(v)
	if err != nil {
		return err
	}
	var safe strings.Builder
	for _, r := range string(encoded) {
		if r > unicode.MaxASCII-1 && acts(r) {
			fmt.Fprintf(&safe, `\u%04x`, r)
		} else {
			safe.WriteRune(r)
		}
	}
	t.write(safe.String() + "\n")
	return t.err
}
