// Package prose judges English and Chinese text with no model: what it is about, which part of it
// matters, and whether it corrects another. It touches nothing.
package prose

import (
	"strings"

	"github.com/rivo/uniseg"

	"github.com/hubbub/hubbub/hub/internal/search"
)

// Words is a set of those that say what a text is about.
type Words map[string]bool

// WordsOf gives a text's.
func WordsOf(text string) Words { return setOf(search.Words(text)) }

func setOf(list []string) Words {
	words := make(Words, len(list))
	for _, word := range list {
		words[word] = true
	}
	return words
}

// Shared counts those that both sets have.
func (w Words) Shared(other Words) (count int) {
	if len(other) < len(w) {
		w, other = other, w
	}
	for word := range w {
		if other[word] {
			count++
		}
	}
	return count
}

// Without gives those that another set lacks.
func (w Words) Without(other Words) Words {
	rest := Words{}
	for word := range w {
		if !other[word] {
			rest[word] = true
		}
	}
	return rest
}

// OneSentence reports whether a text is no more than that.
func OneSentence(text string) bool {
	_, rest, _ := uniseg.FirstSentenceInString(strings.TrimSpace(text), -1)
	return rest == ""
}

// Nearest gives the sentence of a text that has most of some words.
func Nearest(text string, words Words) (nearest string) {
	for most, state := -1, -1; text != ""; {
		var sentence string
		sentence, text, state = uniseg.FirstSentenceInString(text, state)
		if shared := WordsOf(sentence).Shared(words); shared > most {
			most, nearest = shared, sentence
		}
	}
	return nearest
}

// Asks reports whether a text is one question, and so states nothing.
func Asks(text string) bool {
	text = strings.TrimSpace(text)
	return (strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？") || strings.HasSuffix(text, "吗")) && OneSentence(text)
}
