// Package agent runs agents: one journalled, budgeted run for each turn. Those
// who start a run never learn whether a model, a plugin or an outside agent answered.
package agent

import (
	"cmp"
	"context"
	"log/slog"
	"sync"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/model"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

// Runner starts runs.
type Runner struct {
	Store   *store.Store
	Config  *config.Live
	Gate    *tool.Gate
	Models  *model.Client
	Plugins *plugin.Host
	Secrets *auth.Secrets
	Tokens  *auth.Tokens
	Clock   schedule.Clock
	Threads Threads
	// Recall gives the memories that bear on a message, oldest first.
	Recall func(ctx context.Context, on Occasion, message string) ([]Recalled, error)
	// EndStep is a part of the transaction that ends the run of a workflow's step.
	EndStep func(*store.Tx, Result) error
	Log     *slog.Logger

	live   sync.Map // id → *run
	tally  tally
	guards guards
	jobs   sync.WaitGroup
	mu     sync.Mutex
	closed bool
}

// Agent is a local agent as people see it.
type Agent struct {
	Name        string               `json:"name"`
	Description string               `json:"description"`
	Model       string               `json:"model,omitempty"`
	Plugin      string               `json:"plugin,omitempty"`
	Outside     string               `json:"a2a,omitempty" doc:"The URL of the outside agent that answers"`
	Public      bool                 `json:"public"`
	Tools       []string             `json:"tools"`
	PublicTools []string             `json:"public_tools"`
	Delegates   []string             `json:"delegates"`
	Memory      bool                 `json:"memory"`
	Reviewed    bool                 `json:"reviewed"`
	Suggestions []config.Suggestions `json:"suggestions,omitempty"`
	File        string               `json:"file"`
}

// Agents lists the local agents, by name.
func (r *Runner) Agents(who auth.Caller) ([]Agent, error) {
	if err := who.May(auth.Read); err != nil {
		return nil, err
	}
	agents := []Agent{}
	for _, a := range r.Config.Refresh().Agents {
		agents = append(agents, Describe(a))
	}
	return agents, nil
}

// Describe gives what any reader may know of an agent.
func Describe(a *config.Agent) Agent {
	return Agent{
		Name: a.Name, Description: a.Description, Model: a.Model, Plugin: a.Plugin, Outside: cmp.Or(a.Outside, &config.Outside{}).URL, Public: a.Public != nil, File: a.Source.File,
		Tools: append([]string{}, a.Tools...), PublicTools: append([]string{}, cmp.Or(a.Public, &config.Public{}).Tools...),
		Delegates: append([]string{}, a.Delegates...), Memory: a.Memory, Reviewed: a.Review != nil, Suggestions: a.Suggestions,
	}
}

// Public finds an agent that may face a peer and has what it needs to speak.
func (r *Runner) Public(files *config.Config, name string) (*config.Agent, error) {
	a, err := files.Agent(name)
	if err != nil {
		return nil, err
	}
	if err := a.MustBePublic(); err != nil {
		return nil, err
	}
	if a.Model != "" && !r.Tokens.Speaks(a.Name) {
		_, err = files.Model(a.Model)
	}
	return a, cmp.Or(err, files.Unguarded(a))
}
