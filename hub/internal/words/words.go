// Package words cuts and spells text for people and models to read. It touches nothing.
package words

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// Cut keeps at most so many bytes, and no part of a character.
func Cut(s string, size int) string { return strings.ToValidUTF8(s[:min(len(s), size)], "") }

// Shorten keeps so many characters, and marks that there were more.
func Shorten(s string, characters int) string {
	if start := fmt.Sprintf("%.*s", characters, s); len(start) < len(s) {
		return start + "…"
	}
	return s
}

// OneLine makes each run of white space one space.
func OneLine(s string) string { return strings.Join(strings.Fields(s), " ") }

// Count gives a number with its noun, whose plural must end in s.
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// JSON encodes a value, and leaves <, > and & as they are.
func JSON(value any) ([]byte, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSuffix(out.Bytes(), []byte("\n")), err
}

// OfJSON gives a JSON string as its text, and any other JSON as it is.
func OfJSON(encoded string) string {
	var s string
	if !strings.HasPrefix(encoded, `"`) || json.Unmarshal([]byte(encoded), &s) != nil {
		return encoded
	}
	return s
}
