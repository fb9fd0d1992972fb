package document

import (
	"cmp"
	"context"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/peer"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

// sentPrefix keeps, by peer's id and doc_id, what any share has sent. Only of those does a peer hear that they were deleted.
const sentPrefix = "share-sent/"

// courier is the goroutine that sends what this hub owes one share.
type courier struct {
	stop context.CancelFunc
	done chan struct{}
}

// Continue takes up the shares.
func (d *Documents) Continue() error {
	ids, err := d.store.Names(sharePrefix)
	for _, id := range ids {
		d.dispatch(id)
	}
	return err
}

// dispatch replaces a share's courier, so that whatever the last was sending stops at once.
func (d *Documents) dispatch(id string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	ctx, stop := context.WithCancel(d.sending.Context())
	before, c := d.couriers[id], &courier{stop, make(chan struct{})}
	if d.couriers[id] = c; before != nil {
		before.stop()
	}
	d.sending.Go(func(context.Context) {
		defer close(c.done)
		defer stop()
		if before != nil {
			<-before.done
		}
		background.Persist(ctx, d.log.With("share", id), "a share cannot go on yet", func() error { return d.carry(ctx, id) })
	})
}

// carry returns when there is nothing more to send. If the peer will never take it, the share ends.
func (d *Documents) carry(ctx context.Context, id string) error {
	var sh share
	_, err := d.store.Get(sharePrefix+id, &sh)
	if err == nil && !sh.Outgoing && sh.State == Active { // Nothing else would tell it that the owner has forgotten the share.
		err = d.peers.Resend(ctx, sh.PeerID, sh.stream(false))
	} else if err == nil {
		err = d.deliver(ctx, &sh)
	}
	if err == nil && sh.Outgoing && sh.State == Active {
		err = d.feed(ctx, &sh)
	}
	if !peer.Ended(err) {
		return err
	}
	return d.edit(&sh, func(tx *store.Tx) {
		sh.tellFork(tx, err.Error())
		if sh.Delivered = tx.Head(sh.stream(sh.Outgoing)).Seq; sh.State != Ended {
			sh.State, sh.Note = Ended, err.Error()
		}
	})
}

// edit changes a share as it is now stored.
func (d *Documents) edit(sh *share, change func(*store.Tx)) error {
	return d.store.Update(func(tx *store.Tx) error {
		*sh = share{Share: Share{ID: sh.ID}} // Decoding leaves a field that the record omits as it was.
		tx.Get(sharePrefix+sh.ID, sh)
		change(tx)
		tx.Put(sharePrefix+sh.ID, sh)
		return nil
	})
}

// deliver sends what the peer lacks of this side's stream.
func (d *Documents) deliver(ctx context.Context, sh *share) error {
	stream := sh.stream(sh.Outgoing)
	head, err := d.store.Head(stream)
	if err != nil || head.Seq == sh.Delivered {
		return err
	} else if err := d.peers.Send(ctx, sh.PeerID, stream, stream); err != nil {
		return err
	}
	return d.edit(sh, func(*store.Tx) { sh.Delivered = head.Seq })
}

// feed follows the project's changes. A version enters the log only once the peer has its body, so
// nothing queues up for a peer that is away, and nothing is left to flow when the share ends.
func (d *Documents) feed(ctx context.Context, sh *share) error {
	if err := d.retry(ctx, sh); err != nil {
		return err
	}
	for update, err := range d.store.Updates(ctx, changesPrefix+sh.Project, sh.Cursor) {
		for _, entry := range update.Entries {
			var change Change
			if err == nil && json.Unmarshal(entry.Body, &change) == nil {
				err = d.forward(ctx, sh, entry.Seq, change)
			}
		}
		if err == nil {
			err = d.deliver(ctx, sh)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// retry tries again what was left out, if a person has asked for that.
func (d *Documents) retry(ctx context.Context, sh *share) error {
	renewed := sh.Renewed
	if renewed == sh.Retried {
		return nil
	}
	for _, unsent := range sh.LeftOut {
		if err := d.forward(ctx, sh, 0, Change{Status: Published, DocID: ID(sh.Project + "/" + unsent.Document), Version: unsent.Version}); err != nil {
			return err
		}
	}
	return cmp.Or(d.edit(sh, func(*store.Tx) { sh.Retried = renewed }), d.deliver(ctx, sh))
}

// forward sends one change. History may hold what was taken out for a reason, so it skips a version that has
// been deleted since. Of the changes from before the acceptance it sends only what is still current.
func (d *Documents) forward(ctx context.Context, sh *share, seq uint64, change Change) error {
	var v, current version
	var skipped, sent bool
	var why string
	var guarded error
	sentKey, name := sentPrefix+sh.PeerID+"/"+string(change.DocID), change.DocID.Name()
	err := d.store.View(func(s *store.Snapshot) error {
		if change.Status == Published {
			v, _ = versionOf(s, change.DocID, change.Version)
			skipped = v.withdrawn(s)
		}
		_, current, _ = latest(s, change.DocID)
		if skipped = skipped || seq <= sh.Before && current.Number != v.Number; !skipped && change.Status == Published {
			why, guarded = d.objection(s, sh, v)
		}
		s.Get(sentKey, &sent)
		return nil
	})
	if err != nil || skipped {
		return err
	} else if guarded != nil {
		d.log.Warn("the guard has kept a document out of a share", "project", sh.Name, "document", name, "peer", sh.Peer, "reason", guarded)
	}
	event := &wire.ShareEvent{Action: &wire.ShareEvent_Deleted{Deleted: name}}
	if change.Status == Published && why == "" {
		hash, _ := hex.DecodeString(v.SHA256)
		event.Action = &wire.ShareEvent_Version{Version: &wire.SharedVersion{
			Document: name, Number: uint32(v.Number), Size: uint32(v.Size), Sha256: hash, Time: v.Pushed.UnixMilli(),
		}}
		if whole, err := d.sendBody(ctx, sh, v); !whole {
			return err
		}
	}
	return d.edit(sh, func(tx *store.Tx) {
		if sh.Cursor = max(sh.Cursor, seq); sh.State != Active {
			return
		}
		sh.LeftOut = slices.DeleteFunc(sh.LeftOut, func(unsent Unsent) bool { return unsent.Document == name })
		if why != "" {
			sh.LeftOut = append(sh.LeftOut, Unsent{name, v.Number, why})
		} else if sent || change.Status == Published {
			sh.tell(tx, event)
			tx.Put(sentKey, true)
		}
	})
}
