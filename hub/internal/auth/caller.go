// Package auth says who is calling and what they may do. It owns tokens,
// sessions, stored secrets and the audit stream.
package auth

import (
	"slices"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// Scope is a level of access. Each includes those before it.
type Scope int

// The scopes.
const (
	Limited Scope = iota // only what its Reach lists
	Read                 // look at anything
	Admin                // change anything
)

// Caller is whoever asks for an operation. The zero Caller may do nothing.
type Caller struct {
	Name  string
	Scope Scope
	Reach `json:"-"`
	hash  string // of its token, if it came with one
}

// Reach is what a limited token may do.
type Reach struct {
	Space     string   `json:"space,omitempty" doc:"The one space that it can read"`
	Projects  []string `json:"projects,omitempty" doc:"Those of the space that it can write. With *, all, and it can register more"`
	Agent     string   `json:"agent,omitempty" doc:"The public agent whose turns it takes in conversations"`
	Tools     []string `json:"tools,omitempty" doc:"The plugins' tools that it can call over MCP, by name or glob"`
	Workflows []string `json:"workflows,omitempty" doc:"Those whose webhooks it can call"`
	A2A       []string `json:"a2a,omitempty" doc:"The served agents that it can ask over A2A"`
	Metrics   bool     `json:"metrics,omitempty" doc:"It can read the metrics"`
}

// EveryProject stands in a Reach for all of a space's projects.
const EveryProject = "*"

// Sees reports whether the caller may read a space.
func (c Caller) Sees(space string) bool { return c.Scope >= Read || space != "" && space == c.Space }

// Writes reports whether the caller may change a project of a space.
func (c Caller) Writes(space, project string) bool {
	return c.Scope == Admin || c.Sees(space) && (slices.Contains(c.Projects, project) || slices.Contains(c.Projects, EveryProject))
}

// Measuring gives the caller for whom the metrics are read. What a token for those reads so is only counted.
func (c Caller) Measuring() Caller {
	if c.Metrics {
		c.Scope = Read
	}
	return c
}

// Owner is the person who holds the admin token, or the home folder itself.
var Owner = Caller{Name: "admin", Scope: Admin}

// May refuses a caller who lacks the scope. Every operation starts with it.
func (c Caller) May(scope Scope) error {
	if c.Scope < scope {
		return refusal.Forbidden.Errorf("this token's scope does not allow that")
	}
	return nil
}
