// Package lounge is the room where a hub's agents talk among themselves, and a person can join in.
// It owns the room's record and stream, and starts runs that change nothing.
package lounge

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

const (
	// Stream holds the Messages.
	Stream = "lounge"
	// Origin is that of its runs.
	Origin  = "the lounge"
	roomKey = "lounge" // → room
	// MaxText is the most bytes that a person's message has, and the most characters that are kept of an agent's.
	MaxText = 8000
)

// The types of a Message.
const (
	// Session opens one, and its text is the topic.
	Session = "session"
	Person  = "person"
	// Turn is an agent's that a person has asked for, and Automatic one that nobody has.
	Turn      = "turn"
	Automatic = "automatic"
	// Failure says why an agent did not speak.
	Failure = "failure"
)

// Message is an entry of the Stream.
type Message struct {
	Seq      uint64    `json:"seq"`
	Time     time.Time `json:"time"`
	Type     string    `json:"type" enum:"session,person,turn,automatic,failure"`
	From     string    `json:"from" doc:"An agent, or the name of a person's token"`
	Text     string    `json:"text"`
	Agents   []string  `json:"agents,omitempty" doc:"A session's two"`
	Run      string    `json:"run_id,omitempty"`
	Memories []string  `json:"memories,omitempty" doc:"The notes that it may repeat. Once one is deleted, no agent is given it"`
	Tainted  bool      `json:"has_read_peer,omitempty"`
}

// Lounge is a hub's one room.
type Lounge struct {
	store  *store.Store
	config *config.Live
	agents *agent.Runner
	timers *schedule.Timers

	changed background.Signal
	mu      sync.Mutex
	hush    context.CancelFunc // stops the turn that is under way
}

// New claims the lounge's timer. Nobody speaks until Start.
func New(agents *agent.Runner, timers *schedule.Timers) *Lounge {
	l := &Lounge{store: agents.Store, config: agents.Config, agents: agents, timers: timers, changed: background.NewSignal(), hush: func() {}}
	timers.Own(checkTimer, l.check)
	return l
}

// State says how the lounge stands.
type State struct {
	Enabled     bool      `json:"enabled" doc:"Agents answer the last message with nobody asking"`
	Speakers    []string  `json:"speakers" doc:"The agent that is speaking, and those that will"`
	Automatic   int       `json:"automatic" doc:"How many of the last messages were. At 3 the agents rest"`
	NextCheck   time.Time `json:"next_check,omitzero"`
	Tokens      int       `json:"tokens" doc:"Used today"`
	DailyTokens int       `json:"daily_tokens"`
	Messages    uint64    `json:"messages" doc:"The seq of the last"`
}

func (l *Lounge) account() agent.Account {
	return agent.Account{ID: "lounge", Name: "the agents in the lounge", Daily: l.config.Now().Lounge.DailyTokens, Setting: "lounge.daily_tokens"}
}

// State gives the lounge's.
func (l *Lounge) State(who auth.Caller) (State, error) {
	settings := l.config.Recent().Lounge
	return store.Read(l.store, func(s *store.Snapshot) (State, error) {
		r := roomOf(s)
		timer, _ := schedule.Find(s, checkTimer)
		return State{
			settings.Enabled, append([]string{}, r.Speakers...), r.Automatic, timer.At,
			l.agents.Spent(s, l.account()), settings.DailyTokens, s.Head(Stream).Seq,
		}, who.May(auth.Read)
	})
}

// Messages gives a page of them, newest first.
func (l *Lounge) Messages(who auth.Caller, page store.Page) (messages []Message, next uint64, err error) {
	if err := who.May(auth.Read); err != nil {
		return nil, 0, err
	}
	return store.ReadNewest[Message](l.store, Stream, page)
}

// Follow yields, in batches, the messages after one, for as long as ctx lasts.
func (l *Lounge) Follow(ctx context.Context, who auth.Caller, after uint64) (iter.Seq2[[]Message, error], error) {
	return func(yield func([]Message, error) bool) {
		for update, err := range l.store.Updates(ctx, Stream, after) {
			messages := make([]Message, len(update.Entries))
			for i, entry := range update.Entries {
				err = cmp.Or(err, json.Unmarshal(entry.Body, &messages[i]))
			}
			if !yield(messages, err) || err != nil {
				return
			}
		}
	}, who.May(auth.Read)
}

