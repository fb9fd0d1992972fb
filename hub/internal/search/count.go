package search

import (
	"cmp"
	"math/bits"
	"slices"
)

// tally is how often an item has a phrase. Lists of them are in order of number.
type tally struct{ number, count uint32 }

func (r *ranking) count(p phrase) ([]tally, error) {
	switch {
	case len(p) > 1:
		return r.countPhrase(p)
	case p[0].prefix:
		return r.countPrefix(p[0])
	}
	var tallies []tally
	err := r.postings(p[0], func(p posting) {
		if last := len(tallies) - 1; last >= 0 && tallies[last].number == p.number {
			tallies[last].count += p.count // The item lies in several segments.
		} else {
			tallies = append(roomy(tallies), tally{p.number, p.count})
		}
	})
	return tallies, err
}

func (r *ranking) countPrefix(w word) (tallies []tally, err error) {
	counts := make([]uint32, len(r.Lengths))
	err = r.postings(w, func(p posting) { counts[p.number] += p.count })
	for number, count := range counts {
		if count > 0 {
			tallies = append(tallies, tally{uint32(number), count})
		}
	}
	return tallies, err
}

// countPhrase reads positions only in the items that have every word.
func (r *ranking) countPhrase(p phrase) (tallies []tally, err error) {
	byWord, candidates, err := r.gather(p)
	if err != nil {
		return nil, err
	}
	lists := make([][]posting, len(p)) // each word's, from the candidate on
	for i, w := range p {
		lists[i] = byWord[w]
	}
	var starts, fits bitset // where the phrase may start, by the words so far and by this one
	for _, number := range candidates {
		if err := r.interrupted(); err != nil {
			return nil, err
		}
		count := 0
		for i, list := range lists {
			fits = fits.reset(r.Lengths[number])
			for ; len(list) > 0 && list[0].number <= number; list = list[1:] {
				if list[0].number == number {
					fits.addPositions(list[0].positions, uint32(i))
				}
			}
			lists[i] = list
			if i == 0 {
				starts, fits = fits, starts
			} else if count = starts.intersect(fits); count == 0 {
				break
			}
		}
		if count > 0 {
			tallies = append(tallies, tally{number, uint32(count)})
		}
	}
	return tallies, nil
}

// gather gives each word's postings, in order, and the items that have them all.
func (r *ranking) gather(p phrase) (lists map[word][]posting, candidates []uint32, err error) {
	lists = map[word][]posting{}
	has := make([]uint8, len(r.Lengths)) // how many of the words so far, which maxQueryWords keeps small
	var list []posting
	for _, w := range p {
		if lists[w] != nil {
			continue
		}
		before := uint8(len(lists))
		list = nil
		err := r.postings(w, func(p posting) {
			if has[p.number] >= before {
				has[p.number], list = before+1, append(roomy(list), p)
			}
		})
		if err != nil || list == nil {
			return nil, nil, err
		}
		if w.prefix {
			slices.SortFunc(list, func(p, q posting) int { return cmp.Compare(p.number, q.number) })
		}
		lists[w] = list
	}
	for _, p := range list {
		candidates = append(candidates, p.number)
	}
	return lists, slices.Compact(candidates), nil
}

// roomy doubles a full list. Growing by a quarter, as append does, took most of a common word's time.
func roomy[T any](list []T) []T {
	if len(list) == cap(list) {
		return slices.Grow(list, len(list))
	}
	return list
}

// bitset has a bit for each word of an item.
type bitset []uint64

func (b bitset) reset(size uint32) bitset { return append(b[:0], make(bitset, size/64+1)...) }

// addPositions sets the bit that lies back words before each position.
func (b bitset) addPositions(positions []byte, back uint32) {
	var at, step uint32
	for len(positions) > 0 {
		step, positions = nextNumber(positions)
		if at += step; at >= back {
			b[(at-back)/64] |= 1 << ((at - back) % 64)
		}
	}
}

// intersect keeps the bits that other has too, and counts them.
func (b bitset) intersect(other bitset) (count int) {
	for i := range b {
		b[i] &= other[i]
		count += bits.OnesCount64(b[i])
	}
	return count
}
