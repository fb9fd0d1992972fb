package chainwatch

import (
	"context"
	"sync"
	"time"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
	"github.com/hubbub/hubbub/wasm-tools/web3/evm"
)

// A node that has failed to trace so many blocks in a row is asked only after each rest.
const traceTries, traceRest = 8, 10 * time.Minute

// tracer finds the coin that contracts pass on, where the node can tell. Where it cannot, the rest is still watched.
type tracer struct {
	node evm.Node

	mu       sync.Mutex
	failures int // in a row
	failed   time.Time
}

func (t *tracer) passedOn(ctx context.Context, block evm.Block, watched func(address []byte) bool) []chain.Transfer {
	t.mu.Lock()
	rests := t.failures >= traceTries && time.Since(t.failed) < traceRest
	t.mu.Unlock()
	if rests || block.Empty {
		return nil
	}
	found, err := t.node.PassedOn(ctx, block, watched)
	t.mu.Lock()
	defer t.mu.Unlock()
	if err != nil && t.failures == 0 && ctx.Err() == nil {
		sdk.Log(ctx, "the coin that contracts pass on is not seen on %s from the block %d: %v", t.node.Chain.Name, block.Number, err)
	} else if err == nil && t.failures > 0 {
		sdk.Log(ctx, "the coin that contracts pass on is seen on %s again from the block %d", t.node.Chain.Name, block.Number)
	}
	if t.failures, t.failed = t.failures+1, time.Now(); err == nil {
		t.failures = 0
	}
	return found
}
