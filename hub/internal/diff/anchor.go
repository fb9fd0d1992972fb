package diff

import (
	"math"
	"slices"
	"sort"
)

// maxAnchors bounds memory. Of longer texts a sample is taken, by hash, so that both give the same lines.
const maxAnchors = 1 << 16

// anchorKind says what must occur just once in each text for the end of a line
// to be an anchor. It gives the factor of a rolling hash, and the bits of that
// hash that carry over to the next line.
type anchorKind struct{ factor, carry uint64 }

var (
	// The last 64 bytes, since an even factor shifts older ones out. They can be unique where no line is.
	byPassage = anchorKind{0x9e3779b97f4a7c16, math.MaxUint64}
	// The line alone, which survives when its neighbours change.
	byLine = anchorKind{0x9e3779b97f4a7c15, 0}
)

// anchors gives points at which s can be cut, in order. A clash of hashes can
// only make the diff longer, since each piece is then compared in full.
func (a *aligner) anchors(s span, kind anchorKind) []point {
	old, new := s.of(a.old, a.new)
	if a.sample == 0 {
		a.sample = math.MaxUint64 / uint64(1+max(countLines(old), countLines(new))/maxAnchors)
	}
	inOld, inNew := kind.places(old, a.sample), kind.places(new, a.sample)
	var shared []point
	for hash, at := range inOld {
		if at > 0 && inNew[hash] > 0 {
			shared = append(shared, point{s.from.old + at, s.from.new + inNew[hash]})
		}
	}
	slices.SortFunc(shared, func(p, q point) int { return p.old - q.old })
	return longestRise(shared)
}

// places maps the sampled hashes to the end of their line, or to 0 if they repeat.
func (kind anchorKind) places(text string, sample uint64) map[uint64]int {
	places := map[uint64]int{}
	var repeats [256]uint64 // spares the map millions of visits for the same few lines
	var hash uint64
	for i := range len(text) {
		hash = (hash + uint64(text[i])) * kind.factor
		if text[i] != '\n' {
			continue
		}
		if repeat := &repeats[byte(hash>>32)]; hash <= sample && *repeat != hash {
			if _, seen := places[hash]; seen {
				places[hash], *repeat = 0, hash
			} else if len(places) < 2*maxAnchors {
				places[hash] = i + 1
			}
		}
		hash &= kind.carry
	}
	return places
}

// longestRise picks the most points that are in order in the new text as well as in the old.
func longestRise(points []point) []point {
	var ends []int // ends[n] is the lowest point that ends a rise of n+1
	before := make([]int, len(points))
	for i, p := range points {
		n := sort.Search(len(ends), func(n int) bool { return points[ends[n]].new > p.new })
		if n > 0 {
			before[i] = ends[n-1]
		}
		if n == len(ends) {
			ends = append(ends, i)
		}
		ends[n] = i
	}
	if len(ends) == 0 {
		return nil
	}
	var rise []point
	for i := ends[len(ends)-1]; len(rise) < len(ends); i = before[i] {
		rise = append(rise, points[i])
	}
	slices.Reverse(rise)
	return rise
}
