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
	for _, entry := range []string{"Falcon 9", "Top 9", "9 European sites", "Pa$$w9rd", "$9M", "$9 million", "9M$", "9D CAD files", "A9 CAD", "9 ft container", "9 ft", "9块蛋糕"} {
		if g := NewGuard([]string{entry}, nil); g.Check("We need 9.") != nil || g.Check(entry) == nil {
			t.Errorf("%s is not guarded as it is written", entry)
		}
	}
}
