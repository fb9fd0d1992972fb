// Package prose judges English and Chinese text with no model: what it is about, which part of it
// matters, and whether it corrects another. It touches nothing.
package prose

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hubbub/hubbub/hub/internal/search"
)

// Words is a set of those that say what a text is about.
type Words map[string]bool

// WordsOf gives a text's. Each Chinese character is one.
func WordsOf(text string) Words { return setOf(search.Words(text)) }

// MarksOf gives those by which a text can be known in another. In Chinese they are pairs of characters, as any two texts share some single ones.
func MarksOf(text string) Words {
	return setOf(slices.DeleteFunc(search.Terms(text), func(term string) bool { return len(term) > 2 && utf8.RuneCountInString(term) == 1 }))
}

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
	return w.where(func(word string) bool { return !other[word] })
}

// Among gives those that a list has.
func (w Words) Among(list []string) Words {
	return w.where(func(word string) bool { return slices.Contains(list, word) })
}

// Figures gives those that have a digit, and are too long to be there by chance.
func (w Words) Figures() Words {
	return w.where(func(word string) bool { return len(word) > 2 && strings.ContainsAny(word, "0123456789") })
}

func (w Words) where(keep func(string) bool) Words {
	kept := Words{}
	for word := range w {
		if keep(word) {
			kept[word] = true
		}
	}
	return kept
}
