package evm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

const (
	// widest is the range that most nodes allow. One that allows less, or finds too much, is asked for a quarter.
	widest = 10_000
	// A page ends after so many ranges, or with so much time left for the tokens' names.
	ranges, reserve = 12, 12 * time.Second
)

// Recent gives an address's latest transfers of tokens, in whole blocks, so a page may be a little over the limit.
func (n Node) Recent(ctx context.Context, address, before string, limit int) (h chain.History, err error) {
	end, err := strconv.ParseUint(before, 10, 64)
	if before == "" {
		end, err = n.Head(ctx)
		end++
	} else if err != nil {
		err = errors.New("`before` takes what an earlier page gave, or a block's number")
	}
	start := end
	h.Transfers = []chain.Transfer{}
	for width, asked := uint64(widest), 0; err == nil && start > 0 && len(h.Transfers) < limit && asked < ranges && (asked == 0 || sdk.TimeLeft(ctx) > reserve); {
		var logs []log
		logs, err = n.logsOf(ctx, address, start-min(width, start), start-1)
		if _, refused := errors.AsType[*chain.Fault](err); refused && width > 1 {
			width, err = max(width/4, 1), nil
		} else if err == nil {
			h.Transfers, start, asked = append(h.Transfers, transfersIn(logs, anyone)...), start-min(width, start), asked+1
		}
	}
	if err != nil {
		return h, err
	}
	if len(h.Transfers) > limit {
		start = h.Transfers[limit-1].Block
		h.Transfers = slices.DeleteFunc(h.Transfers, func(t chain.Transfer) bool { return t.Block < start })
	}
	if start > 0 {
		h.Before = strconv.FormatUint(start, 10)
	}
	h.Covers = fmt.Sprintf("tokens and NFTs in the blocks %d to %d. Transfers of %s leave no log, so a trade for it shows only one side; explain_transaction may have the other",
		start, max(end, 1)-1, n.Chain.Coin)
	return h, Label(ctx, h.Transfers, n.Describe)
}

// logsOf gives those in which an address sends or receives, newest first.
func (n Node) logsOf(ctx context.Context, address string, first, last uint64) ([]log, error) {
	party := topic(address)
	found, err := chain.Each([][]any{{transfer, party}, {[]Bytes{transfer, single, batch}, nil, party}, {[]Bytes{single, batch}, nil, nil, party}},
		func(topics []any) ([]log, error) {
			return chain.Call[[]log](ctx, n.RPC, "eth_getLogs", map[string]any{"fromBlock": quantity(first), "toBlock": quantity(last), "topics": topics})
		})
	logs, order := slices.Concat(found...), func(a, b log) int {
		return cmp.Or(b.BlockNumber.Cmp(&a.BlockNumber.Int), b.LogIndex.Cmp(&a.LogIndex.Int))
	}
	slices.SortFunc(logs, order)
	return slices.CompactFunc(logs, func(a, b log) bool { return order(a, b) == 0 }), err
}
