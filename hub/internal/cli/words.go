package cli

import (
	"fmt"
	"strings"
	"time"
)

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// indented keeps every line of others' text in from the margin, where our own headings are.
func indented(text string) string { return strings.ReplaceAll(text, "\n", "\n  ") }

func when(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

func commas(words []string) string { return strings.Join(words, ", ") }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
