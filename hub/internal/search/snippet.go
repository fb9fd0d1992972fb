package search

import (
	"strings"
	"unicode/utf8"
)

const (
	snippetSize = 200
	snippetCore = 140      // of which matches are chosen for this much, and the rest is context
	lookAhead   = 16 << 10 // how far past a place a better one is looked for
)

// stretch is some bytes of a text.
type stretch struct{ start, end int }

// highlighter makes the snippets of one query.
type highlighter struct {
	phrases []phrase
	sieve   *sieve
}

func newHighlighter(wanted *clause) highlighter {
	phrases := wanted.phrases()
	return highlighter{phrases, newSieve(phrases)}
}

// snippet shows the first place where most of the phrases are near each other.
// The index keeps no text and no offsets, so it finds them again.
func (h highlighter) snippet(text string) string {
	matches, core := h.findMatches(text)
	core.end = min(core.end, core.start+snippetSize)
	start := max(min(core.start-(snippetSize-(core.end-core.start))/3, len(text)-snippetSize), 0)
	start, end := boundary(text, start, core.start), boundary(text, min(start+snippetSize, len(text)), core.end)

	out := make(marking, 0, 2*snippetSize)
	if start > 0 {
		out.text("…")
	}
	for _, m := range matches {
		if from, to := max(m.start, start), min(m.end, end); from < to {
			to = from + closed(text[from:end], to-from)
			out.text(text[start:from])
			out.mark(">>>")
			out.text(text[from:to])
			out.mark("<<<")
			start = to
		}
	}
	out.text(text[start:end])
	if end < len(text) {
		out.text("…")
	}
	return string(out)
}

// closed moves the end of a match past the brackets that it has opened, as in users/{id}.
func closed(text string, end int) int {
	for ; end < len(text); end++ {
		kind := strings.IndexByte(")]}", text[end])
		if kind < 0 || strings.Count(text[:end], "([{"[kind:kind+1]) <= strings.Count(text[:end], text[end:end+1]) {
			break
		}
	}
	return end
}

// marking is a snippet in which only the marks have three angle brackets in a row. A space keeps the text's own from that.
type marking []byte

func (m *marking) text(text string) {
	for _, c := range []byte(text) {
		if n := len(*m); (c == '<' || c == '>') && n >= 2 && (*m)[n-1] == c && (*m)[n-2] == c {
			*m = append(*m, ' ')
		}
		*m = append(*m, c)
	}
}

func (m *marking) mark(mark string) {
	if n := len(*m); n > 0 && (*m)[n-1] == mark[0] {
		*m = append(*m, ' ')
	}
	*m = append(*m, mark...)
}

// boundary moves a cut toward the core until it splits no word, or at least no character.
func boundary(text string, cut, core int) int {
	const longWord = 20
	if cut == 0 || cut == len(text) {
		return cut
	}
	if cut < core {
		if i := strings.IndexAny(text[cut-1:min(cut+longWord, core)], " \n"); i >= 0 {
			return cut + i
		}
	} else if from := max(cut-longWord, core); cut > core {
		if i := strings.LastIndexAny(text[from:cut+1], " \n"); i >= 0 {
			return from + i
		}
	}
	for back := range min(utf8.UTFMax, cut+1) {
		if utf8.RuneStart(text[cut-back]) {
			return cut - back
		}
	}
	return cut
}

// findMatches gives matches in order, joined where they touch, and the best place among them.
func (h highlighter) findMatches(text string) (matches []stretch, best stretch) {
	trackers := make([]tracker, len(h.phrases))
	for i, p := range h.phrases {
		trackers[i] = tracker{phrase: p, partial: make([]partial, len(p)), latest: -1}
	}
	s, stop, most, midPhrase := scanner{text: text}, len(text), 0, false
	for position := 1; ; position++ {
		if !midPhrase {
			h.sieve.skip(&s, stop)
		}
		if !s.next() || s.start >= stop {
			return matches, best
		}
		start := -1
		midPhrase = false
		for i := range trackers {
			t := &trackers[i]
			begun, complete := t.advance(&s, position)
			if midPhrase = midPhrase || begun; complete && (start < 0 || t.latest < start) {
				start = t.latest
			}
		}
		if start < 0 {
			continue
		}
		near, place := 0, stretch{start, s.end}
		for _, t := range trackers {
			if t.latest >= max(min(s.end-snippetCore, start), 0) {
				near, place.start = near+1, min(place.start, t.latest)
			}
		}
		if near > most {
			most, best, stop = near, place, s.end+lookAhead
			if near == len(trackers) {
				stop = s.end + snippetSize
			}
		}
		for len(matches) > 0 && matches[len(matches)-1].end >= start {
			start, matches = min(start, matches[len(matches)-1].start), matches[:len(matches)-1]
		}
		matches = append(matches, stretch{start, s.end})
	}
}

// tracker follows one phrase through a text.
type tracker struct {
	phrase  phrase
	partial []partial // for each word, the last match of the phrase up to it
	latest  int       // where the last whole match starts
}

// partial starts at a byte, and needs its next word at a position.
type partial struct{ start, next int }

// advance reports whether the scanner's term leaves the phrase begun, and whether it completes it.
func (t *tracker) advance(s *scanner, position int) (begun, complete bool) {
	last := len(t.phrase) - 1
	for i := last; i >= 0; i-- {
		if i > 0 && t.partial[i-1].next != position || !t.phrase[i].matches(s.term) {
			continue
		}
		t.partial[i] = partial{s.start, position + 1}
		if i > 0 {
			t.partial[i].start = t.partial[i-1].start
		}
		if i == last {
			t.latest, complete = t.partial[i].start, true
		} else {
			begun = true
		}
	}
	return begun, complete
}
