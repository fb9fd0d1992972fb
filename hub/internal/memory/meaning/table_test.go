package meaning

import (
	"flag"
	"fmt"
	"math/bits"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

// The flag -rapid.seed tries another.
func init() { _ = flag.Set("rapid.seed", "1") }

func TestShortlistHasTheNearestOfItsOwnTagsAfterAnyChanges(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		vectors := rapid.SliceOfN(rapid.Byte(), 70, 70)
		table, stored := newTable(""), map[string]record{}
		for range rapid.IntRange(0, 120).Draw(t, "changes") {
			id, r := fmt.Sprint(rapid.IntRange(0, 50).Draw(t, "id")), record{}
			if tag := rapid.SampledFrom([]string{"", "mine", "mine", "theirs"}).Draw(t, "tag"); tag != "" {
				r = record{Tags: []string{tag}, Vector: vectors.Draw(t, "vector")}
			}
			table.set(id, r)
			stored[id] = r
		}
		wanted, size := vector(vectors.Draw(t, "wanted")), rapid.IntRange(1, 8).Draw(t, "size")
		distance := func(r record) (d int) {
			for i, signs := range r.Vector.signs() {
				d += bits.OnesCount64(signs ^ wanted.signs()[i])
			}
			return d
		}
		var got, want []int
		for _, r := range stored {
			if slices.Contains(r.Tags, "mine") {
				want = append(want, distance(r))
			}
		}
		ids, _ := table.shortlist(wanted, map[string]float32{"mine": 1}, size)
		for _, id := range ids {
			got = append(got, distance(stored[id]))
		}
		if slices.Sort(want); !slices.Equal(got, want[:min(size, len(want))]) {
			t.Fatalf("got distances %v of %v", got, want)
		}
	})
}
