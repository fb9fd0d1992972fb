package search

import (
	"context"
	"slices"
)

// Overlap gives every item that has one of some tags and any of some terms, in no order.
// A hit's score is how many of the terms it has. It waits as Search does.
func (x *Index) Overlap(ctx context.Context, terms, tags []string) ([]Hit, error) {
	if len(tags) == 0 {
		return nil, nil
	}
	terms = slices.Compact(slices.Sorted(slices.Values(terms)))
	return x.ask(ctx, func(r *ranking) ([]Hit, error) { return r.overlap(terms, tags) })
}

func (r *ranking) overlap(terms, tags []string) (hits []Hit, err error) {
	counts := make([]int32, len(r.Lengths))
	for _, term := range terms {
		list, err := r.mentions(term)
		if err != nil {
			return nil, err
		}
		for _, m := range list {
			counts[m.number()]++
		}
	}
	for _, tag := range tags {
		list, err := r.mentions(tagTerm(tag))
		if err != nil {
			return nil, err
		}
		for _, m := range list {
			if number := m.number(); counts[number] > 0 && r.alive(number) {
				hits = append(roomy(hits), Hit{ID: r.IDs[number], Score: float64(counts[number])})
				counts[number] = 0 // It may have another of the tags.
			}
		}
	}
	return hits, nil
}
