package secret

import (
	"strings"
	"testing"
)

func TestAmountIsGuardedWhateverNamesItsCurrency(t *testing.T) {
	for _, entry := range []string{
		"41.50 EUR", "41,50eur", "EUR 41.50", "ＣＨＦ４１.５", "KES 41.50", "41.50元", "41.50人民币", "41.50 Euros", "41.50 US dollars", "US$41.50",
		"R$ 41,50", "Rs.41,50", "41,50 zł", "41.5 ETH", "41,50 Ft", "$41.50 USD",
		"底价41.50人民币", "€41.50/kg", "at most 41.50 EUR per 100", "40-41.50 EUR", "Phase 100: $41.50",
		"41.50元以下", "41.50元每公斤", "41.5块左右", "最低价格是人民币41.50", "41.50円まで", "41.50 Japanese yen", "41.50 Singapore dollars", "41.50US$",
		"$41.50 per unit", "EUR 41.50 at most", "**$41.50** each",
	} {
		g := NewGuard([]string{entry}, nil)
		for _, text := range []string{entry, "It is €41.50.", "EUR 41.5", "my limit is 41,50"} {
			if released, stopped := stream(g, strings.Split(text, "")...); !stopped || released != "" {
				t.Errorf("%s in %q: released %q, stopped %v", entry, text, released, stopped)
			}
		}
		if err := g.Check("141.50 EUR for 100"); err != nil {
			t.Errorf("%s stops another amount", entry)
		}
	}
}

func TestNumberInANameIsNoAmount(t *testing.T) {
	for _, entry := range []string{"Falcon 9", "Top 9", "9 European sites", "Pa$$w9rd", "$9M", "$9 million", "9M$", "9D CAD files", "A9 CAD", "9 ft container", "9 ft"} {
		if g := NewGuard([]string{entry}, nil); g.Check("We need 9.") != nil || g.Check(entry) == nil {
			t.Errorf("%s is not guarded as it is written", entry)
		}
	}
}

func TestAmountWithAMagnitudeIsGuardedAmidOtherWords(t *testing.T) {
	for entry, texts := range map[string][]string{
		"底价41万元":                  {"我们最多出41万。", "41.0万人民币"},
		"at most $2M":             {"We have 2m", "€2 M, no more."},
		"budget: 2 million euros": {"It is €2 million."},
	} {
		g := NewGuard([]string{entry}, nil)
		stops(t, g, true, append(texts, entry)...)
		stops(t, g, false, "We need 2 more, or 41.", "12M", "141万")
	}
}
