package chainwatch

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"regexp"
	"sync"
	"time"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
	"github.com/hubbub/hubbub/wasm-tools/web3/evm"
)

// A block's trace gets so many tries. A node that has failed to trace so many blocks in a row is asked only after each rest.
const traceTries, traceRest = 8, 10 * time.Minute

// tracer finds the coin that contracts pass on, where the node can tell. Where it cannot, the rest is still watched.
type tracer struct {
	node evm.Node

	mu       sync.Mutex
	failures int // in a row
	failed   time.Time
	tries    map[uint64]int // of the blocks that are being read, by number
}

// passedOn fails if the block is worth reading again. It is not once the node has left one untraced, until it traces another.
func (t *tracer) passedOn(ctx context.Context, block evm.Block, watched func(address []byte) bool) ([]chain.Transfer, error) {
	t.mu.Lock()
	rests := t.failures >= traceTries && time.Since(t.failed) < traceRest
	t.mu.Unlock()
	if rests || block.Empty {
		return nil, nil
	}
	found, err := t.node.PassedOn(ctx, block, watched)
	t.mu.Lock()
	defer t.mu.Unlock()
	if err != nil && t.failures == 0 && mayPass(err) {
		if t.tries[block.Number]++; t.tries[block.Number] < traceTries {
			return nil, err
		}
	}
	if err != nil && t.failures == 0 && ctx.Err() == nil {
		sdk.Log(ctx, "the coin that contracts pass on is not seen on %s from the block %d: %v", t.node.Chain.Name, block.Number, err)
	} else if err == nil && t.failures > 0 {
		sdk.Log(ctx, "the coin that contracts pass on is seen on %s again from the block %d", t.node.Chain.Name, block.Number)
	}
	if t.failures, t.failed = t.failures+1, time.Now(); err == nil {
		t.failures = 0
	}
	return found, nil
}

// moveOn says that the blocks so far have been read.
func (t *tracer) moveOn() {
	t.mu.Lock()
	defer t.mu.Unlock()
	clear(t.tries)
}

var timedOut = regexp.MustCompile(`(?i)timed? ?out`)

// mayPass tells a fault that may soon be over from a node that will not or cannot trace the block.
func mayPass(err error) bool {
	if _, malformed := errors.AsType[*json.UnmarshalTypeError](err); malformed || errors.Is(err, evm.ErrPartlyTraced) {
		return false
	} else if fault, is := errors.AsType[*chain.Fault](err); is {
		return timedOut.MatchString(fault.Message)
	} else if status, is := errors.AsType[*sdk.StatusError](err); is {
		return status.Status >= http.StatusInternalServerError || status.Status == http.StatusRequestTimeout
	}
	throttled, _ := errors.AsType[chain.Throttled](err) // Or else the node was not reached.
	return throttled.Wait <= traceRest
}
