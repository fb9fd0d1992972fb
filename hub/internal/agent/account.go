package agent

import (
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const spentPrefix = "tokens/" // account's id → spent

// Origin is what starts a run.
type Origin struct {
	// What names it in the journal.
	What    string
	Account Account
}

// Account caps the model tokens that some runs use in a day. Calls that
// are under way when it runs out still finish. The zero Account has no cap.
type Account struct {
	// Name is that of its runs, as in "conversations with bob".
	ID, Name string
	// Daily is the cap, and Setting says where that is set.
	Daily   int
	Setting string
}

// PeerAccount is one for runs that an outsider can cause.
func (r *Runner) PeerAccount(id, name string) Account {
	return Account{id, name, r.Config.Now().Limits.PeerTokens, "limits.peer_tokens"}
}

// WorkflowAccount is that of a workflow's executions that have outside text.
func (r *Runner) WorkflowAccount(workflow string) Account {
	return r.PeerAccount("workflow/"+strings.ToLower(workflow), "executions of "+workflow+" with outside text")
}

type spent struct {
	Day    string // in UTC
	Tokens int
}

// Spent gives the tokens that an account has used today.
func (r *Runner) Spent(s *store.Snapshot, a Account) int {
	var last spent
	if s.Get(spentPrefix+a.ID, &last); last.Day != r.today() {
		return 0
	}
	return last.Tokens
}

func (r *Runner) today() string { return r.Clock.Now().UTC().Format(time.DateOnly) }

// Afford fails if an account has nothing left today.
func (r *Runner) Afford(s *store.Snapshot, a Account) error {
	if r.Spent(s, a) >= a.Daily {
		return refusal.Conflict.Errorf("%s have used their %d tokens for today (%s); a new day starts at midnight UTC", a.Name, a.Daily, a.Setting)
	}
	return nil
}

func (r *run) afford() error {
	if r.account.ID == "" {
		return nil
	}
	return r.runner.Store.View(func(s *store.Snapshot) error { return r.runner.Afford(s, r.account) })
}

func (r *run) spend(tx *store.Tx, tokens int) {
	if r.account.ID != "" {
		tx.Put(spentPrefix+r.account.ID, spent{r.runner.today(), r.runner.Spent(&tx.Snapshot, r.account) + max(tokens, 0)})
	}
}
