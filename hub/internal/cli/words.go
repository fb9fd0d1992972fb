package cli

import (
	"strings"
	"time"
)

// indented keeps every line of others' text in from the margin, where our own headings are.
func indented(text string) string { return strings.ReplaceAll(text, "\n", "\n  ") }

func when(t time.Time) string { return t.Local().Format("2006-01-02 15:04") }

func commas(items []string) string { return strings.Join(items, ", ") }
