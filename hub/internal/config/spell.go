package config

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hubbub/hubbub/hub/internal/words"
)

var keywords = []string{"true", "false", "null", "yes", "no", "on", "off", "y", "n"}

// isBare reports whether YAML reads a text as itself, with no quotes.
func isBare(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first) && !strings.HasSuffix(text, " ") && !slices.Contains(keywords, strings.ToLower(text)) &&
		!strings.ContainsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.Nd) && !strings.ContainsRune("_./- ", r) })
}

// isProse reports whether a text has several lines, which a literal block gives back exactly.
func isProse(text string) bool {
	return strings.Contains(text, "\n") && strings.TrimSuffix(text, "\n") == strings.TrimSpace(text) && text != "\n" && !strings.Contains(text, " \n") &&
		!strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && !unicode.IsPrint(r) })
}

// spellValue gives what follows a key on its line, and the lines below it.
func spellValue(value any, indent int) (head, body string) {
	text, _ := value.(string)
	if !isProse(text) {
		return spell(value), ""
	}
	var block strings.Builder
	for line := range strings.Lines(strings.TrimSuffix(text, "\n") + "\n") {
		block.WriteString(strings.TrimRight(strings.Repeat(" ", indent+2)+line, " \n") + "\n")
	}
	if strings.HasSuffix(text, "\n") {
		return "|", block.String()
	}
	return "|-", block.String()
}

// spell writes a value on one line. JSON is YAML that needs no care in quoting.
func spell(value any) string {
	if text, ok := value.(string); ok && isBare(text) {
		return text
	}
	if items, ok := value.([]any); ok {
		spelled := make([]string, len(items))
		for i, item := range items {
			spelled[i] = spell(item)
		}
		return "[" + strings.Join(spelled, ", ") + "]"
	}
	text, _ := words.JSON(value) // It came from JSON.
	return string(text)
}
