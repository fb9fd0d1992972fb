// Package capability answers a plugin's host calls, under its grant. Nothing
// else lets a plugin reach files, the network, the store or a model.
package capability

import (
	"context"
	"sync"

	"golang.org/x/time/rate"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/contract"
)

// Hub is what host calls can reach.
type Hub struct {
	Home config.Home
	// Cache holds compiled code, and need not be in the home.
	Cache   string
	Config  *config.Live
	Store   *store.Store
	Secrets *auth.Secrets

	mu  sync.Mutex
	web *web

	unaudited unaudited
}

// Close audits the denials that are only counted so far, and drops the idle connections.
func (h *Hub) Close() {
	h.auditCounts()
	h.mu.Lock()
	defer h.mu.Unlock()
	h.web.close()
}

// Holder is a plugin, as its host calls know it.
type Holder struct {
	Name string
	// Space names what it stores.
	Space string
	// Grant gives the one in force, so that a revocation reaches calls in flight.
	Grant func() Grant
	Log   func(line string)
	Pace  Pace
}

// Pace is how fast a plugin may add to the journal.
type Pace struct{ events, denials, audits *rate.Limiter }

// NewPace allows 100 events a second, and after the first 100 denials logs one a second, and audits one in each auditGap.
func NewPace() Pace {
	return Pace{rate.NewLimiter(100, 1000), rate.NewLimiter(1, 100), rate.NewLimiter(rate.Every(auditGap), 100)}
}

// Scope is what a run lends to the plugin agent that speaks for it.
type Scope struct {
	Say, Think func(string)
	// Tool goes through the gate, on the run's whitelist and budget.
	Tool func(ctx context.Context, name, arguments string) ([]byte, error)
}

// Asker calls a model, and charges that to a budget.
type Asker func(context.Context, *contract.Prompt) (string, error)

type askerKey struct{}

// WithAsker gives the plugin calls that are made under ctx a way to a model.
func WithAsker(ctx context.Context, ask Asker) context.Context {
	return context.WithValue(ctx, askerKey{}, ask)
}
