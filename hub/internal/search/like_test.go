package search

import (
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/store"
)

func TestTermsAreStemsAndPairsWithNoFillers(t *testing.T) {
	for text, want := range map[string]string{
		"What's the Supplier's pricing, and who approved it?": "supplier price approv",
		"我的护照在成都。谢谢":                                          "护 照 护照 照在 成 在成 成都 谢 谢 谢谢",
	} {
		if got := strings.Join(Terms(text), " "); got != want {
			t.Errorf("%s gave %s", text, got)
		}
	}
}

func TestLikeIsBM25AmongItsOwnItemsWhateverHasChanged(t *testing.T) {
	s, random, mine := newShelf(t), rand.New(rand.NewPCG(1, 1)), map[string][]string{}
	words := func(count int) (all []string) {
		for range count {
			all = append(all, fmt.Sprint("w", random.IntN(1+random.IntN(30))))
		}
		return all
	}
	for round := range 12 {
		must(t, s.data.Update(func(tx *store.Tx) error {
			for range 100 {
				id, tag, text := fmt.Sprint(random.IntN(400)), []string{"", "mine", "mine", "theirs"}[random.IntN(4)], words(1+random.IntN(9))
				if delete(mine, id); tag == "mine" {
					mine[id] = text
				}
				write(tx, id, map[bool]string{true: tag + "\n" + strings.Join(text, " ")}[tag != ""])
			}
			return nil
		}))
		if round == 6 {
			s.reopen()
		}
		terms, want, usual, perfect := slices.Compact(slices.Sorted(slices.Values(words(4)))), map[string]float64{}, 0.0, 0.0
		for _, text := range mine {
			usual += float64(len(text)) / float64(len(mine))
		}
		for _, term := range terms {
			counts := map[string]float64{}
			for id, text := range mine {
				for _, word := range text {
					if word == term {
						counts[id]++
					}
				}
			}
			rarity := rarityOf(max(len(counts), 1), float64(len(mine)))
			perfect += rarity
			for id, n := range counts {
				want[id] += 2 * rarity * n * 2.2 / (n + 1.2*(0.25+0.75*float64(len(mine[id]))/usual))
			}
		}
		hits, err := s.index.Like(t.Context(), Likeness{Terms: terms, Among: map[string]float32{"mine": 2}, Limit: 20})
		must(t, err)
		best := slices.Sorted(maps.Values(want))
		for i, hit := range hits {
			if math.Abs(hit.Score*perfect-want[hit.ID])+math.Abs(hit.Score*perfect-best[len(best)-1-i]) > 1e-4 {
				t.Fatalf("round %d: hit %d is %+v, and should score %v", round, i, hit, want[hit.ID]/perfect)
			}
		}
		if len(hits) != min(20, len(want)) {
			t.Fatalf("round %d has %d hits", round, len(hits))
		}
	}
}
