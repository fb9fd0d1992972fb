package chainwatch

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"strings"
	"sync"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
	"github.com/hubbub/hubbub/wasm-tools/web3/evm"
)

const (
	// stride is how many blocks are read side by side, and kept in memory, while it catches up.
	stride    = 4
	maxTokens = 10_000
)

// blocks watches an EVM chain. It reads each block whole, once that is deep enough, so a shallower reorganisation never reaches it.
type blocks struct {
	*post
	node   evm.Node
	tracer *tracer // nil if the settings forbid it
	depth  uint64

	mu     sync.Mutex
	tokens map[chain.Token]chain.Token // by kind and address
}

// cursor is where the reading goes on, and the hash of the block before that, if it was read.
type cursor struct {
	Start, Next uint64
	Parent      string
}

func newBlocks(p *post) *blocks {
	b := &blocks{post: p, node: evm.Node{RPC: p.RPC}, depth: uint64(p.number(p.Chain.Name + "_confirmations")), tokens: map[chain.Token]chain.Token{}}
	if p.settings["traces"].(bool) {
		b.tracer = &tracer{node: b.node, tries: map[uint64]int{}}
	}
	return b
}

func (b *blocks) loops() []func(context.Context) {
	wake := make(chan struct{}, 1)
	return []func(context.Context){b.repeat("blocks", wake, verified(b.node.Verify, b.catchUp)), b.repeat("WebSocket", nil, func(ctx context.Context) error {
		return listen(ctx, b.post, func(_ context.Context, subscribe subscriber) error { return subscribe("eth_subscribe", "newHeads") }, func(struct{}) {
			select {
			case wake <- struct{}{}:
			default:
			}
		})
	})}
}

func (b *blocks) catchUp(ctx context.Context) error {
	head, err := b.node.Head(ctx)
	if err != nil {
		return err
	}
	at, known, err := sdk.Get[cursor](ctx, b.Chain.Name)
	if err == nil && !known {
		sdk.Log(ctx, "watching %s from the block %d", b.Chain.Name, head+1)
		return sdk.Put(ctx, b.Chain.Name, cursor{Start: head + 1, Next: head + 1})
	}
	for err == nil && at.Next+b.depth <= head+1 {
		if at, err = b.advance(ctx, at, min(head+2-b.depth-at.Next, stride)); err == nil {
			err = sdk.Put(ctx, b.Chain.Name, at)
		}
	}
	return err
}

func (b *blocks) advance(ctx context.Context, at cursor, count uint64) (cursor, error) {
	watched, numbers := map[string]bool{}, make([]uint64, count)
	for address := range b.roster.Load().Labels {
		raw, _ := hex.DecodeString(strings.TrimPrefix(address, "0x")) // The watchlist has checked it.
		watched[string(raw)] = true
	}
	for i := range numbers {
		numbers[i] = at.Next + uint64(i)
	}
	isWatched := func(address []byte) bool { return watched[string(address)] }
	read, err := chain.Each(numbers, func(number uint64) (evm.Block, error) {
		block, err := b.node.Block(ctx, number, isWatched)
		if err != nil || b.tracer == nil {
			return block, err
		}
		passed, err := b.tracer.passedOn(ctx, block, isWatched)
		block.Transfers = append(block.Transfers, passed...)
		return block, err
	})
	if err = cmp.Or(err, ctx.Err()); err != nil { // A trace that a stop has cut short must not be passed over.
		return at, err
	} else if b.tracer != nil {
		b.tracer.moveOn()
	}
	for _, block := range read {
		if at.Parent != "" && block.Parent != at.Parent {
			return b.rewind(ctx, at), nil
		}
		if err = evm.Label(ctx, block.Transfers, b.describe); err == nil {
			err = b.publish(ctx, block.Transfers)
		}
		if err != nil {
			return at, err
		}
		at.Next, at.Parent = at.Next+1, block.Hash
	}
	return at, nil
}

// rewind goes back well past where the branches can have parted. What is on both is not published again.
func (b *blocks) rewind(ctx context.Context, at cursor) cursor {
	back := min(at.Next-at.Start, 64+2*b.depth)
	sdk.Log(ctx, "%s has been reorganised more than %d blocks deep, before the block %d, so a transfer that was published may have been undone", b.Chain.Name, b.depth, at.Next)
	return cursor{Start: at.Start, Next: at.Next - back}
}

// describe gives up on a token for which the node fails: anyone could otherwise stop the watching, by sending one.
func (b *blocks) describe(ctx context.Context, t chain.Token) (chain.Token, error) {
	b.mu.Lock()
	known, ok := b.tokens[t]
	b.mu.Unlock()
	if ok {
		return known, nil
	}
	known, err := b.node.Describe(ctx, t)
	if _, refused := errors.AsType[*chain.Fault](err); refused {
		return t, nil
	} else if err != nil {
		return t, err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if len(b.tokens) == maxTokens {
		clear(b.tokens)
	}
	b.tokens[t] = known
	return known, nil
}
