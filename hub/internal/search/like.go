package search

import (
	"context"
	"slices"
	"sort"
)

// Likeness asks for the items that have most in common with some Terms.
type Likeness struct {
	Terms []string
	// Among has the tags of the items to look at, each with the weight of their scores. No other item bears on the result.
	Among map[string]float32
	Limit int
}

// Like gives the best hits first, and of equal ones the newest. It waits as Search does. A hit has no
// snippet, and its score is about 1 for an item of the usual length that has each term once.
func (x *Index) Like(ctx context.Context, l Likeness) ([]Hit, error) {
	l.Terms = slices.Compact(slices.Sorted(slices.Values(l.Terms)))
	return x.ask(ctx, func(r *ranking) ([]Hit, error) { return r.like(l) })
}

// standing is how an item does in a Likeness. One that is not among its items has no weight.
type standing struct{ weight, score float32 }

func (r *ranking) like(l Likeness) ([]Hit, error) {
	r.scratch = append(r.scratch[:0], make([]standing, len(r.Lengths))...)
	all := r.scratch
	var items, words, perfect float64
	for tag, weight := range l.Among {
		err := r.postings(word{term: tagTerm(tag)}, func(p posting) {
			if all[p.number].weight == 0 {
				items, words = items+1, words+float64(r.Lengths[p.number])
			}
			all[p.number].weight = max(all[p.number].weight, weight)
		})
		if err != nil {
			return nil, err
		}
	}
	if items == 0 {
		return nil, nil
	}
	var found []tally
	for _, term := range l.Terms {
		found = found[:0]
		err := r.postings(word{term: term}, func(p posting) {
			if all[p.number].weight > 0 {
				found = tallied(found, p)
			}
		})
		if err != nil {
			return nil, err
		}
		rarity := rarityOf(len(found), items)
		perfect += rarityOf(max(len(found), 1), items)
		for _, c := range found {
			all[c.number].score += float32(rarity * r.frequency(c, items/words))
		}
	}
	var hits []Hit
	for number, s := range slices.Backward(all) {
		if score := float64(s.score * s.weight); score > 0 && (len(hits) < l.Limit || score > hits[l.Limit-1].Score) {
			place := sort.Search(len(hits), func(i int) bool { return hits[i].Score < score })
			hits = slices.Insert(hits, place, Hit{ID: r.IDs[uint32(number)], Score: score})
			hits = hits[:min(len(hits), l.Limit)]
		}
	}
	for i := range hits {
		hits[i].Score /= perfect
	}
	return hits, nil
}
