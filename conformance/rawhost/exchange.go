package rawhost

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/hubbub/hubbub/protocol/contract"
)

// mostOpen keeps a flood from filling the runner's memory.
const mostOpen = 100_000

// Exchange is one call under way.
type Exchange struct {
	call         *contract.Call
	asked, ended chan struct{}
	// These two are nil in WASM, which has no cancel and whose calls do not overlap.
	cancel  func()
	deliver func(*contract.HostReply)

	mu                 sync.Mutex
	open               map[uint64]bool
	holding            bool
	held               []*contract.HostReply
	hostCalls, denials int
	result             *contract.Result
	fault              error
}

func newExchange(call *contract.Call) *Exchange {
	return &Exchange{call: call, asked: make(chan struct{}), ended: make(chan struct{}), open: map[uint64]bool{}}
}

// Wait gives the call's Result, or what the plugin did wrong.
func (x *Exchange) Wait(ctx context.Context, limit time.Duration) (*contract.Result, error) {
	select {
	case <-x.ended:
	case <-time.After(limit):
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if !x.Ended() {
		return nil, fmt.Errorf("it gave no Result within %v, and made %d host calls", limit, x.hostCalls)
	}
	return x.result, x.fault
}

// Settle waits, for no longer than limit, until the call has ended or has asked for a reply.
func (x *Exchange) Settle(ctx context.Context, limit time.Duration) {
	select {
	case <-x.asked:
	case <-x.ended:
	case <-time.After(limit):
	case <-ctx.Done():
	}
}

// Ended reports whether the call has a Result or a fault.
func (x *Exchange) Ended() bool {
	select {
	case <-x.ended:
		return true
	default:
		return false
	}
}

// Denials counts the host calls that wanted a reply.
func (x *Exchange) Denials() int {
	x.mu.Lock()
	defer x.mu.Unlock()
	return x.denials
}

// Cancel tells a process that the hub no longer waits.
func (x *Exchange) Cancel() { x.cancel() }

// Release sends the replies that were held, and holds no more.
func (x *Exchange) Release() {
	x.mu.Lock()
	held := x.held
	x.holding, x.held = false, nil
	x.mu.Unlock()
	for _, reply := range held {
		x.deliver(reply)
	}
}

// take checks a host call, and gives the reply that is due now, if one is.
func (x *Exchange) take(asked *contract.HostCall) (*contract.HostReply, error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	x.hostCalls++
	switch err := checkHostCall(x.call, asked); {
	case err != nil || asked.Id == 0:
		return nil, err
	case x.open[asked.Id]:
		return nil, fmt.Errorf("two of its open host calls have the id %d (G2)", asked.Id)
	case len(x.open) == mostOpen:
		return nil, fmt.Errorf("it floods the host: %d of its host calls are open", mostOpen)
	}
	x.open[asked.Id] = true
	if x.denials++; x.denials == 1 {
		close(x.asked)
	}
	if x.holding {
		x.held = append(x.held, denial(asked))
		return nil, nil
	}
	return denial(asked), nil
}

// answered frees the id of a host call.
func (x *Exchange) answered(id uint64) {
	x.mu.Lock()
	defer x.mu.Unlock()
	delete(x.open, id)
}

// end keeps the first outcome.
func (x *Exchange) end(result *contract.Result, fault error) {
	x.mu.Lock()
	defer x.mu.Unlock()
	if !x.Ended() {
		x.result, x.fault = result, fault
		close(x.ended)
	}
}
