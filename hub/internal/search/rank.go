package search

import (
	"math"
	"slices"
	"sort"
)

// BM25's usual settings: how soon repeats stop counting, and how much length counts against an item.
const (
	saturation   = 1.2
	lengthWeight = 0.75
)

// match is an item that a clause matches. Lists of them are in order of number.
type match struct {
	number uint32
	score  float32
}

// ranking is one query at work.
type ranking struct {
	*contents
	interrupted func() error
}

func (r *ranking) best(wanted *clause, tags []string, limit int) ([]Hit, error) {
	matches, err := r.clause(wanted)
	for _, tag := range tags {
		if err != nil || len(matches) == 0 {
			break
		}
		matches, err = r.tagged(matches, tag)
	}
	if err != nil {
		return nil, err
	}
	var hits []Hit
	for _, m := range matches {
		if len(hits) == limit && float64(m.score) < hits[limit-1].Score {
			continue
		}
		hit := Hit{ID: r.IDs[m.number], Score: float64(m.score)}
		place := sort.Search(len(hits), func(i int) bool {
			return hits[i].Score < hit.Score || hits[i].Score == hit.Score && hits[i].ID > hit.ID
		})
		hits = slices.Insert(hits, place, hit)
		hits = hits[:min(len(hits), limit)]
	}
	return hits, nil
}

// tagged keeps, in place, the matches that have a tag.
func (r *ranking) tagged(matches []match, tag string) ([]match, error) {
	kept := matches[:0]
	err := r.postings(word{term: tagTerm(tag)}, func(p posting) {
		for ; len(matches) > 0 && matches[0].number <= p.number; matches = matches[1:] {
			if matches[0].number == p.number {
				kept = append(kept, matches[0])
			}
		}
	})
	return kept, err
}

func (r *ranking) clause(c *clause) (matches []match, err error) {
	if c.phrase != nil {
		return r.phrase(c.phrase)
	}
	for i, part := range slices.Concat(c.any, c.all, c.none) {
		found, err := r.clause(part)
		switch {
		case err != nil:
			return nil, err
		case i == 0:
			matches = found
		case c.any != nil:
			matches = join(matches, found, onlyLeft|inBoth|onlyRight)
		case i < len(c.all):
			matches = join(matches, found, inBoth)
		default:
			matches = join(matches, found, onlyLeft)
		}
		if c.any == nil && len(matches) == 0 {
			break
		}
	}
	return matches, nil
}

// phrase scores a phrase, or a prefix, as if it were one term.
func (r *ranking) phrase(p phrase) (matches []match, err error) {
	if err := r.interrupted(); err != nil {
		return nil, err
	}
	counts, err := r.count(p)
	items := float64(len(r.IDs))
	rarity := rarityOf(len(counts), items)
	matches = make([]match, len(counts))
	for i, c := range counts {
		matches[i] = match{c.number, float32(rarity) * frequency(float32(c.count), float32(float64(r.Lengths[c.number])*items/float64(r.words)))}
	}
	return matches, err
}

// rarityOf is one factor of BM25, and frequency the other.
func rarityOf(found int, items float64) float64 {
	return math.Log(1 + (items-float64(found)+0.5)/(float64(found)+0.5))
}

// frequency takes an item's length as a multiple of the usual one.
func frequency(count, length float32) float32 {
	return count * (saturation + 1) / (count + saturation*(1-lengthWeight) + saturation*lengthWeight*length)
}

// What a join keeps.
const (
	onlyLeft = 1 << iota
	inBoth
	onlyRight
)

func join(left, right []match, keep int) []match {
	size := len(left)
	if keep&onlyRight != 0 {
		size += len(right)
	}
	joined := make([]match, 0, size)
	for len(left) > 0 || len(right) > 0 && keep&onlyRight != 0 {
		var m match
		var side int
		switch {
		case len(right) == 0 || len(left) > 0 && left[0].number < right[0].number:
			m, side, left = left[0], onlyLeft, left[1:]
		case len(left) == 0 || right[0].number < left[0].number:
			m, side, right = right[0], onlyRight, right[1:]
		default:
			m, side, left, right = match{left[0].number, left[0].score + right[0].score}, inBoth, left[1:], right[1:]
		}
		if keep&side != 0 {
			joined = append(joined, m)
		}
	}
	return joined
}
