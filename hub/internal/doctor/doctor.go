// Package doctor looks for the usual troubles of a hub and its machine, and says how to cure each.
package doctor

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/peer"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/setup"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// State is how a check came out.
type State string

// The states.
const (
	OK        State = "ok"
	Unchecked State = "unchecked"
	Warning   State = "warning" // the hub works, but not as well as it could
	Problem   State = "problem"
)

// Finding is the result of one check.
type Finding struct {
	Check  string `json:"check"`
	State  State  `json:"state" enum:"ok,unchecked,warning,problem"`
	Detail string `json:"detail"`
	Cure   string `json:"cure,omitempty"`
}

func found(check string, state State, format string, args ...any) Finding {
	return Finding{Check: check, State: state, Detail: fmt.Sprintf(format, args...)}
}

func (f Finding) cure(format string, args ...any) Finding {
	f.Cure = fmt.Sprintf(format, args...)
	return f
}

// Patient is the hub that is examined.
type Patient struct {
	Config  *config.Live
	Store   *store.Store
	Plugins plugin.Catalog
	Setup   *setup.Editor
	// Peers is nil in a hub that is open only for this.
	Peers *peer.Network
	// Faults are those that it knows of itself.
	Faults []string
}

// visit is one examination.
type visit struct {
	Patient
	ctx   context.Context
	who   auth.Caller
	files *config.Config
}

// Examine makes every check, side by side. It calls each model, so it is for an admin.
func (p Patient) Examine(ctx context.Context, who auth.Caller) ([]Finding, error) {
	if err := who.May(auth.Admin); err != nil {
		return nil, err
	}
	v := visit{p, ctx, who, p.Config.Refresh()}
	checks := []func() []Finding{v.faults, v.disk, v.confinement, v.network, v.peers, v.certificate, v.publicURL, v.models}
	return slices.Concat(each(checks, func(check func() []Finding) []Finding { return check() })...), nil
}

// each gives the results in order, however long each takes.
func each[In, Out any](all []In, do func(In) Out) []Out {
	results := make([]Out, len(all))
	var work sync.WaitGroup
	for i, one := range all {
		work.Go(func() { results[i] = do(one) })
	}
	work.Wait()
	return results
}
