package conversation

import (
	"bytes"
	"cmp"
	"errors"
	"regexp"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/peer"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

var validID = regexp.MustCompile(`^[0-9a-f]{16}$`)

// admit is the peer.Owner. A peer may start a new log, and may write its own
// side of its own conversations. Of any other, it does not learn that it exists.
func (c *Conversations) admit(peerID, stream string) (peer.Terms, error) {
	id, _, _ := strings.Cut(strings.TrimPrefix(stream, recordPrefix), "/")
	theirs := func(r *record) bool {
		_, attachment := r.expects(stream)
		return r.Peer == peerID && (attachment || stream == streamOf(id, r.other()))
	}
	r, err := c.load(id)
	switch {
	case errors.Is(err, errUnknown) && validID.MatchString(id) && stream == streamOf(id, initiator):
		err = nil
	case err != nil:
	case !theirs(r):
		err = errUnknown
	case r.Unpaired: // The peer is back, and has not heard how it ended.
		_, err = c.change(id, func(_ *store.Tx, r *record) error { r.Abandoned, r.Unpaired = 0, false; return nil })
	}
	if err != nil {
		return peer.Terms{}, err
	}
	from, err := c.peers.Identify(peerID)
	return peer.Terms{
		MaxDraft: 2 * int(c.config.Now().Limits.Message),
		Take: func(tx *store.Tx, entry *store.Entry) error {
			var r *record
			if !tx.Get(recordPrefix+id, &r) {
				r = c.begin(tx, id, from, responder)
			}
			if !theirs(r) {
				return errUnknown
			}
			if err := cmp.Or(r.take(tx, stream, entry), c.charge(tx, r)); err != nil {
				return err
			}
			c.save(tx, r)
			return nil
		},
		Broken: func(reason string) {
			c.log.Warn("refused a peer's part of a conversation", "conversation", id, "peer", from.Name, "reason", reason)
			// If this fails, the peer has been refused all the same, and ends it.
			_, _ = c.change(id, func(tx *store.Tx, r *record) error {
				if !theirs(r) {
					return errUnknown
				}
				return r.breakOff(tx, reason)
			})
		},
	}, err
}

// take applies an entry of one of the other side's streams.
func (r *record) take(tx *store.Tx, stream string, entry *store.Entry) error {
	if attachment, ok := r.expects(stream); ok {
		return r.takeChunk(tx, attachment, entry.Body)
	}
	next, phase := r.Log, r.now().Phase
	at, err := next.advance(entry.Body)
	if at.Event != nil {
		err = cmp.Or(r.checkAuthor(tx, at.Event, entry.Body), err)
	}
	if err != nil && at.Event != nil && predatesRestore(&tx.Snapshot, at.Event) { // It rests on something that this hub has lost.
		return peer.ErrForked
	} else if err != nil {
		return refusal.Invalid.Errorf("entry %d from %s is not allowed: %v", entry.Seq, r.OwnNames[r.other()], err)
	}
	if r.Side == initiator { // Byte for byte, so that the responder can check it.
		r.Written = tx.Append(streamOf(r.ID, initiator), entry.Body).Seq
	} else if at.Side == responder && at.GetReview() != nil && at.late {
		r.ReviewedLate = at.entry
	}
	r.grow(entry.Body)
	r.Log, r.Ahead, r.Updated = next, nil, time.Now().UTC()
	r.replayOutbox(&tx.Snapshot, r.Log, func(s step) { r.Ahead = &s.after })
	if r.now().Phase != phase && predatesRestore(&tx.Snapshot, at.Event) {
		return r.relive(tx)
	}
	return nil
}

// checkAuthor keeps each hub from speaking in the other's name.
func (r *record) checkAuthor(tx *store.Tx, e *wire.Event, body []byte) error {
	if e.Side != r.Side {
		return nil
	}
	if r.Side == responder {
		if ours := tx.Entry(streamOf(r.ID, responder), r.Log.Taken+1); ours != nil && bytes.Equal(ours.Body, body) {
			return nil
		}
	}
	return errors.New("it stands in the other hub's name, and that hub did not write it")
}
