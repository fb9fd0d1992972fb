package chain

import (
	"cmp"

	"golang.org/x/sync/errgroup"
)

// atOnce is about what a public node takes from one client.
const atOnce = 8

// Each does a few at a time, and gives the results in order, with the first error in that order.
func Each[In, Out any](all []In, do func(In) (Out, error)) ([]Out, error) {
	var group errgroup.Group
	group.SetLimit(atOnce)
	results, errs := make([]Out, len(all)), make([]error, len(all))
	for i, one := range all {
		group.Go(func() error {
			results[i], errs[i] = do(one)
			return nil
		})
	}
	return results, cmp.Or(group.Wait(), cmp.Or(errs...))
}

// Together is Each for works that keep their own results.
func Together(works ...func() error) error {
	_, err := Each(works, func(work func() error) (any, error) { return nil, work() })
	return err
}
