// Package task keeps what callers from outside ask of public agents over A2A. Each turn is the
// restricted run that a peer gets, and a task is seen only by the token that began it.
package task

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const (
	recordPrefix  = "task/"         // id → record; also its stream of Entries
	workingPrefix = "task-working/" // the ids of those with a turn under way
	shelfPrefix   = "task-shelf/"   // shelf/place, for each task on it
	countPrefix   = "task-count/"   // shelf → how many are on it
	messagePrefix = "task-message/" // desk/hash → the id of the task that it began
	contextPrefix = "task-context/" // desk/hash → the ids of its tasks
	usagePrefix   = "task-usage/"   // owner → usage
	listStream    = "tasks"         // every id, in order
)

// The states of a Task.
const (
	Working = "working"
	// Asking says that the agent waits for its person.
	Asking    = "asking"
	Completed = "completed"
	Failed    = "failed"
	Cancelled = "cancelled"
)

// Final reports whether a task in that state has ended.
func Final(state string) bool { return state != Working && state != Asking }

// Task is one, as its caller may see it.
type Task struct {
	ID, Context, State string
	// Why is for the caller, and so says nothing of what the agent has written.
	Why     string `json:",omitempty"`
	Updated time.Time
	// Turns counts those that have begun.
	Turns   int
	Entries []Entry `json:"-"`
}

// Entry is a change of a task's state, with what was said in it.
type Entry struct {
	Task
	// Origin is the peer for the caller's message, self for the agent's, and the person for their note, which the caller never sees.
	Origin    string          `json:",omitempty"`
	MessageID string          `json:",omitempty"`
	Text      string          `json:",omitempty"`
	Data      json.RawMessage `json:",omitempty"`
	Run       string          `json:",omitempty"`
}

// record is a Task as it is kept.
type record struct {
	Task
	desk
	// Message is the hash of the one that began it.
	Message  string `json:",omitempty"`
	Bytes    int64
	Question string `json:",omitempty"`
	// Held says that the question is about a reply that the guard has stopped. Only a person ends that,
	// and its token can ask nothing meanwhile, since a stop may confirm a guess.
	Held bool `json:",omitempty"`
}

// desk is where one token meets one agent.
type desk struct {
	// Owner is the token's id, since its name can be given again. Caller is that name.
	Owner, Caller, Agent string
}

func (d desk) key() string { return d.Owner + "/" + strings.ToLower(d.Agent) + "/" }

func (d desk) contextKey(id string) string {
	return fmt.Sprintf("%s%s%.16x", contextPrefix, d.key(), sha256.Sum256([]byte(id)))
}

func (r *record) stream() string     { return recordPrefix + r.ID }
func (r *record) messageKey() string { return messagePrefix + r.key() + r.Message }

// usage is what a token has open, and stored.
type usage struct {
	Open, Held int
	Bytes      int64
}

// Tasks are a hub's.
type Tasks struct {
	store  *store.Store
	agents *agent.Runner
	log    *slog.Logger

	work  *background.Group
	turns sync.Map // id → *context.CancelFunc
}

// New begins nothing.
func New(agents *agent.Runner, inbox *approval.Inbox) *Tasks {
	t := &Tasks{store: agents.Store, agents: agents, log: agents.Log, work: background.NewGroup(context.Background())}
	inbox.Own(t.decide, approval.Task)
	agents.Tokens.OnRevoke(t.abandon)
	return t
}

// Close stops the turns under way. The API has stopped before it.
func (t *Tasks) Close() { t.work.Stop() }

// Served gives an agent that the caller may ask. It tells nobody whether one that is not served exists.
func (t *Tasks) Served(who auth.Caller, name string) (*config.Agent, error) {
	served, err := t.agents.Config.Now().Agent(name)
	allowed := who.Scope == auth.Admin || slices.ContainsFunc(who.A2A, func(one string) bool { return strings.EqualFold(one, name) })
	if !allowed {
		return nil, refusal.Forbidden.Errorf("this token is not for asking %.80q over A2A", name)
	} else if err != nil || served.Public == nil || !served.Public.A2A {
		return nil, refusal.NotFound.Errorf("no agent %.80q is served over A2A; its file needs `public: {a2a: true}`", name)
	}
	return served, nil
}

func (t *Tasks) deskOf(who auth.Caller, name string) (desk, error) {
	served, err := t.Served(who, name)
	if err != nil {
		return desk{}, err
	}
	token := t.agents.Tokens.Current(who)
	if token.Name == "" {
		return desk{}, refusal.Forbidden.Errorf("this token has been revoked")
	}
	return desk{cmp.Or(token.ID, token.Name), who.Name, served.Name}, nil
}

// find treats another's task as one that does not exist.
func (d desk) find(s *store.Snapshot, id string) (*record, error) {
	r := new(record)
	if len(id) > 64 || !s.Get(recordPrefix+id, r) || r.key() != d.key() {
		return nil, refusal.NotFound.Errorf("there is no task %.80q", id)
	}
	return r, nil
}

// move puts a task in a state, and journals that with what was said.
func (r *record) move(tx *store.Tx, state string, said Entry) {
	var used usage
	if tx.Get(usagePrefix+r.Owner, &used); r.State == "" {
		used.Open++
	} else if r.unshelve(tx); Final(state) {
		used.Open--
	}
	if r.Question != "" {
		approval.Withdraw(tx, r.Question)
	}
	if r.Held && state == Asking {
		used.Held++
	} else if r.Held {
		r.Held, used.Held = false, used.Held-1
	}
	if r.State, r.Why, r.Question, r.Updated = state, said.Why, "", time.Now().UTC(); state == Working {
		r.Turns++
		tx.Put(workingPrefix+r.ID, true)
	} else {
		tx.Delete(workingPrefix + r.ID)
	}
	r.shelve(tx)
	said.Task = r.Task
	body := store.JSON(said)
	tx.Append(r.stream(), body)
	r.Bytes, used.Bytes = r.Bytes+int64(len(body)), used.Bytes+int64(len(body))
	tx.Put(usagePrefix+r.Owner, used)
	tx.Put(recordPrefix+r.ID, r)
}
