package chainwatch

import (
	"context"
	"strings"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

const topic = "chainwatch.transfer"

// event is a transfer, seen from the watchlist. One between two of its addresses is still one event.
type event struct {
	Chain string `json:"chain"`
	chain.Transfer
	// Direction is "in", "out" or, if both sides are watched, "between".
	Direction string `json:"direction"`
	// Listed says that it is of the coin, or of a token on the watchlist. Any other may be forged, with its symbol and its sender.
	Listed    bool   `json:"listed"`
	FromLabel string `json:"from_label,omitempty"`
	ToLabel   string `json:"to_label,omitempty"`
	// Mutes names the ration that it has used up: "token" or "chain".
	Mutes string `json:"mutes,omitempty"`
}

// cheap reports whether a stranger could make any number like it: in a token of their own, or by sending under a thousandth of a real one.
func (e *event) cheap() bool {
	return !e.Listed || e.Direction == "in" && strings.HasPrefix(e.Amount, "0.000")
}

func (p *post) publish(ctx context.Context, transfers []chain.Transfer) error {
	r := p.roster.Load()
	for _, t := range transfers {
		from, sends := r.Labels[t.From]
		to, receives := r.Labels[t.To]
		direction := map[[2]bool]string{{false, true}: "in", {true, false}: "out", {true, true}: "between"}[[2]bool{sends, receives}]
		e := event{Chain: p.Chain.Name, Transfer: t, Direction: direction, Listed: t.Kind == chain.Native || r.Listed[t.Address], FromLabel: from, ToLabel: to}
		key := p.Chain.Name + "/" + t.Transaction + "/" + t.Place
		if direction == "" || e.cheap() && !p.ration.admit(ctx, key, &e) {
			continue
		}
		if err := sdk.Publish(ctx, topic, key, e); err != nil {
			return err
		}
	}
	return nil
}
