package negotiator_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/shopspring/decimal"

	"github.com/hubbub/hubbub/sdk"
)

func order(item, quantity, price string) string {
	return fmt.Sprintf(`{"items":[{"item":%q,"quantity":%s,"price":%s}]}`, item, quantity, price)
}

func TestUnsoundAnswersGoToThePerson(t *testing.T) {
	b := buyer("A,5,$10,$14")
	opening := b.mustTurn(t, 1)
	for name, c := range map[string]struct{ kind, data, want string }{
		"text alone":           {"message", "", "text alone"},
		"other data":           {"proposal", `[1]`, "not an offer"},
		"no items":             {"decision", `{}`, "lists no items"},
		"offer in a message":   {"message", order("A", "5", "12"), "neither a proposal nor a decision"},
		"negative price":       {"proposal", order("A", "5", "-1"), "plain number"},
		"zero quantity":        {"proposal", order("A", "0", "12"), "plain number"},
		"exponent":             {"proposal", order("A", "5", "1e999999999"), "plain number"},
		"huge price":           {"proposal", order("A", "5", "1000000000000"), "plain number"},
		"more than we asked":   {"proposal", order("A", "6", "12"), "changes the quantity"},
		"unknown item":         {"proposal", order("B", "5", "12"), "not in our last offer"},
		"line break in a name": {"proposal", order("A\n", "5", "12"), "control character"},
		"repeated item":        {"proposal", `{"items":[{"item":"A","quantity":5,"price":9},{"item":"ａ","quantity":5,"price":9}]}`, "twice"},
		"false total":          {"proposal", `{"total":1,"items":[{"item":"A","quantity":5,"price":12}]}`, "come to 60"},
		"other currency":       {"proposal", `{"currency":"EUR","items":[{"item":"A","quantity":5,"price":12}]}`, "in €, not in $"},
		"another buyer":        {"proposal", string(opening.Data), "want to buy too"},
		"price never offered":  {"decision", order("A", "5", "11"), "but we offered 10.00"},
		"fewer than offered":   {"decision", order("A", "4", "10"), "changes the quantity"},
	} {
		// A prefix of the hand-off's own words shows that nothing was streamed before it.
		reply := b.mustTurn(t, 2, opening, peer(c.kind, c.data))
		if reply.Type != sdk.TypeHandoff || !strings.HasPrefix(reply.Text, "I cannot act") || !strings.Contains(reply.Text, c.want) {
			t.Errorf("%s: got %s %q, want a handoff with %q", name, reply.Type, reply.Text, c.want)
		}
	}
}

func TestTermsCannotSlipMidway(t *testing.T) {
	b := buyer("A,5,10,14")
	log := []*sdk.Message{b.mustTurn(t, 1), peer("proposal", order("A", "4", "20"))}
	log = append(log, b.mustTurn(t, 2, log...))
	for want, data := range map[string]string{"changes the quantity": order("A", "3", "18"), "goes back on the price": order("A", "4", "21")} {
		if reply := b.mustTurn(t, 3, append(log, peer("proposal", data))...); reply.Type != sdk.TypeHandoff || !strings.Contains(reply.Text, want) {
			t.Errorf("got %s %q, want a handoff with %q", reply.Type, reply.Text, want)
		}
	}
}

func TestResumeRestatesWithoutConcedingOrQuotingTheNote(t *testing.T) {
	b, note := buyer("A,5,10,14"), &sdk.Message{Origin: sdk.OriginPerson, Text: "Go up to 99."}
	opening, unread := b.mustTurn(t, 1, note), peer("message", "")
	handoff := b.mustTurn(t, 2, note, opening, unread)
	if handoff.Type != sdk.TypeHandoff {
		t.Fatalf("an earlier note counted as a resume: %v", handoff)
	}
	for _, resumed := range []*sdk.Message{note, handoff} {
		reply := b.mustTurn(t, 2, opening, unread, resumed)
		if reply.Type != sdk.TypeProposal || string(reply.Data) != string(opening.Data) || strings.Contains(reply.Text, "99") {
			t.Errorf("after %q: got %v", resumed.Text, reply)
		}
	}
}

