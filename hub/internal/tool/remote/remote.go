// Package remote is the MCP client: it hands the gate the tools of the servers
// under mcp_servers. It starts their programs, and pins their tools in the store.
package remote

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

// Servers are the MCP servers of one hub.
type Servers struct {
	home    config.Home
	config  *config.Live
	store   *store.Store
	secrets *auth.Secrets
	gate    *tool.Gate
	work    *background.Group

	mu       sync.Mutex // also guards the state of each server, and is never held over I/O
	settings *config.Settings
	named    map[string]*server
}

// Open follows the settings until Close. It connects to nothing.
func Open(home config.Home, live *config.Live, data *store.Store, secrets *auth.Secrets, gate *tool.Gate) *Servers {
	s := &Servers{home: home, config: live, store: data, secrets: secrets, gate: gate, work: background.NewGroup(context.Background()), named: map[string]*server{}}
	s.work.Go(func(ctx context.Context) {
		for ctx.Err() == nil {
			replaced := live.Now().Replaced()
			s.with(func() {})
			select {
			case <-replaced:
			case <-ctx.Done():
			}
		}
	})
	return s
}

// Close ends every connection, and waits for the programs to be gone.
func (s *Servers) Close() { s.work.Stop() }

// with runs f under the lock, once the servers are those of the settings in force.
func (s *Servers) with(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if settings := s.config.Now().Settings; settings != s.settings {
		s.settings = settings
		for name, old := range s.named {
			if !reflect.DeepEqual(termsOf(old.settings, name), termsOf(settings, name)) {
				old.retire()
				delete(s.named, name)
			}
		}
		for name := range settings.MCPServers {
			if s.named[name] == nil {
				s.named[name] = newServer(s, name)
			}
		}
	}
	f()
}

// termsOf gives all the settings that a server's connection depends on.
func termsOf(s *config.Settings, name string) []any {
	entry := s.MCPServers[name]
	if entry.URL == "" {
		return []any{entry, s.Limits.ToolData}
	}
	return []any{entry, s.Limits.ToolData, s.CAFile, s.Proxy}
}

// Discover connects the servers whose tools a whitelist may allow, all at once.
// It waits only for those whose tools are not yet known.
func (s *Servers) Discover(ctx context.Context, whitelist tool.Whitelist) {
	var awaited []*link
	s.with(func() {
		for _, server := range s.named {
			if whitelist.MayAllow(server.prefix) {
				if l := server.connect(false); l != nil && server.offers == nil {
					awaited = append(awaited, l)
				}
			}
		}
	})
	for _, l := range awaited {
		select {
		case <-l.patience.Done():
		case <-ctx.Done():
		}
	}
}

// Problems says which servers are down, which tools are held or left out, and which the files name in vain.
func (s *Servers) Problems() (problems []string) {
	s.with(func() {
		for _, server := range s.named {
			if server.fault != "" {
				problems = append(problems, server.source()+" is down: "+server.fault)
			}
			problems = append(problems, server.notes...)
		}
		problems = append(problems, s.unmatched()...)
	})
	slices.Sort(problems)
	return problems
}
