package tool

import (
	"context"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/retention"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Try calls a tool for a person.
func (g *Gate) Try(ctx context.Context, who auth.Caller, name, arguments string) ([]byte, error) {
	if err := who.May(auth.Admin); err != nil {
		return nil, err
	}
	return g.Call(ctx, &Caller{Whitelist: Whitelist{"*"}, Run: direct{g.store}}, Call{ID: store.NewID(), Name: name, Arguments: arguments})
}

// Borrower is the Caller of a program whose token names some tools. Naming them was a person's approval.
func (g *Gate) Borrower(who auth.Caller) *Caller {
	return &Caller{Whitelist: who.Tools, Public: true, Run: direct{g.store}}
}

// directStream has the Records of the calls that belong to no run.
const directStream = "tool-calls"

// Retention deletes the old ones.
var Retention = retention.Rule{Stream: directStream, Period: retention.Logs}

// direct is the Run of a call that a person makes.
type direct struct{ *store.Store }

func (direct) Stream() string                             { return directStream }
func (direct) Charge() error                              { return nil }
func (d direct) Commit(apply func(*store.Tx) error) error { return d.Update(apply) }
func (direct) BeforeWrite() error                         { return nil }
func (direct) Past(string) map[string]Record              { return nil }
func (direct) Wait() func()                               { return func() {} }
func (direct) Taint()                                     {}
func (direct) Tainted() bool                              { return false }
