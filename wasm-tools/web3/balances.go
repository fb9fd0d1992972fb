package web3

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

const (
	maxTokens = 50
	// A page of holdings has so many addresses, unless only so much time is left.
	maxHolders, lastCall = 100, 15 * time.Second
)

type balancesOf struct {
	target
	Tokens []string `json:"tokens,omitempty" jsonschema:"The tokens' addresses. With none, an EVM chain gives only its coin, and Solana all that is held"`
}

func balances(ctx context.Context, in balancesOf) ([]chain.Asset, error) {
	c, owner, err := in.find()
	if err != nil {
		return nil, err
	}
	tokens, err := c.Addresses(in.Tokens)
	if err != nil {
		return nil, err
	} else if len(tokens) > maxTokens {
		return nil, fmt.Errorf("ask for at most %d tokens at once", maxTokens)
	}
	var distinct []string
	for _, token := range tokens {
		if !slices.Contains(distinct, token) {
			distinct = append(distinct, token)
		}
	}
	return read(ctx, c, func(n node) ([]chain.Asset, error) { return n.Balances(ctx, owner, distinct) })
}

type holder struct {
	Chain string `json:"chain"`
	chain.Watched
	Balances []chain.Asset `json:"balances,omitempty"`
	Error    string        `json:"error,omitempty"`
}

type holders struct {
	Addresses []holder `json:"addresses"`
	// Unread counts those that come after, from the offset Next.
	Unread int `json:"unread"`
	Next   int `json:"next,omitempty"`
}

type page struct {
	Offset uint `json:"offset,omitempty" jsonschema:"The next of the page before"`
}

// holdings reports an address that cannot be read, and goes on with the others. A node that throttles ends the page.
func holdings(ctx context.Context, in page) (holders, error) {
	list, err := chain.ReadWatchlist(ctx, setting(ctx, "watchlist"))
	list = list[min(in.Offset, uint(len(list))):]
	out := holders{Addresses: []holder{}}
	for few := range slices.Chunk(list[:min(len(list), maxHolders)], 2) {
		if len(out.Addresses) > 0 && sdk.TimeLeft(ctx) < lastCall {
			break
		}
		found, throttled := chain.Each(few, func(w chain.Watched) (h holder, err error) {
			h = holder{Chain: w.Chain.Name, Watched: w}
			if h.Balances, err = balances(ctx, balancesOf{target{w.Chain.Name, w.Address}, w.Tokens}); err != nil {
				h.Balances, h.Error = nil, err.Error()
			}
			if errors.Is(err, chain.ErrThrottled) {
				return h, err
			}
			return h, nil
		})
		if throttled != nil && len(out.Addresses) > 0 {
			break
		}
		out.Addresses = append(out.Addresses, found...)
	}
	if out.Unread = len(list) - len(out.Addresses); out.Unread > 0 {
		out.Next = int(in.Offset) + len(out.Addresses)
	}
	return out, err
}
