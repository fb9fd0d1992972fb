// Package conversation holds supervised exchanges between an agent here and one
// on a peer. It owns their streams, and reaches peers only through the mirror.
package conversation

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"log/slog"
	"slices"
	"sync"
	"time"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/peer"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

// Conversations is all of a hub's conversations.
type Conversations struct {
	store  *store.Store
	config *config.Live
	peers  *peer.Network
	agents *agent.Runner
	log    *slog.Logger
	work   *background.Group

	starting sync.Mutex // held while a Speaker starts one

	mu      sync.Mutex
	drivers map[string]chan *record // by id
}

// New claims the conversations' streams on the network, and their questions in the inbox. Nothing runs until Continue.
func New(s *store.Store, live *config.Live, peers *peer.Network, agents *agent.Runner, inbox *approval.Inbox, log *slog.Logger) *Conversations {
	c := &Conversations{store: s, config: live, peers: peers, agents: agents, log: log, work: background.NewGroup(context.Background()), drivers: map[string]chan *record{}}
	peers.Own(kind, c.admit)
	inbox.Own(c.decide, approval.Invitation, approval.Handoff, approval.Outcome)
	inbox.Own(c.decideHeldBack, approval.HeldBack)
	agents.Tokens.OnRevoke(c.strand)
	return c
}

// Continue takes up the conversations that were unfinished when the hub last stopped.
func (c *Conversations) Continue() error {
	ids, err := c.store.Names(busyPrefix)
	for chunk := range slices.Chunk(ids, 100) {
		// In a transaction, so that no driver is handed a record that is older than the one it has.
		err = cmp.Or(err, c.store.Update(func(tx *store.Tx) error {
			for _, id := range chunk {
				var r *record
				if tx.Get(recordPrefix+id, &r) {
					tx.Then(func() { c.wake(r) })
				}
			}
			return nil
		}))
	}
	return err
}

// Close interrupts the turns in flight, and waits for them.
func (c *Conversations) Close() { c.work.Stop() }

func (c *Conversations) load(id string) (r *record, err error) {
	found, err := c.store.Get(recordPrefix+id, &r)
	if err == nil && !found {
		err = errUnknown
	}
	return r, err
}

var errUnknown = refusal.NotFound.Errorf("there is no such conversation")

// change edits a conversation in one transaction, and gives its record as it then stands.
func (c *Conversations) change(id string, edit func(*store.Tx, *record) error) (r *record, err error) {
	err = c.store.Update(func(tx *store.Tx) error {
		if !tx.Get(recordPrefix+id, &r) {
			return errUnknown
		}
		if err := edit(tx, r); err != nil {
			return err
		}
		c.save(tx, r)
		return nil
	})
	return r, err
}

// begin makes the record of a new conversation.
func (c *Conversations) begin(tx *store.Tx, id string, with peer.Peer, side wire.Side) *record {
	r, name := &record{ID: id, Peer: with.ID, Side: side, Created: time.Now().UTC()}, c.config.Now().Name
	var keys [2]ed25519.PublicKey
	r.Hubs[side], r.OwnNames[side], keys[side] = name, name, c.peers.Identity()
	r.Hubs[r.other()], r.OwnNames[r.other()], keys[r.other()] = with.Name, with.OwnName, with.Identity
	r.Log = origin(id, keys)
	tx.Append(listStream, []byte(id))
	return r
}

// EndedStream holds an Ending for each conversation that has ended.
const EndedStream = "conversations-ended"

// Ending is an entry of EndedStream.
type Ending struct{ ID, State string }

// save stores a record, and hands it to its driver. Nobody changes it after that.
func (c *Conversations) save(tx *store.Tx, r *record) {
	r.save(tx)
	tx.Then(func() { c.wake(r) })
}

// save stores the record with what is derived from it.
func (r *record) save(tx *store.Tx) {
	r.count(tx)
	r.ask(tx)
	if phase := r.now().Phase; Final(phase) && r.Told != phase { // A responder's terminate may yet prove late.
		r.Told = phase
		tx.AppendJSON(EndedStream, Ending{r.ID, phase})
	}
	if r.busy() != r.Listed {
		if r.Listed = !r.Listed; r.Listed {
			tx.Put(busyPrefix+r.ID, true)
		} else {
			tx.Delete(busyPrefix + r.ID)
		}
	}
	tx.Put(recordPrefix+r.ID, r)
}

// Open counts those that have not ended.
func Open(s *store.Snapshot) int { return len(s.Names(busyPrefix)) }
