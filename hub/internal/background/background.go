// Package background is how work that outlives a request is started, paused, tried again and stopped. It touches nothing.
package background

import (
	"context"
	"sync"
)

// Group owns goroutines, and stops them together.
type Group struct {
	ctx    context.Context
	cancel context.CancelFunc

	mu      sync.Mutex // so that nothing starts once Stop waits
	running sync.WaitGroup
}

// NewGroup makes a group whose work is also cancelled when parent ends.
func NewGroup(parent context.Context) *Group {
	g := new(Group)
	g.ctx, g.cancel = context.WithCancel(parent)
	return g
}

// Start runs one piece of work in a group of its own.
func Start(work func(context.Context)) (stop func()) {
	g := NewGroup(context.Background())
	g.Go(work)
	return g.Stop
}

// Context ends when the group is stopped.
func (g *Group) Context() context.Context { return g.ctx }

// Go starts work, unless the group is stopping, and reports whether it has.
func (g *Group) Go(work func(context.Context)) bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.ctx.Err() != nil {
		return false
	}
	g.running.Go(func() { work(g.ctx) })
	return true
}

// Stop cancels the work, and waits for it.
func (g *Group) Stop() {
	g.mu.Lock()
	g.cancel()
	g.mu.Unlock()
	g.running.Wait()
}

// Signal says that there may be news. Raising it never blocks, so a reader that
// never reads costs a writer nothing.
type Signal chan struct{}

// NewSignal makes a Signal that is not raised.
func NewSignal() Signal { return make(Signal, 1) }

// Raise wakes the one goroutine that waits on s, now or next.
func (s Signal) Raise() {
	select {
	case s <- struct{}{}:
	default:
	}
}

// Wait reports whether s was raised before ctx ended.
func (s Signal) Wait(ctx context.Context) bool {
	select {
	case <-s:
		return true
	case <-ctx.Done():
		return false
	}
}
