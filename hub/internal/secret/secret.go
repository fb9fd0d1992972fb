// Package secret is the one matcher that keeps secrets out of what leaves the
// hub, however they are spelled or split. It touches nothing.
package secret

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// Guard knows what must not go out.
type Guard struct {
	patterns []pattern
	// bySentence hides where in a sentence a stream stopped, which would point at a guessable secret.
	bySentence bool
}

// Found is the error for text that holds a secret. It never repeats the secret.
type Found struct{ What string }

func (f *Found) Error() string { return "it holds " + f.What }

// NewGuard guards an agent's never_send entries, the hub's own keys, and whatever has the form of a hub's token.
func NewGuard(neverSend, keys []string) *Guard {
	g := &Guard{bySentence: len(neverSend) > 0}
	for i, entry := range neverSend {
		for _, elements := range spellings(entry) {
			g.add(elements, fmt.Sprintf("entry %d of never_send", i+1))
		}
	}
	for _, key := range keys {
		for _, one := range append(keysIn(key), key) {
			g.bySentence = g.bySentence || len(one) < longKey
			g.add(spelling(one), "one of the hub's own secrets")
		}
	}
	g.add(anyToken, "a token of a hub")
	return g
}

func (g *Guard) add(elements []element, what string) {
	if len(elements) > 0 {
		g.patterns = append(g.patterns, pattern{elements, what})
	}
}

// Matchable reports whether anything is left of an entry once matching has ignored what it ignores.
func Matchable(entry string) bool { return len(marksOf(entry)) > 0 }

// Check gives a *Found if any of the texts holds a secret.
func (g *Guard) Check(texts ...string) error {
	for _, text := range texts {
		s := Stream{guard: &Guard{patterns: g.patterns}}
		_, _ = s.Write(text) // End repeats its error.
		if _, err := s.End(); err != nil {
			return err
		}
	}
	return nil
}

// CheckJSON checks data both as it is written and as it is read.
func (g *Guard) CheckJSON(data []byte) error {
	texts := []string{string(data)}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		if _, isBracket := token.(json.Delim); !isBracket {
			texts = append(texts, fmt.Sprint(token))
		}
	}
	return g.Check(texts...)
}
