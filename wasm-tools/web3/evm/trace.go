package evm

import (
	"context"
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

// PassedOn gives the coin that contracts have sent in a block, from or to the watched. That leaves no
// log, so it takes a trace of the block: one request, which names no address, and which many nodes refuse.
func (n Node) PassedOn(ctx context.Context, block Block, watched func(address []byte) bool) (found []chain.Transfer, err error) {
	traces, err := chain.Call[[]struct {
		TxHash Bytes
		Result *frame
	}](ctx, n.RPC, "debug_traceBlockByHash", block.Hash, map[string]string{"tracer": "callTracer"})
	if err != nil {
		return nil, err
	}
	whole := len(traces) > 0
	for _, trace := range traces {
		if trace.TxHash == nil || trace.Result == nil || trace.Result.Type == "" {
			whole = false
			continue
		}
		place := 0
		for f := range trace.Result.payments() {
			if place++; watched(f.From) || watched(f.To) {
				found = append(found, chain.Transfer{
					Asset: n.Chain.Native().Of(&f.Value.Int), From: f.From.address(), To: f.To.address(),
					Transaction: trace.TxHash.String(), Block: block.Number, Place: fmt.Sprint("0.", place),
				})
			}
		}
	}
	if !whole {
		err = fmt.Errorf("the %s node has not traced all of a block's calls", n.Chain.Name)
	}
	return found, err
}
