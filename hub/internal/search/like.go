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
type standing struct{ weight, length, score float32 }

func (r *ranking) like(l Likeness) ([]Hit, error) {
	tagged, some := map[string][]mention{}, false
	for tag := range l.Among {
		list, err := r.mentions(tagTerm(tag))
		if tagged[tag], some = list, some || list != nil; err != nil {
			return nil, err
		}
	}
	if !some {
		return nil, nil
	}
	r.scratch = append(r.scratch[:0], make([]standing, len(r.Lengths))...)
	all, items, words, perfect := r.scratch, 0, 0, 0.0
	for tag, list := range tagged {
		weight := l.Among[tag]
		for _, m := range list {
			s, length := &all[m.number()], r.Lengths[m.number()]
			if length > 0 && s.weight == 0 {
				items, words = items+1, words+int(length)
			}
			if length > 0 && weight > s.weight {
				s.weight, s.length = weight, float32(length)
			}
		}
	}
	itemsPerWord := float32(items) / float32(max(words, 1))
	for _, term := range l.Terms {
		list, err := r.mentions(term)
		if err != nil {
			return nil, err
		}
		found := 0
		for _, m := range list {
			if all[m.number()].weight > 0 {
				found++
			}
		}
		rarity := rarityOf(max(found, 1), float64(items))
		perfect += rarity
		for _, m := range list {
			s := &all[m.number()]
			s.score += float32(rarity) * frequency(float32(m.count()), s.length*itemsPerWord)
		}
	}
	var hits []Hit
	for number, least := len(all)-1, 0.0; number >= 0; number-- {
		if score := float64(all[number].score * all[number].weight); score > least {
			place := sort.Search(len(hits), func(i int) bool { return hits[i].Score < score })
			hits = slices.Insert(hits, place, Hit{ID: r.IDs[uint32(number)], Score: score})
			if len(hits) >= l.Limit {
				hits = hits[:l.Limit]
				least = hits[l.Limit-1].Score
			}
		}
	}
	for i := range hits {
		hits[i].Score /= perfect
	}
	return hits, nil
}
