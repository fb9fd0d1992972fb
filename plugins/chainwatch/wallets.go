package chainwatch

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
	"github.com/hubbub/hubbub/wasm-tools/web3/solana"
)

const (
	// The first page of an account's signatures is short, since most of it is old.
	firstPage, fullPage = 10, 1000
	saveEvery           = 30 * time.Second
)

// wallets watches Solana, whose blocks are more than a public node lets one client read. So it sweeps the
// addresses in turn, which finds each of their transactions. Subscriptions bring what they can sooner.
type wallets struct {
	*post
	node  solana.Node
	alert *alerts
}

func newWallets(p *post) *wallets {
	node := solana.Node{RPC: p.RPC}
	node.Pace = newPace(p.number("solana_requests")).wait
	return &wallets{post: p, node: node, alert: newAlerts()}
}

// sweep visits each address once, the longest unvisited first.
func (w *wallets) sweep(ctx context.Context) error {
	marks, _, err := sdk.Get[map[string]mark](ctx, w.Chain.Name)
	if err != nil {
		return err
	}
	order := slices.SortedFunc(maps.Keys(marks), func(a, b string) int { return cmp.Compare(marks[a].Slot, marks[b].Slot) })
	saved, failed := time.Now(), error(nil)
	for i := 0; i == 0 || i <= len(order) && ctx.Err() == nil; i++ {
		now, err := w.node.Slot(ctx)
		if err != nil {
			failed = err
			break
		}
		var changed bool
		if marks, changed = w.enlist(marks, now); changed || time.Since(saved) > saveEvery {
			if err := w.save(ctx, marks); err != nil {
				return err
			}
			saved = time.Now()
		}
		if i == len(order) {
			break
		} else if m, listed := marks[order[i]]; listed && m.Slot < now {
			if err := w.visit(ctx, order[i], m.Slot, now); err != nil { // One address's trouble holds up no other.
				failed = err
			} else {
				marks[order[i]] = mark{now, m.Missed}
			}
		}
	}
	return cmp.Or(w.save(ctx, marks), failed)
}

// visit publishes an owner's transfers in the slots after since, at least through now. Tokens that come to one of its accounts name only that.
func (w *wallets) visit(ctx context.Context, owner string, since, now uint64) error {
	held, err := w.node.Accounts(ctx, owner)
	accounts, read := []string{owner}, map[string]bool{}
	for _, account := range held {
		accounts = append(accounts, account.Pubkey)
	}
	for i := 0; i < len(accounts) && err == nil; i++ {
		w.alert.follow(accounts[i])
		var signatures []string
		signatures, err = w.signatures(ctx, accounts[i], since, now)
		for _, signature := range signatures {
			var named map[string]solana.Holder
			if err == nil && !read[signature] {
				named, err = w.report(ctx, signature)
			}
			read[signature] = true
			for account, holder := range named { // So one that has been closed since is not missed.
				if holder.Owner == owner && !slices.Contains(accounts, account) {
					accounts = append(accounts, account)
				}
			}
		}
	}
	return err
}

// signatures gives those that succeeded, oldest first. Those after now count too: one may have closed an account before it was listed.
func (w *wallets) signatures(ctx context.Context, account string, since, now uint64) (found []string, err error) {
	for before, limit := "", firstPage; ; limit = fullPage {
		page, err := w.node.Signatures(ctx, account, before, limit, now)
		for _, s := range page {
			if before = s.Signature; s.Slot > since && s.Err == nil {
				found = append(found, s.Signature)
			}
		}
		if err != nil || len(page) < limit || page[limit-1].Slot <= since {
			slices.Reverse(found)
			return found, err
		}
	}
}

func (w *wallets) report(ctx context.Context, signature string) (map[string]solana.Holder, error) {
	t, accounts, err := w.node.Read(ctx, signature)
	if err != nil {
		return nil, err
	}
	for account, holder := range accounts {
		if _, watched := w.roster.Load().Labels[holder.Owner]; watched {
			w.alert.follow(account)
		}
	}
	return accounts, w.publish(ctx, t.Transfers)
}

func (w *wallets) loops() []func(context.Context) {
	type mention struct{ Value solana.Signature }
	hear := func(m mention) {
		if _, err := chain.Solana.Transaction(m.Value.Signature); err == nil && m.Value.Err == nil {
			w.alert.raise(m.Value.Signature)
		}
	}
	return []func(context.Context){
		w.repeat("addresses", nil, verified(w.node.Verify, w.sweep)),
		w.repeat("WebSocket", nil, func(ctx context.Context) error { return listen(ctx, w.post, w.subscribe, hear) }),
		func(ctx context.Context) {
			for signature := range w.alert.raised(ctx) {
				_, _ = w.report(ctx, signature) // The sweep comes to it too, and tells of any trouble.
			}
		},
	}
}

// subscribe takes one request for each account, and those count against the node's limits too.
func (w *wallets) subscribe(ctx context.Context, send subscriber) error {
	for account := range w.alert.followed(ctx) {
		err := w.node.Pace(ctx, "logsSubscribe")
		if err == nil {
			err = send("logsSubscribe", map[string]any{"mentions": []string{account}}, map[string]any{"commitment": "finalized"})
		}
		if err != nil {
			return err
		}
	}
	return nil
}
