package conversation

import (
	"time"

	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

const (
	kind         = "conversation"
	recordPrefix = kind + "/"            // id → record
	busyPrefix   = "conversation-busy/"  // the ids of those that need a driver
	usagePrefix  = "conversation-usage/" // peer's id → usage
	listStream   = "conversations"       // every id, in order
)

// streamOf names the stream that a side writes: the initiator the log, the responder its outbox.
func streamOf(id string, side wire.Side) string {
	if side == initiator {
		return recordPrefix + id + "/log"
	}
	return recordPrefix + id + "/outbox"
}

// record is what the store holds of a conversation, besides its streams. It
// changes in the same transactions as they do.
type record struct {
	ID               string    `json:",omitzero"`
	Peer             string    `json:",omitzero"` // the peer's id
	Side             wire.Side `json:",omitzero"`
	Hubs             [2]string `json:",omitzero"` // what this hub calls each side,
	OwnNames         [2]string `json:",omitzero"` // and what each calls itself
	Created, Updated time.Time `json:",omitzero"`

	Log state `json:",omitzero"`
	// Ahead is Log with the responder's events that the log does not have yet. Nil if there are none.
	Ahead *state `json:",omitzero"`

	// How far this side's stream goes, has been stored by the peer, and is known never to be.
	Written, Delivered, Abandoned uint64 `json:",omitzero"`
	Unpaired                      bool   `json:",omitzero"` // is why it was abandoned, so pairing again revives it
	Forked                        bool   `json:",omitzero"` // the peer holds another history of it
	// The entry of this side's last review, and of the last that came late.
	Reviewed, ReviewedLate uint64         `json:",omitzero"`
	Attached               bool           `json:",omitzero"` // the peer has all of this side's attachments
	Fetched                map[string]int `json:",omitzero"` // the bytes that have come of the peer's, by hash

	// What follows is never told to the peer.
	Why       string      `json:",omitzero"` // the reason for this side's hold
	Calls     bool        `json:",omitzero"` // the invitation or the hold needs a person, who has not asked for it
	TakenOver bool        `json:",omitzero"` // the person speaks for this side
	Outside   bool        `json:",omitzero"` // a Speaker takes the agent's turns
	Seen      wire.Digest `json:",omitzero"` // the outcome that the person was last shown
	Question  question    `json:",omitzero"`

	Size    int64  `json:",omitzero"` // bytes stored, roughly
	Counted usage  `json:",omitzero"` // its share of the peer's
	Told    string `json:",omitzero"` // the state that EndedStream has
	Listed  bool   `json:",omitzero"` // under busyPrefix
}

// now is the state on which this hub acts.
func (r *record) now() state {
	if r.Ahead != nil {
		return *r.Ahead
	}
	return r.Log
}

func (r *record) other() wire.Side { return 1 - r.Side }

// busy reports whether there is still something to do or to deliver.
func (r *record) busy() bool { return !Final(r.now().Phase) || r.undelivered() }

func (r *record) undelivered() bool { return max(r.Delivered, r.Abandoned) < r.Written }

// reviewing reports whether a review of the responder's still waits to be ordered.
func (r *record) reviewing() bool { return r.Side == responder && r.Log.Taken < r.Reviewed }

// grow counts an entry against the peer's cap.
func (r *record) grow(body []byte) {
	const overhead = 128
	r.Size += int64(overhead + len(body))
}

// write adds an event of this side's.
func (r *record) write(tx *store.Tx, e *wire.Event) error {
	e.Side, e.Time, e.Era = r.Side, time.Now().UnixMilli(), r.now().Era
	body, err := e.MarshalVT()
	if err != nil {
		return err
	}
	next, _, err := r.now().apply(e, body)
	if err != nil {
		return refusal.Invalid.Errorf("%v", err)
	}
	r.Written, r.Updated = tx.Append(streamOf(r.ID, r.Side), body).Seq, time.Now().UTC()
	switch r.grow(body); {
	case r.Side == initiator:
		r.Log = next
	case e.GetReview() != nil: // It may yet cross with the initiator's, and approved is never taken back.
		r.Reviewed = r.Written
	default:
		r.Ahead = &next
	}
	return nil
}

// hold pauses this side, if the conversation is still going. calls says that the person must be told.
func (r *record) hold(tx *store.Tx, why string, calls bool) error {
	if r.now().Phase != Active {
		return nil
	}
	if r.Why, r.Calls = why, calls; r.now().Holds[r.Side] {
		return nil
	}
	return r.write(tx, &wire.Event{Action: &wire.Event_Hold{Hold: true}})
}

func (r *record) lift(tx *store.Tx) error {
	r.Why, r.Calls = "", false
	return r.write(tx, &wire.Event{Action: &wire.Event_Hold{Hold: false}})
}

// terminate ends the conversation, unless it has ended.
func (r *record) terminate(tx *store.Tx, reason string) error {
	if Final(r.now().Phase) {
		return nil
	}
	return r.write(tx, &wire.Event{Action: &wire.Event_Terminate{Terminate: &wire.Stop{Reason: reason}}})
}
