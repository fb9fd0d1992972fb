package diff

// Work is counted in steps of the search for a shortest path.
const (
	freeSteps    = 4 << 20 // any two texts get these,
	bytesPerStep = 16      // and each span earns more by its size, so a hopeless one cannot starve the next
)

const (
	exactEdits  = 1024 // up to this many lines added and removed, the shortest path is searched for
	greedyEdits = 128  // how far ahead the last resort looks
)

// aligner collects the edits between two texts, in order.
type aligner struct {
	old, new string
	edits    []span
	rows     [][]point // each search reuses the last one's
	steps    int       // left to spend
	sample   uint64    // a line can be an anchor if its hash is at most this
}

func align(old, new string) []span {
	a := aligner{old: old, new: new, steps: freeSteps}
	a.divide(span{to: point{len(old), len(new)}}, []anchorKind{byPassage, byLine})
	return a.edits
}

// divide finds the edits in s. If they are too many to search for, it cuts s at
// anchors of the first kind, and leaves the other kinds to the pieces.
func (a *aligner) divide(s span, kinds []anchorKind) {
	s = a.trim(s)
	old, new := s.of(a.old, a.new)
	if old == "" || new == "" {
		a.edit(s)
		return
	}
	a.steps = max(a.steps, 0) + (len(old)+len(new))/bytesPerStep
	if len(kinds) == 0 {
		a.greedy(s)
		return
	}
	if path, end := a.search(s, exactEdits); end == s.to {
		a.edit(path...)
		return
	}
	for _, anchor := range append(a.anchors(s, kinds[0]), s.to) {
		a.divide(span{s.from, anchor}, kinds[1:])
		s.from = anchor
	}
}

// greedy keeps taking the most promising short path. What is left when the steps run out is replaced whole.
func (a *aligner) greedy(s span) {
	for a.steps > 0 && s.from.old < s.to.old && s.from.new < s.to.new {
		path, end := a.search(s, greedyEdits)
		a.edit(path...)
		s.from = end
	}
	a.edit(s)
}

// trim drops the lines that both sides start or end with.
func (a *aligner) trim(s span) span {
	n, _ := sharedStart(s.of(a.old, a.new))
	s.from = point{s.from.old + n, s.from.new + n}
	n = sharedEnd(s.of(a.old, a.new))
	s.to = point{s.to.old - n, s.to.new - n}
	return s
}

// edit records changes, joining those that touch.
func (a *aligner) edit(edits ...span) {
	for _, s := range edits {
		if last := len(a.edits) - 1; last >= 0 && a.edits[last].to == s.from {
			a.edits[last].to = s.to
		} else if s.from != s.to {
			a.edits = append(a.edits, s)
		}
	}
}
