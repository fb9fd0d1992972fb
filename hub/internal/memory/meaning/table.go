package meaning

import (
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/hubbub/hubbub/hub/internal/store"
)

// vector has a signed byte for each dimension. Only its direction counts.
type vector []byte

func quantize(values []float32) vector {
	var largest float32
	for _, value := range values {
		largest = max(largest, value, -value)
	}
	v := make(vector, len(values))
	for i := 0; i < len(v) && largest > 0; i++ {
		v[i] = byte(int8(math.Round(float64(values[i] / largest * 127))))
	}
	return v
}

func (v vector) cosine(w vector) float64 {
	var vw, vv, ww int
	for i, x := range v {
		a, b := int(int8(x)), int(int8(w[i]))
		vw, vv, ww = vw+a*b, vv+a*a, ww+b*b
	}
	return float64(vw) / math.Sqrt(max(float64(vv)*float64(ww), 1))
}

// signs has a bit for each dimension. How many differ between two tells their angle, roughly.
func (v vector) signs() []uint64 {
	signs := make([]uint64, (len(v)+63)/64)
	for i, x := range v {
		signs[i/64] |= uint64(x>>7) << (i % 64)
	}
	return signs
}

// table has the signs of a space's vectors in memory, grouped by their tags, so that a search reads only a few whole ones.
type table struct {
	space string

	mu     sync.RWMutex
	groups map[groupKey]*group
	places map[string]place
}

type groupKey struct {
	tags       string
	dimensions int
}

type group struct {
	ids   []string
	signs []uint64
}

type place struct {
	*group
	at int
}

func newTable(space string) *table {
	return &table{space: space, groups: map[groupKey]*group{}, places: map[string]place{}}
}

// set adds, replaces or, with the zero record, removes an item.
func (t *table) set(id string, r record) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if old, known := t.places[id]; known {
		last, width := len(old.ids)-1, len(old.signs)/len(old.ids)
		copy(old.signs[old.at*width:], old.signs[last*width:])
		old.ids[old.at], t.places[old.ids[last]] = old.ids[last], old
		old.ids, old.signs = old.ids[:last], old.signs[:last*width]
		delete(t.places, id)
	}
	if key := (groupKey{strings.Join(r.Tags, " "), len(r.Vector)}); key.dimensions > 0 {
		if t.groups[key] == nil {
			t.groups[key] = new(group)
		}
		g := t.groups[key]
		t.places[id] = place{g, len(g.ids)}
		g.ids, g.signs = append(g.ids, id), append(g.signs, r.Vector.signs()...)
	}
}

func weightOf(tags []string, among map[string]float32) (weight float32) {
	for _, tag := range tags {
		weight = max(weight, among[tag])
	}
	return weight
}

// shortlist gives the items whose signs differ least from a vector's, and the cosine that an item has with it on average.
func (t *table) shortlist(v vector, among map[string]float32, size int) (ids []string, usual float64) {
	t.mu.RLock()
	defer t.mu.RUnlock()
	wanted := v.signs()
	byDistance := make([][]string, len(v)+1)
	cutoff, kept, items, sum := len(v), 0, 0, 0
	for key, g := range t.groups {
		if key.dimensions != len(v) || weightOf(strings.Fields(key.tags), among) == 0 {
			continue
		}
		items += len(g.ids)
		for i, id := range g.ids {
			distance := 0
			for j, signs := range g.signs[i*len(wanted):][:len(wanted)] {
				distance += bits.OnesCount64(signs ^ wanted[j])
			}
			if sum += distance; distance > cutoff || len(byDistance[distance]) >= size {
				continue
			}
			byDistance[distance] = append(byDistance[distance], id)
			for kept++; kept-len(byDistance[cutoff]) >= size; cutoff-- {
				kept -= len(byDistance[cutoff])
			}
		}
	}
	ids = slices.Concat(byDistance[:cutoff+1]...)
	if ids = ids[:min(len(ids), size)]; items < 20 { // Too few to say what is usual.
		return ids, 0
	}
	return ids, min(math.Cos(math.Pi*float64(sum)/float64(items*len(v))), 0.9)
}

// Probe is a text to look for.
type Probe struct {
	store  *store.Store
	table  *table
	vector vector
}

// Hit is an item, and how alike it is: from 0 for no more than most, to about 1 for the same.
type Hit struct {
	ID    string
	Score float64
}

// Nearest scores at least so many of the nearest items among those with some tags, and some others that the caller names. It keeps no order.
func (p *Probe) Nearest(among map[string]float32, count int, others []string) ([]Hit, error) {
	ids, usual := p.table.shortlist(p.vector, among, max(count, 128))
	return store.Read(p.store, func(s *store.Snapshot) (hits []Hit, _ error) {
		for _, id := range slices.Compact(slices.Sorted(slices.Values(slices.Concat(ids, others)))) {
			if r := recordOf(s, id); r.Space == p.table.space && len(r.Vector) == len(p.vector) {
				hits = append(hits, Hit{id, max(p.vector.cosine(r.Vector)-usual, 0) / (1 - usual) * float64(weightOf(r.Tags, among))})
			}
		}
		return hits, nil
	})
}