func checkText(text string) error {
	if len(text) > MaxText {
		return refusal.TooLarge.Errorf("a message in the lounge has at most %d bytes", MaxText)
	}
	return nil
}

// Words is what a person says.
type Words struct {
	Text string `json:"text" doc:"If it starts with @AGENT, that agent answers at once"`
}

// Say adds a person's message.
func (l *Lounge) Say(who auth.Caller, words Words) (Message, error) {
	text := strings.TrimSpace(words.Text)
	if err := cmp.Or(who.May(auth.Admin), checkText(text)); err != nil {
		return Message{}, err
	} else if text == "" {
		return Message{}, refusal.Invalid.Errorf("the message is empty")
	}
	var called []string
	if rest, addressed := strings.CutPrefix(text, "@"); addressed {
		a, err := addressee(l.config.Recent(), rest)
		if err != nil {
			return Message{}, err
		}
		called = []string{a.Name}
	}
	return store.Write(l.store, func(tx *store.Tx) (Message, error) {
		return l.post(tx, Message{Type: Person, From: who.Name, Text: text, Agents: called}), nil
	})
}

// addressee finds the agent with whose name a text starts. In Chinese no space need follow that.
func addressee(files *config.Config, text string) (*config.Agent, error) {
	word := []rune(fmt.Sprintf("%.*s", wire.MaxName, text))
	for len(word) > 1 && !wire.ValidName(string(word)) {
		word = word[:len(word)-1]
	}
	a, err := files.Agent(string(word))
	for end := len(word) - 1; end > 0 && a == nil; end-- {
		if next := word[end]; next == '.' || next > unicode.MaxLatin1 {
			a, _ = files.Agent(string(word[:end]))
		}
	}
	if a == nil {
		return nil, err
	}
	return a, nil
}

// Opening asks for a session.
type Opening struct {
	Topic string `json:"topic,omitempty"`
	With  string `json:"with,omitempty" doc:"The host's partner. By default any other agent"`
}

// Open starts a session: the host and another agent take four turns.
func (l *Lounge) Open(who auth.Caller, opening Opening) (Message, error) {
	files := l.config.Recent()
	host, err := files.Agent(files.Lounge.Host)
	if err != nil {
		err = refusal.Conflict.Errorf("a session needs its host (lounge.host): %v", err)
	}
	if err = cmp.Or(who.May(auth.Admin), checkText(opening.Topic), err); err != nil {
		return Message{}, err
	}
	guest := anyBut(files, host.Name)
	if opening.With != "" {
		if guest, err = files.Agent(opening.With); err != nil {
			return Message{}, err
		}
	}
	if guest == nil || guest == host {
		return Message{}, refusal.Conflict.Errorf("a session needs an agent other than %s; make one with `hubbub agent new NAME`", host.Name)
	}
	return store.Write(l.store, func(tx *store.Tx) (Message, error) {
		if speakers := roomOf(&tx.Snapshot).Speakers; len(speakers) > 0 {
			return Message{}, refusal.Conflict.Errorf("%s is speaking; wait, or `hubbub lounge stop`", speakers[0])
		}
		opened := Message{Type: Session, From: who.Name, Text: strings.TrimSpace(opening.Topic), Agents: []string{host.Name, guest.Name}}
		return l.post(tx, opened), l.agents.Afford(&tx.Snapshot, l.account())
	})
}

// anyBut picks an agent, if there is another. Those with a model come first, as a plugin is made for one job.
func anyBut(files *config.Config, name string) *config.Agent {
	others := slices.DeleteFunc(slices.Clone(files.Agents), func(a *config.Agent) bool { return strings.EqualFold(a.Name, name) || a.Outside != nil })
	if talkers := slices.DeleteFunc(slices.Clone(others), func(a *config.Agent) bool { return a.Plugin != "" }); len(talkers) > 0 {
		others = talkers
	}
	if len(others) == 0 {
		return nil
	}
	return others[rand.N(len(others))]
}

// Stop ends the turn that is under way and those that would follow, until a person speaks or starts a session.
func (l *Lounge) Stop(who auth.Caller) (State, error) {
	if err := who.May(auth.Admin); err != nil {
		return State{}, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.hush()
	if err := l.store.Update(func(tx *store.Tx) error { l.save(tx, roomOf(&tx.Snapshot).hushed()); return nil }); err != nil {
		return State{}, err
	}
	return l.State(who)
}
