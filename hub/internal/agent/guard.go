package agent

import (
	"fmt"
	"slices"
	"sync"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/secret"
)

// Guard knows what may not go out on an agent's behalf. Where no agent has been
// chosen yet, it guards for all. It fails if it cannot know what to guard.
func (r *Runner) Guard(agent string) (*secret.Guard, error) {
	files := r.Config.Now()
	if agent == "" {
		if err := files.AnyUnguarded(); err != nil {
			return nil, err
		}
		return r.guard(files.Agents...), nil
	}
	a, err := files.Agent(agent)
	if err != nil {
		return nil, refusal.Conflict.Errorf("nothing can be sent without the never_send of %s: %v", agent, err)
	} else if err := files.Unguarded(a); err != nil {
		return nil, err
	}
	return r.guard(a), nil
}

// guard knows the agents' never_send entries, and the hub's own secrets.
func (r *Runner) guard(agents ...*config.Agent) *secret.Guard {
	var neverSend []string
	for _, a := range agents {
		neverSend = append(neverSend, a.Guarded()...)
	}
	files := r.Config.Now()
	return r.guards.of(files, neverSend, r.keys(files))
}

// OwnSecrets guards the hub's own secrets, and no agent's.
func (r *Runner) OwnSecrets() *secret.Guard { return r.guard() }

// noFiles names no key, so all that is known with it is what a person has stored.
var noFiles = &config.Config{Settings: new(config.Settings)}

// keys gives the hub's own secrets, sorted. It leaves out a placeholder, unless a person has stored that and it is no model's key.
func (r *Runner) keys(files *config.Config) []string {
	keys := append(r.Secrets.Known(files), r.Tokens.Admin())
	var ofModels []string
	for _, m := range files.Models {
		keys = append(keys, secret.NamedKeys(m.URL)...)
		for _, name := range m.Secrets() {
			ofModels = append(ofModels, r.Secrets.Key(name))
		}
	}
	keys = slices.DeleteFunc(keys, func(key string) bool {
		return secret.Placeholder(key) && (slices.Contains(ofModels, key) || !slices.Contains(r.Secrets.Known(noFiles), key))
	})
	for _, server := range files.MCPServers {
		keys = append(keys, secret.NamedKeys(server.URL)...)
	}
	slices.Sort(keys)
	return keys
}

// guards lets turns share one, since it takes kilobytes and never changes.
type guards struct {
	mu    sync.Mutex
	files *config.Config // so that an edit lets go of those that no agent needs any more
	keys  []string
	made  map[string]*secret.Guard // by never_send
}

func (g *guards) of(files *config.Config, neverSend, keys []string) *secret.Guard {
	entries := fmt.Sprintf("%q", neverSend)
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.files != files || !slices.Equal(g.keys, keys) {
		g.files, g.keys, g.made = files, keys, map[string]*secret.Guard{}
	}
	if g.made[entries] == nil {
		g.made[entries] = secret.NewGuard(neverSend, keys)
	}
	return g.made[entries]
}