func TestLoweredLimitHoldsAgainstAnEarlierOffer(t *testing.T) {
	opening, lowered := buyer("A,5,10,14").mustTurn(t, 1), buyer("A,5,7,8")
	log := []*sdk.Message{opening, peer("decision", order("A", "5", "10"))}
	handoff := lowered.mustTurn(t, 2, log...)
	if handoff.Type != sdk.TypeHandoff {
		t.Fatalf("got %v", handoff)
	}
	if reply := lowered.mustTurn(t, 2, append(log, handoff)...); reply.Type != sdk.TypeProposal || termsOf(t, reply).Total != "40.00" {
		t.Fatalf("got %v", reply)
	}
}

func FuzzNoDataTakesASellerBelowItsLimit(f *testing.F) {
	f.Add(order("a", "2", "7.5"), order("A", "2", "8"), true, uint8(2))
	f.Add(`{"role":"buy","currency":"usd","total":"1.00","items":[{"item":"A","quantity":"1","price":"1"}]}`, order("A", "1", "9"), false, uint8(9))
	f.Fuzz(func(t *testing.T, first, second string, decides bool, round uint8) {
		s := seller("A,12,8,3")
		log := []*sdk.Message{peer("proposal", first)}
		log = append(log, s.mustTurn(t, int(round%10), log...), peer(map[bool]string{false: "proposal", true: "decision"}[decides], second))
		for _, m := range []*sdk.Message{log[1], s.mustTurn(t, int(round%10)+1, log...)} {
			if m.Type == sdk.TypeHandoff {
				continue
			}
			for _, l := range termsOf(t, m).Items {
				if decimal.RequireFromString(l.Price).LessThan(decimal.NewFromInt(8)) || decimal.RequireFromString(l.Quantity).GreaterThan(decimal.NewFromInt(3)) {
					t.Fatal(m.Text)
				}
			}
		}
	})
}

func TestBarePricesAreNeverTakenForThePeersCurrency(t *testing.T) {
	for name, c := range map[string]struct {
		first, second side
		asks          string
	}{
		"a bare seller answers": {buyer("Pad,1,JPY 27,JPY 30"), seller("Pad,27,20.30,"), "sell"},
		"a bare seller opens":   {seller("Pad,27,20.30,"), buyer("Pad,1,JPY 27,JPY 30"), "sell"},
		"a bare buyer answers":  {seller("Pad,£27,£20,"), buyer("Pad,1,27,30"), "buy"},
		"a bare buyer opens":    {buyer("Pad,1,27,30"), seller("Pad,£27,£20,"), "buy"},
	} {
		log := converse(t, c.first, c.second, 10)
		if last := log[len(log)-1]; last.Type != sdk.TypeHandoff || last.From != c.asks || !strings.Contains(last.Text, "names no currency") {
			t.Errorf("%s:\n%s", name, script(log))
		}
	}
}

func TestADealGoesOnOnceTheListNamesItsCurrency(t *testing.T) {
	bare, bid := seller("Pad,27,20.30,"), peer("proposal", `{"currency":"USD","items":[{"item":"Pad","quantity":1,"price":27}]}`)
	handoff := bare.mustTurn(t, 1, bid)
	if reply := bare.mustTurn(t, 1, bid, handoff); len(termsOf(t, reply).Items) > 0 {
		t.Errorf("with the list as it was, it said %q", reply.Text)
	}
	named := side{role: "sell", list: strings.Replace(bare.list, "list price", "price (USD)", 1)}
	if reply := named.mustTurn(t, 1, bid, handoff); reply.Type != sdk.TypeDecision || !strings.Contains(reply.Text, "$27.00") {
		t.Errorf("got %v", reply)
	}
}
