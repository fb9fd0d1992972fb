package web3

import (
	"context"
	"slices"
	"time"

	"github.com/shopspring/decimal"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

// The points from which a report has these verdicts.
const dangerous, risky = 60, 20

type risk struct {
	Reason string `json:"reason"`
	Points int    `json:"points"`
}

type report struct {
	Address string `json:"address"`
	// Verdict is "dangerous", "risky", "unknown" or "no known risk".
	Verdict string `json:"verdict"`
	// Score is at least this while anything is unknown, and none if it would then look safe.
	Score   *int     `json:"score"`
	Risks   []risk   `json:"risks"`
	Unknown []string `json:"unknown"`
	// NoEvidence is what GoPlus has found neither true nor false.
	NoEvidence []string `json:"no_evidence_either_way,omitempty"`
	Market     *market  `json:"market,omitempty"`
}

func newReport(address string) *report {
	return &report{Address: address, Risks: []risk{}, Unknown: []string{}}
}

func (r *report) add(points int, reason string) { r.Risks = append(r.Risks, risk{reason, points}) }

func (r *report) lacks(what string) { r.Unknown = append(r.Unknown, what) }

func (r *report) judged() report {
	slices.SortStableFunc(r.Risks, func(a, b risk) int { return b.Points - a.Points })
	score := 0
	for _, found := range r.Risks {
		score = min(score+found.Points, 100)
	}
	switch r.Score = &score; {
	case score >= dangerous:
		r.Verdict = "dangerous"
	case score >= risky:
		r.Verdict = "risky"
	case len(r.Unknown) > 0:
		r.Verdict, r.Score = "unknown", nil
	default:
		r.Verdict = "no known risk"
	}
	return *r
}

func riskCheck(ctx context.Context, in target) (report, error) {
	c, token, err := in.find()
	if err != nil {
		return report{}, err
	}
	var r *report
	var m market
	err = chain.Together(func() error { r = inspect(ctx, c, token); return nil }, func() (err error) { m, err = marketOf(ctx, c, token); return err })
	if err != nil {
		r.lacks("its market: " + err.Error())
	} else {
		r.weigh(m, time.Now())
	}
	return r.judged(), nil
}

func (r *report) weigh(m market, now time.Time) {
	switch r.Market = &m; {
	case len(m.Pairs) == 0:
		r.add(30, "DexScreener lists no pair that trades it")
	case m.LiquidityUSD == nil:
		r.lacks("its liquidity")
	case m.LiquidityUSD.LessThan(decimal.NewFromInt(10_000)):
		r.add(30, "it has under $10,000 of liquidity")
	case m.LiquidityUSD.LessThan(decimal.NewFromInt(100_000)):
		r.add(10, "it has under $100,000 of liquidity")
	}
	if len(m.Pairs) > 0 && m.Since.IsZero() {
		r.lacks("its age")
	} else if now.Sub(m.Since) < 7*24*time.Hour {
		r.add(15, "it has been traded for less than a week")
	}
	if m.Buys >= 20 && m.Sells == 0 {
		r.add(40, "in the last day many have bought it, and nobody has sold")
	}
}
