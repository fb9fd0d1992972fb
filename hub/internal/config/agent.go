package config

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/protocol/wire"
)

// Agent is a file in agents/.
type Agent struct {
	Source       Source         `yaml:"-"`
	Name         string         `yaml:"name"`
	Description  string         `yaml:"description"`
	Tags         []string       `yaml:"tags"`
	SystemPrompt string         `yaml:"system_prompt"`
	Model        string         `yaml:"model"`
	Plugin       string         `yaml:"plugin"`
	Config       map[string]any `yaml:"config"`
	Tools        []string       `yaml:"tools"`
	Unattended   []string       `yaml:"unattended"`
	Delegates    []string       `yaml:"delegates"`
	Review       *Review        `yaml:"review"`
	Suggestions  []Suggestions  `yaml:"suggestions"`
	Memory       bool           `yaml:"memory"`
	NeverSend    []string       `yaml:"never_send"`
	// Outside is nil, unless another vendor's agent answers.
	Outside *Outside `yaml:"a2a"`
	// Public is nil for an agent that peers can neither see nor reach.
	Public *Public `yaml:"public"`
}

// Public says how an agent faces peers.
type Public struct {
	Tools         []string `yaml:"tools"`
	Forbidden     string   `yaml:"forbidden"`
	NeverSend     []string `yaml:"never_send"`
	ShareThinking bool     `yaml:"share_thinking"`
	AutoAccept    []string `yaml:"auto_accept"`
	// A2A serves it to the tokens that name it.
	A2A bool `yaml:"a2a"`
}

// Suggestions are a group of prompts for a person to start from.
type Suggestions struct {
	Group   string   `yaml:"group" json:"group"`
	Prompts []string `yaml:"prompts" json:"prompts"`
}

// Guarded gives the entries of never_send, and then those of public.never_send. Both mean the same.
func (a *Agent) Guarded() []string {
	return slices.Concat(a.NeverSend, cmp.Or(a.Public, &Public{}).NeverSend)
}

// MustBePublic refuses an agent that may not talk to peers.
func (a *Agent) MustBePublic() error {
	if a.Public == nil {
		return refusal.Forbidden.Errorf("%s is private; add `public: {}` to %s to let it talk to peers", a.Name, a.Source.File)
	}
	return nil
}

// Card is what peers may know of the agent.
func (a *Agent) Card() *wire.Agent {
	return &wire.Agent{Name: a.Name, Description: a.Description, Tags: a.Tags}
}

func parseAgent(file string, content []byte, settings *Settings) (*Agent, error) {
	a := &Agent{Memory: true}
	source, err := Decode(file, content, a)
	if err != nil {
		return nil, err
	}
	a.Source = source
	a.Name = cmp.Or(a.Name, stem(file))
	if a.Outside != nil {
		a.Memory, err = false, a.Outside.settle(source)
	} else if a.Plugin == "" {
		a.Model = cmp.Or(a.Model, "default")
	}
	return a, cmp.Or(source.checkName("name", a.Name), err, a.check(settings), a.Review.settle(source, settings))
}

func stem(file string) string { return strings.TrimSuffix(path.Base(file), path.Ext(file)) }

func (a *Agent) check(settings *Settings) error {
	switch {
	case len(a.Source.lines) == 0:
		return a.Source.Errorf("", "the file is empty; an agent needs at least `system_prompt:` or `plugin:`")
	case a.Model != "" && a.Plugin != "":
		return a.Source.Errorf("plugin", "an agent has `model:` or `plugin:`, and this one has both")
	case a.Config != nil && a.Plugin == "":
		return a.Source.Errorf("config", "`config:` is for an agent with `plugin:`")
	case slices.ContainsFunc(a.Delegates, func(name string) bool { return strings.EqualFold(name, a.Name) }):
		return a.Source.Errorf("delegates", "an agent cannot be its own delegate")
	case a.Outside == nil && a.Source.lines["a2a"] != 0:
		return a.Source.Errorf("a2a", "`a2a:` needs the `url:` of an outside agent; to serve this one, write `public: {a2a: true}`")
	case a.Public == nil && a.Source.lines["public"] != 0:
		return a.Source.Errorf("public", "`public:` is empty; write `public: {}` to let peers see this agent, or remove the line")
	case a.Public != nil && a.Card().SizeVT() > wire.MaxAgentCard:
		return a.Source.Errorf("description", "a public agent's description and tags must fit in %s", Size(wire.MaxAgentCard))
	case a.Model != "" && len(settings.Models) > 0: // With no model at all, using the agent says how to add one.
		if _, err := settings.Model(a.Model); err != nil {
			return a.Source.Errorf("model", "%v", err)
		}
	}
	return nil
}
