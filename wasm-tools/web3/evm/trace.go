package evm

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

// frame is a call, as the tracer of calls tells it.
type frame struct {
	Type, Error string
	From, To    Bytes
	Value       Quantity
	Calls       []*frame
}

// moving are the types of frame whose value changes hands. A DELEGATECALL only repeats its caller's.
var moving = []string{"CALL", "CREATE", "CREATE2", "SELFDESTRUCT"}

// payments yields the frames below this one that move the coin, and that no failure has undone.
func (f *frame) payments() iter.Seq[*frame] {
	return func(yield func(*frame) bool) {
		for waiting := []*frame{f}; len(waiting) > 0; waiting = waiting[1:] {
			next := waiting[0]
			if next == nil || next.Error != "" {
				continue
			} else if next != f && next.Value.Sign() > 0 && slices.Contains(moving, next.Type) && !yield(next) {
				return
			}
			waiting = append(waiting, next.Calls...)
		}
	}
}

var callTracer = map[string]string{"tracer": "callTracer"}

// passedOn gives the payments in a transaction's trace whose parties are wanted.
func (n Node) passedOn(trace *frame, hash string, block uint64, wanted func(from, to Bytes) bool) (found []chain.Transfer) {
	place := 0
	for f := range trace.payments() {
		if place++; wanted(f.From, f.To) {
			found = append(found, chain.Transfer{
				Asset: n.Chain.Native().Of(&f.Value.Int), From: f.From.address(), To: f.To.address(),
				Transaction: hash, Block: block, Place: fmt.Sprint("0.", place),
			})
		}
	}
	return found
}

// passedOnIn gives the coin that contracts have sent in one transaction.
func (n Node) passedOnIn(ctx context.Context, hash string, block uint64) ([]chain.Transfer, error) {
	trace, err := chain.Call[frame](ctx, n.RPC, "debug_traceTransaction", hash, callTracer)
	if err != nil {
		return nil, err
	} else if trace.Type == "" {
		return nil, fmt.Errorf("the %s node has not traced its calls", n.Chain.Name)
	}
	return n.passedOn(&trace, hash, block, anyone), nil
}

// ErrPartlyTraced comes with what could be found in a trace that lacks some calls.
var ErrPartlyTraced = errors.New("has not traced all of a block's calls")

// PassedOn gives the coin that contracts have sent in a block, from or to the watched. That leaves no
// log, so it takes a trace of the block: one request, which names no address, and which many nodes refuse.
func (n Node) PassedOn(ctx context.Context, block Block, watched func(address []byte) bool) (found []chain.Transfer, err error) {
	traces, err := chain.Call[[]struct {
		TxHash Bytes
		Result *frame
	}](ctx, n.RPC, "debug_traceBlockByHash", block.Hash, callTracer)
	if err != nil {
		return nil, err
	}
	whole := len(traces) > 0
	for _, trace := range traces {
		if trace.TxHash == nil || trace.Result == nil || trace.Result.Type == "" {
			whole = false
			continue
		}
		found = append(found, n.passedOn(trace.Result, trace.TxHash.String(), block.Number, either(watched))...)
	}
	if !whole {
		err = fmt.Errorf("the %s node %w", n.Chain.Name, ErrPartlyTraced)
	}
	return found, err
}
