package search

import (
	"hash/maphash"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
)

// fillers are the English and Chinese words that say nothing of what a text is about.
var fillers = sync.OnceValue(func() []string {
	return slices.Sorted(strings.FieldsSeq(`a about again all also am an and any are as at be because been being both but by can could d did do does
		doing don for from had has have having he her here hers him his how i if in into is it its just ll m me mine my of on onto or our ours
		please re remember remind s she should so some t tell than that the their theirs them then there these they this those to too us ve very
		was we were what when where which while who whom whose why will with would you your yours
		的 了 是 吗 呢 吧 啊 呀 我 你 您 他 她 它 们 这 那 哪 个 些 什 么 怎 谁 在 和 与 就 都 也 很 把 被 给 请 有 要 来 着 多 少 几 一 下`))
})

// particles are those that are no part of a longer word, or of hardly any.
const particles = "的了是吗呢吧啊呀我你您们"

// Words gives those of a text that say what it is about, in order: English ones as their stems,
// and each character of a script that has no spaces.
func Words(text string) []string { return meaningful(text, false) }

// Terms gives a text's Words, and each pair of neighbouring characters in a script that has no spaces.
func Terms(text string) []string { return meaningful(text, true) }

func meaningful(text string, pairs bool) (terms []string) {
	var before *reading
	for s := (scanner{text: text}); s.next(); {
		word := read(s.term)
		if word.stem != "" {
			terms = append(terms, word.stem)
		}
		if !pairs || s.last != unspaced || strings.Contains(particles, word.term) {
			word = nil
		} else if before != nil && before.stem+word.stem != "" {
			terms = append(terms, before.term+word.term)
		}
		before = word
	}
	return terms
}

// reading is a term and its stem, which a filler lacks.
type reading struct{ term, stem string }

// readings holds the latest for each hash, as stemming takes ten times as long as all the rest of indexing.
var (
	readings [1 << 13]atomic.Pointer[reading]
	seed     = maphash.MakeSeed()
)

func read(term []byte) *reading {
	slot := &readings[maphash.Bytes(seed, term)%uint64(len(readings))]
	if known := slot.Load(); known != nil && known.term == string(term) {
		return known
	}
	r := &reading{term: string(term)}
	if _, filler := slices.BinarySearch(fillers(), r.term); !filler && r.term != pause {
		r.stem = stemOf(r.term)
	}
	slot.Store(r)
	return r
}

func stemOf(word string) string {
	if last := word[len(word)-1]; last < 'a' || last > 'z' {
		return word
	}
	stemmer := snowballstem.NewEnv(word)
	english.Stem(stemmer)
	return stemmer.Current()
}
