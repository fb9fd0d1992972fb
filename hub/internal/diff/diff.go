// Package diff writes unified diffs that patch applies byte for byte. It works
// on offsets into the texts, and keeps nothing per line. It touches nothing.
package diff

import (
	"strconv"
	"strings"
)

// contextLines is how many unchanged lines stand on each side of a change.
const contextLines = 3

// Unified gives the diff from old to new, or "" if they are equal. Only "\n" ends
// a line. The diff is the shortest there is for ordinary edits. Beyond those it
// may be longer, so that the time stays in proportion to the texts.
func Unified(oldName, newName, old, new string) string {
	if old == new {
		return ""
	}
	p := printer{old: old, new: new}
	edits := align(old, new)
	p.out.Grow(len(oldName) + len(newName) + p.estimate(edits))
	p.out.WriteString("--- " + oldName + "\n+++ " + newName + "\n")
	for len(edits) > 0 {
		n := 1
		for n < len(edits) && linesAfter(old, edits[n-1].to.old, 2*contextLines) >= edits[n].from.old {
			n++
		}
		p.hunk(edits[:n])
		edits = edits[n:]
	}
	return p.out.String()
}

type printer struct {
	old, new string
	out      strings.Builder
	done     int // where in old the last hunk ended,
	line     int // the lines before that,
	grown    int // and how many more new has by then
}

// estimate spares a large diff from being copied as it grows.
func (p *printer) estimate(edits []span) (size int) {
	const perHunk = 512
	for _, edit := range edits {
		old, new := edit.of(p.old, p.new)
		size += len(old) + countLines(old) + len(new) + countLines(new)
	}
	return size + min(len(edits)*perHunk, perHunk+2*len(p.old))
}

// hunk prints edits that are near enough to share their context.
func (p *printer) hunk(edits []span) {
	first, last := edits[0], edits[len(edits)-1]
	start, end := linesBefore(p.old, first.from.old, contextLines), linesAfter(p.old, last.to.old, contextLines)
	oldLines := countLines(p.old[start:end])
	newLines := countLines(p.new[first.from.new-(first.from.old-start) : last.to.new+(end-last.to.old)])
	p.line += countLines(p.old[p.done:start])
	p.lineRange("@@ -", p.line, oldLines)
	p.lineRange(" +", p.line+p.grown, newLines)
	p.out.WriteString(" @@\n")
	p.done, p.line, p.grown = end, p.line+oldLines, p.grown+newLines-oldLines

	for _, edit := range edits {
		old, new := edit.of(p.old, p.new)
		p.lines(' ', p.old[start:edit.from.old])
		p.lines('-', old)
		p.lines('+', new)
		start = edit.to.old
	}
	p.lines(' ', p.old[start:end])
}

// lineRange names a range by its first line, and an empty one by the line before it.
func (p *printer) lineRange(label string, before, count int) {
	p.out.WriteString(label)
	p.out.WriteString(strconv.Itoa(before + min(count, 1)))
	if count != 1 {
		p.out.WriteByte(',')
		p.out.WriteString(strconv.Itoa(count))
	}
}

func (p *printer) lines(mark byte, text string) {
	// Byte by byte, since a call per line would be slow for millions of short ones.
	marked, previous := make([]byte, 0, 512), byte('\n')
	for i := range len(text) {
		if len(marked) >= cap(marked)-1 {
			p.out.Write(marked)
			marked = marked[:0]
		}
		if previous == '\n' {
			marked = append(marked, mark)
		}
		marked, previous = append(marked, text[i]), text[i]
	}
	p.out.Write(marked)
	if lacksNewline(text) {
		p.out.WriteString("\n\\ No newline at end of file\n")
	}
}
