// Package wasm runs a plugin's WASM module, within a deadline and a memory cap.
// It is the only package that touches wazero.
package wasm

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// Config says what a Module runs, and within what.
type Config struct {
	// Code gives the plain module. It may be called again after a failure.
	Code func() ([]byte, error)
	// Cache is a folder for compiled code, which other Modules and hubs may share.
	Cache string
	// Memory is the most bytes that one instance may have.
	Memory int64
	// Reuse lets an instance serve one call after another.
	Reuse bool
	// Trusted says that the code is the hub's own, and may be compiled on every core.
	Trusted bool

	compileTime time.Duration // for a test that cannot wait for the usual one
}

// Module is a module that is compiled when first needed.
type Module struct {
	config Config
	ready  atomic.Pointer[program]

	mu     sync.Mutex
	latest *attempt
}

// attempt is one try at loading. Its outcome is set once done is closed.
type attempt struct {
	done    chan struct{}
	cancel  context.CancelFunc
	program *program
	err     error
}

// New makes a Module. The caller caps how many calls run at once.
func New(config Config) *Module { return &Module{config: config} }

// Prepare checks, meters, compiles and initialises the module, unless that is
// done. The work goes on even if this caller stops waiting.
func (m *Module) Prepare(ctx context.Context) error {
	_, err := m.prepare(ctx)
	return err
}

func (m *Module) prepare(ctx context.Context) (*program, error) {
	if p := m.ready.Load(); p != nil {
		return p, nil
	}
	m.mu.Lock()
	if m.latest == nil {
		m.latest = m.start()
	}
	a := m.latest
	m.mu.Unlock()
	select {
	case <-a.done:
		return a.program, a.err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (m *Module) start() *attempt {
	ctx, cancel := context.WithCancel(context.Background())
	a := &attempt{done: make(chan struct{}), cancel: cancel}
	go func() {
		defer close(a.done)
		defer cancel()
		a.program, a.err = load(ctx, m.config)
		m.mu.Lock()
		defer m.mu.Unlock()
		switch {
		case m.latest != a: // Close has taken it.
		case a.err != nil:
			m.latest = nil // The cause may pass, so the next call tries again.
		default:
			m.ready.Store(a.program)
		}
	}()
	return a
}

// Close frees everything. No call may be running.
func (m *Module) Close() {
	m.mu.Lock()
	a := m.latest
	m.latest = nil
	m.ready.Store(nil)
	m.mu.Unlock()
	if a == nil {
		return
	}
	a.cancel()
	if <-a.done; a.err == nil {
		a.program.close()
	}
}
