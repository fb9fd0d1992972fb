package conversation

import (
	"context"
	"errors"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/peer"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// duty is what this hub owes a conversation. Doing it changes the state, and so the duty.
type duty struct {
	kind     dutyKind
	turn     int
	era      uint32
	byPerson bool // then no model may be called
}

type dutyKind int

const (
	wait dutyKind = iota
	consider
	speak
	conclude
)

func (r *record) duty() duty {
	switch now := r.now(); {
	case now.Phase == Invited && r.Side == responder:
		return duty{kind: consider}
	case r.maySpeak() && !r.Outside:
		return duty{kind: speak, turn: now.Turn, era: now.Era}
	case now.Phase == concluding && r.Side == initiator:
		return duty{kind: conclude, byPerson: r.TakenOver}
	}
	return duty{}
}

// maySpeak reports whether this side's agent can take a turn now.
func (r *record) maySpeak() bool {
	now := r.now()
	return now.Phase == Active && now.Status() == Active && now.speaker() == r.Side && !r.TakenOver && !slices.ContainsFunc(now.Files[r.other()], r.lacks)
}

// wake hands a conversation's driver its newest record, and starts one if it is busy and has none.
func (c *Conversations) wake(r *record) {
	c.mu.Lock()
	defer c.mu.Unlock()
	changed := c.drivers[r.ID]
	if changed == nil && r.busy() {
		changed = make(chan *record, 1)
		c.drivers[r.ID] = changed
		c.work.Go(func(ctx context.Context) { c.drive(ctx, r, changed) })
	} else if changed != nil {
		newest(changed, nil)
		changed <- r
	}
}

// newest gives the record that waits in changed, or else r.
func newest(changed chan *record, r *record) *record {
	select {
	case r = <-changed:
	default:
	}
	return r
}

// drive keeps its jobs in step with the record: the duty, and the delivery of this side's stream and attachments.
func (c *Conversations) drive(ctx context.Context, next *record, changed chan *record) {
	id := next.ID
	var (
		working, delivering, attaching job
		current                        duty
	)
	defer func() {
		working.halt()
		delivering.halt()
		attaching.halt()
	}()
	for ctx.Err() == nil {
		r := newest(changed, next)
		switch next = r; {
		case working.running() && r.duty() != current:
			working.halt()
			continue // What it had said by then is now in the record.
		case !working.running() && r.duty().kind != wait:
			current = r.duty()
			working.start(c, id, func(ctx context.Context) error { return c.perform(ctx, r) })
		case !working.running() && !r.busy() && c.retire(id, changed):
			return
		}
		if !delivering.running() && r.busy() {
			delivering.start(c, id, func(ctx context.Context) error { return c.deliver(ctx, r) })
		}
		if !attaching.running() && r.owesFiles() {
			attaching.start(c, id, func(ctx context.Context) error { return c.sendFiles(ctx, r) })
		}
		select {
		case next = <-changed:
		case <-attaching.done:
			attaching.halt()
		case <-working.done:
			working.halt()
		case <-delivering.done:
			delivering.halt()
		case <-ctx.Done():
		}
	}
}

// retire ends a driver, unless the record has changed since it last looked.
func (c *Conversations) retire(id string, changed chan *record) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(changed) == 0 {
		delete(c.drivers, id)
	}
	return len(changed) == 0
}

func (c *Conversations) perform(ctx context.Context, r *record) error {
	switch r.duty().kind {
	case consider:
		return c.consider(ctx, r)
	case speak:
		return c.speak(ctx, r)
	default:
		return c.conclude(ctx, r)
	}
}

// deliver publishes this side's stream.
func (c *Conversations) deliver(ctx context.Context, r *record) error {
	delivered := r.Delivered
	err := c.peers.Publish(ctx, r.Peer, streamOf(r.ID, r.Side), func(seq uint64) {
		if seq == delivered {
			return
		}
		// If this is lost, the peer says it again on the next connection.
		if _, err := c.change(r.ID, func(_ *store.Tx, r *record) error { r.Delivered = seq; return nil }); err == nil {
			delivered = seq
		}
	})
	return c.giveUp(r.ID, err, func(r *record) { r.Abandoned, r.Unpaired = r.Written, errors.Is(err, peer.ErrRemoved) })
}

// giveUp ends the conversation if publishing has failed for good, and then notes that in the record.
func (c *Conversations) giveUp(id string, err error, note func(*record)) error {
	if !peer.Ended(err) {
		return err
	}
	reason := err.Error()
	_, err = c.change(id, func(tx *store.Tx, r *record) error {
		err := r.breakOff(tx, reason)
		note(r)
		return err
	})
	return err
}
