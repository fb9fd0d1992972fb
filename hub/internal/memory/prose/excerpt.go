package prose

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hubbub/hubbub/hub/internal/search"
)

// Excerpt gives a text if it has at most size bytes, and otherwise the passages of it that have most of some terms.
func Excerpt(text string, terms []string, size int) string {
	if len(text) <= size {
		return text
	}
	type passage struct {
		start, end int
		has        Words
		score      float64
	}
	var passages []passage
	wanted, counts := setOf(terms), map[string]float64{}
	for start := 0; start < len(text); {
		p := passage{start: start, end: start + cut(text[start:], size/2-len(gap)), has: Words{}}
		for _, term := range search.Terms(text[p.start:p.end]) {
			if wanted[term] && !p.has[term] {
				p.has[term] = true
				counts[term]++
			}
		}
		passages, start = append(passages, p), p.end
	}
	for i, p := range passages {
		for _, term := range terms { // A term that every passage has tells none apart.
			if p.has[term] {
				passages[i].score += 1 / counts[term]
			}
		}
	}
	ranked := slices.Clone(passages)
	slices.SortStableFunc(ranked, func(a, b passage) int { return cmp.Compare(b.score, a.score) })
	first, second := ranked[0], ranked[1]
	if next := slices.IndexFunc(passages, func(p passage) bool { return p.start == first.end }); next >= 0 && second.score < first.score/2 {
		second = passages[next]
	}
	if second.start < first.start {
		first, second = second, first
	}
	return strings.TrimSpace(gapIf(first.start > 0) + text[first.start:first.end] + gapIf(first.end < second.start) + text[second.start:second.end] + gapIf(second.end < len(text)))
}

const gap = " … "

func gapIf(skipped bool) string {
	if skipped {
		return gap
	}
	return ""
}

// cut gives the length of a text's first passage. That ends with a sentence if it can, and else with a word or a character.
func cut(text string, size int) int {
	if len(text) <= size {
		return len(text)
	}
	for _, marks := range [][]string{{"\n", ". ", "? ", "! ", "。", "？", "！"}, {" ", "，"}} {
		end := 0
		for _, mark := range marks {
			if at := strings.LastIndex(text[:size], mark); at >= 0 {
				end = max(end, at+len(mark))
			}
		}
		if end > size/4 {
			return end
		}
	}
	for back := 0; back < utf8.UTFMax && !utf8.RuneStart(text[size]); back++ {
		size--
	}
	return size
}
