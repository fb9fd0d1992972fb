package chainwatch

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

// roster is one chain's part of the watchlist.
type roster struct {
	Labels map[string]string // by address
	Listed map[string]bool   // the tokens that any of its rows names
}

func rosterOf(c chain.Chain, list []chain.Watched) *roster {
	r := &roster{map[string]string{}, map[string]bool{}}
	for _, w := range list {
		if w.Chain.Name == c.Name {
			r.Labels[w.Address] = w.Label
			for _, token := range w.Tokens {
				r.Listed[token] = true
			}
		}
	}
	return r
}

// rosterKey has the last good one, beside the cursor, which is under the chain's own name.
func (p *post) rosterKey() string { return p.Chain.Name + "/roster" }

// assign gives the post its addresses. It works only while there are some, and then begins anew from that moment.
func (p *post) assign(ctx context.Context, r *roster) error {
	if before := p.roster.Swap(r); before != nil && maps.Equal(before.Labels, r.Labels) && maps.Equal(before.Listed, r.Listed) {
		return nil
	} else if len(r.Labels) == 0 {
		p.halt()
		keys, err := sdk.Keys(ctx, p.Chain.Name)
		for _, key := range keys {
			err = cmp.Or(err, sdk.Delete(ctx, key))
		}
		return err
	}
	p.start(ctx)
	if err := sdk.Put(ctx, p.rosterKey(), r); err != nil && ctx.Err() == nil {
		sdk.Log(ctx, "%s's addresses are not kept, so after a restart a fault in the watchlist would hold them up: %v", p.Chain.Name, err)
		return sdk.Delete(ctx, p.rosterKey()) // With an older roster, the cursor would pass the newer addresses' transfers.
	}
	return nil
}

// resume watches the last good roster, for a start with a fault in the file.
func (p *post) resume(ctx context.Context) error {
	if p.roster.Load() != nil {
		return nil
	}
	r, kept, err := sdk.Get[*roster](ctx, p.rosterKey())
	if err != nil {
		return fmt.Errorf("reading the last good one: %w", err)
	} else if kept {
		p.roster.Store(r)
		p.start(ctx)
	}
	return nil
}
