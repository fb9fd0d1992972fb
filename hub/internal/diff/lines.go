package diff

import "strings"

// point is a place in both texts, as byte offsets of line starts or of the end.
type point struct{ old, new int }

// span is some whole lines of each text.
type span struct{ from, to point }

func (s span) of(old, new string) (string, string) {
	return old[s.from.old:s.to.old], new[s.from.new:s.to.new]
}

func lacksNewline(text string) bool { return text != "" && text[len(text)-1] != '\n' }

func countLines(text string) int {
	if lacksNewline(text) {
		return strings.Count(text, "\n") + 1
	}
	return strings.Count(text, "\n")
}

// linesAfter gives the offset n lines on, or the end.
func linesAfter(text string, at, n int) int {
	for range n {
		i := strings.IndexByte(text[at:], '\n')
		if i < 0 {
			return len(text)
		}
		at += i + 1
	}
	return at
}

// linesBefore gives the offset n lines back, or 0.
func linesBefore(text string, at, n int) int {
	for ; n > 0 && at > 0; n-- {
		at = strings.LastIndexByte(text[:at-1], '\n') + 1
	}
	return at
}

// block is how many bytes are compared at once, which is far quicker than singly.
const block = 64

// sharedStart measures the whole lines that both texts start with, and what it cost to know, in bytes compared.
func sharedStart(a, b string) (size, cost int) {
	n, most := 0, min(len(a), len(b))
	for n+block <= most && a[n] == b[n] && a[n:n+block] == b[n:n+block] {
		n += block
	}
	for n < most && a[n] == b[n] {
		n++
	}
	if n == len(a) && n == len(b) {
		return n, n
	}
	size = strings.LastIndexByte(a[:n], '\n') + 1
	return size, n + (n-size)*block/4 // Reading backwards is the slow part.
}

// sharedEnd measures the whole lines that both texts end with.
func sharedEnd(a, b string) int {
	i, j := len(a), len(b)
	for min(i, j) >= block && a[i-block:i] == b[j-block:j] {
		i, j = i-block, j-block
	}
	for min(i, j) > 0 && a[i-1] == b[j-1] {
		i, j = i-1, j-1
	}
	if lacksNewline(a[:i]) || lacksNewline(b[:j]) {
		i = linesAfter(a, i, 1)
	}
	return len(a) - i
}
