package negotiator_test

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"strings"
	"testing"

	"github.com/shopspring/decimal"
	"pgregory.net/rapid"

	"github.com/hubbub/hubbub/sdk"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // the command line may choose another
	os.Exit(m.Run())
}

func TestDemoListsSettleInThreeToFiveRounds(t *testing.T) {
	load := func(role, name string) side {
		list, err := os.ReadFile("../../hub/internal/starters/negotiation/files/" + name)
		if err != nil {
			t.Fatal(err)
		}
		return side{role: role, list: string(list)}
	}
	b, s := load("buy", "buyer.csv"), load("sell", "seller.csv")
	for _, log := range [][]*sdk.Message{converse(t, b, s, 10), converse(t, s, b, 10)} {
		decision, last := log[len(log)-2], log[len(log)-1]
		if len(log) < 5 || len(log) > 10 || decision.Type != sdk.TypeDecision || last.Type != sdk.TypeClose || len(termsOf(t, last).Items) != 4 {
			t.Errorf("no full deal in time:\n%s", script(log))
		}
		for _, private := range []string{"Air filter", "Clutch", "24.50", "20.30"} {
			if strings.Contains(script(log), private) {
				t.Errorf("%q leaked:\n%s", private, script(log))
			}
		}
	}
}

func TestLastWordSaysWhatWasSettled(t *testing.T) {
	for name, c := range map[string]struct {
		buyer, seller side
		want          string
	}{
		"case, width and spacing": {buyer("ＮＧＫ  plug,2,5,5"), seller("ngk Plug,5,5,"), "Confirmed: 1 item for 10.00 in total.\n- ＮＧＫ plug: 2 × 5.00"},
		"short stock":             {buyer("A,5,5,5"), seller("A,5,5,3"), "- A: 3 × 5.00 (5 asked for)"},
		"lacking and sold out":    {buyer("A,1,5,5\nB,1,5,5\nC,1,5,5"), seller("A,5,5,\nB,5,5,0"), "Left out: B (not offered), C (not offered)."},
		"one range too far":       {buyer("A,1,5,5\nB,1,5,6"), seller("A,5,5,\nB,9,7,"), "1 item for 5.00 in total. Left out: B (no agreement on price)."},
		"no overlap":              {buyer("A,1,5,6"), seller("A,9,7,"), "No deal: there is no item that we can agree on. Left out: A (no agreement on price)."},
		"nothing in common":       {buyer("A,1,5,6"), seller("B,9,7,"), "No deal: there is no item that we can agree on. Left out: A (not on our list)."},
		"bid above list price":    {buyer("A,1,50,60"), seller("A,9,7,"), "- A: 1 × 9.00"},
		"ranges that just touch":  {buyer("A,1000,0.01,0.0125"), seller("A,0.02,0.0125,"), "12.50 in total.\n- A: 1000 × 0.0125"},
	} {
		log := converse(t, c.buyer, c.seller, 100)
		if last := log[len(log)-1]; last.Type != sdk.TypeClose || !strings.Contains(last.Text, c.want) || len(log) > 16 {
			t.Errorf("%s: want %q:\n%s", name, c.want, script(log))
		}
	}
}

func TestRandomListsAgreeExactlyWhereRangesOverlap(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		draw := func(label string, low, high int) int { return rapid.IntRange(low, high).Draw(r, label) }
		price := func(cents int) decimal.Decimal { return decimal.New(int64(cents), -2) }
		b, s := buyer(""), seller("Unasked,2,1,\n")
		limits := map[string]decimal.Decimal{}
		want := map[string]string{}
		for i := range draw("items", 1, 5) {
			name, scale := fmt.Sprint("Part ", i), rapid.SampledFrom([]int{5, 300, 100_000}).Draw(r, "scale")
			most, least, wanted, stock := draw("most", 1, scale), draw("least", 1, scale), draw("wanted", 1, 9), draw("stock", -1, 12)
			target := ""
			if rapid.Bool().Draw(r, "has target") {
				target = price(draw("target", 1, most)).String()
			}
			b.list += fmt.Sprintf("%s,%d,%s,%s\n", name, wanted, target, price(most))
			if stock >= 0 {
				s.list += fmt.Sprintf("%s,%s,%s,%d\n", name, price(draw("list", least, 2*scale)), price(least), stock)
			}
			limits["buy"+name], limits["sell"+name] = price(most), price(least)
			if least <= most && stock > 0 {
				want[name] = fmt.Sprint(min(wanted, stock))
			}
		}
		b.config, s.config = map[string]any{"patience": draw("patience", 0, 12)}, map[string]any{"patience": draw("patience", 0, 12)}
		if rapid.Bool().Draw(r, "seller first") {
			b, s = s, b
		}
		rounds := draw("rounds", 2, 15)
		log := converse(t, b, s, rounds)

		for _, m := range log {
			for _, l := range termsOf(t, m).Items {
				limit, asked := limits[m.From+l.Item]
				if beyond := map[string]int{"buy": 1, "sell": -1}[m.From]; !asked || decimal.RequireFromString(l.Price).Cmp(limit) == beyond {
					r.Fatalf("%s crosses its limit for %s:\n%s", m.From, l.Item, script(log))
				}
			}
		}
		last, got := log[len(log)-1], map[string]string{}
		for _, l := range termsOf(t, last).Items {
			got[l.Item] = l.Quantity
		}
		// A seller who opens two rounds and is short of stock leaves no message for the confirmation.
		if ended := last.Type == sdk.TypeClose || rounds == 2 && last.Type == sdk.TypeDecision; !ended || !maps.Equal(got, want) {
			r.Fatalf("want an order of %v:\n%s", want, script(log))
		}
	})
}

func TestOneRoundIsEnoughWhenTheBuyerOpens(t *testing.T) {
	if log := converse(t, buyer("A,1,5,8"), seller("A,9,7,"), 1); log[1].Type != sdk.TypeDecision {
		t.Fatal(script(log))
	}
}

func TestStubbornnessEarnsASmallerConcession(t *testing.T) {
	third := func(price string) decimal.Decimal {
		b := buyer("A,1,100,150")
		log := []*sdk.Message{b.mustTurn(t, 1), peer("proposal", order("A", "1", "300"))}
		log = append(log, b.mustTurn(t, 2, log...), peer("proposal", order("A", "1", price)))
		return decimal.RequireFromString(termsOf(t, b.mustTurn(t, 3, log...)).Total)
	}
	if held, moved := third("300"), third("280"); !held.LessThan(moved) {
		t.Fatalf("offered %s to a seller who held, and %s to one who moved", held, moved)
	}
}

func TestLongListsFitInAMessage(t *testing.T) {
	lists := func(items int) (side, side) {
		var b, s strings.Builder
		for i := range items {
			fmt.Fprintf(&b, "%080d,3,10,14\n", i)
			fmt.Fprintf(&s, "%080d,12,9,\n", i)
		}
		return buyer(b.String()), seller(s.String())
	}
	b, s := lists(5000)
	log := converse(t, b, s, 2)
	for _, m := range log {
		if size, items := len(m.Text)+len(m.Data), len(termsOf(t, m).Items); size > 1<<20 || items != 5000 {
			t.Errorf("a %s of %d items in %d bytes", m.Type, items, size)
		}
	}
	b, _ = lists(9000)
	if _, err := b.turn(t, 1, 10); err == nil || !strings.Contains(err.Error(), "does not fit in a message") {
		t.Errorf("got %v", err)
	}
}
