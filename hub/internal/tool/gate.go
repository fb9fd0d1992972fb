package tool

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Gate holds every tool.
type Gate struct {
	// Discover, unless nil, has owners that connect lazily hand over the tools that a whitelist may need.
	Discover func(context.Context, Whitelist)

	store  *store.Store
	config *config.Live

	holding sync.Mutex
	owners  map[string][]*entry
	held    atomic.Pointer[holdings]
}

type entry struct {
	Tool
	schema func() (Schema, error)
}

// holdings is one version of all the tools.
type holdings struct {
	named   map[string]*entry
	sorted  []*entry
	clashes []string
}

// NewGate makes a gate with no tools.
func NewGate(s *store.Store, live *config.Live) *Gate {
	g := &Gate{store: s, config: live, owners: map[string][]*entry{}}
	g.held.Store(new(holdings))
	return g
}

// Supply replaces an owner's tools. Of two with one name, that of the owner that sorts first stays.
func (g *Gate) Supply(owner string, tools []Tool) {
	g.holding.Lock()
	defer g.holding.Unlock()
	g.owners[owner] = nil
	for _, tool := range tools {
		g.owners[owner] = append(g.owners[owner], &entry{tool, sync.OnceValues(func() (Schema, error) { return ParseSchema(tool.Schema) })})
	}
	next := &holdings{named: map[string]*entry{}}
	for _, owner := range slices.Sorted(maps.Keys(g.owners)) {
		for _, tool := range g.owners[owner] {
			if first := next.named[tool.Name]; first != nil {
				next.clashes = append(next.clashes, fmt.Sprintf("the tool %s of %s is left out, as %s has one of that name", tool.Name, tool.Source, first.Source))
			} else {
				next.named[tool.Name] = tool
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(next.named)) {
		next.sorted = append(next.sorted, next.named[name])
	}
	g.held.Store(next)
}

// Clashes says which tools are left out for their names.
func (g *Gate) Clashes() []string { return g.held.Load().clashes }

// Names gives those of the tools that it has now, and has no owner connect.
func (g *Gate) Names() []string { return slices.Sorted(maps.Keys(g.held.Load().named)) }

// Offer gives the tools that a caller can use, by name.
func (g *Gate) Offer(ctx context.Context, caller *Caller) []Tool {
	return slices.DeleteFunc(g.listed(ctx, caller), func(tool Tool) bool { return tool.Held != "" })
}

func (g *Gate) listed(ctx context.Context, caller *Caller) []Tool {
	if g.Discover != nil && len(caller.Whitelist) > 0 {
		g.Discover(ctx, caller.Whitelist)
	}
	tools := []Tool{}
	for _, tool := range g.held.Load().sorted {
		if caller.takes(tool) {
			tools = append(tools, tool.Tool)
		}
	}
	return tools
}

// Find gives one of a caller's tools.
func (g *Gate) Find(ctx context.Context, caller *Caller, name string) (Tool, bool) {
	if found := g.find(ctx, caller, name); found != nil {
		return found.Tool, true
	}
	return Tool{}, false
}

func (g *Gate) find(ctx context.Context, caller *Caller, name string) *entry {
	if !caller.has(name) {
		return nil
	}
	if g.held.Load().named[name] == nil && g.Discover != nil {
		g.Discover(ctx, Whitelist{name})
	}
	if found := g.held.Load().named[name]; caller.takes(found) {
		return found
	}
	return nil
}

// List gives every tool.
func (g *Gate) List(ctx context.Context, who auth.Caller) ([]Tool, error) {
	if err := who.May(auth.Read); err != nil {
		return nil, err
	}
	return g.listed(ctx, &Caller{Whitelist: Whitelist{"*"}}), nil
}
