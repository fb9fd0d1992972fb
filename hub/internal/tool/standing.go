package tool

import (
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const standingPrefix = "standing/" // agent/tool → Standing

// Standing is a person's approval of one tool for one agent, from now on.
type Standing struct {
	Agent  string    `json:"agent"`
	Tool   string    `json:"tool"`
	Since  time.Time `json:"since"`
	Digest string    `json:"digest" doc:"Of the tool's definition. If that changes, the person is asked again"`
}

func standingKey(agent, tool string) string {
	return standingPrefix + strings.ToLower(agent) + "/" + tool
}

// Standings lists the standing approvals.
func (g *Gate) Standings(who auth.Caller) ([]Standing, error) {
	if err := who.May(auth.Read); err != nil {
		return nil, err
	}
	return store.Read(g.store, func(s *store.Snapshot) ([]Standing, error) { return store.All[Standing](s, standingPrefix), nil })
}

// Revoke ends a standing approval.
func (g *Gate) Revoke(who auth.Caller, agent, tool string) (revoked Standing, err error) {
	if err := who.May(auth.Admin); err != nil {
		return revoked, err
	}
	err = g.store.Update(func(tx *store.Tx) error {
		if !tx.Get(standingKey(agent, tool), &revoked) {
			return refusal.NotFound.Errorf("%.80s has no standing approval of %.80s; see `hubbub approval standing`", agent, tool)
		}
		tx.Delete(standingKey(agent, tool))
		who.Audit(tx, "revoke tool", tool+" for "+agent)
		return nil
	})
	return revoked, err
}

// DropStandings ends all of an agent's standing approvals.
func DropStandings(tx *store.Tx, agent string) {
	for _, tool := range tx.Names(standingKey(agent, "")) {
		tx.Delete(standingKey(agent, tool))
	}
}
