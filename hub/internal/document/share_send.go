package document

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/config"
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
	if d.ctx.Err() != nil {
		return
	}
	ctx, stop := context.WithCancel(d.ctx)
	before, c := d.couriers[id], &courier{stop, make(chan struct{})}
	if d.couriers[id] = c; before != nil {
		before.stop()
	}
	d.running.Go(func() {
		defer close(c.done)
		defer stop()
		if before != nil {
			<-before.done
		}
		for err := d.carry(ctx, id); err != nil && ctx.Err() == nil; err = d.carry(ctx, id) {
			d.log.Error("a share cannot go on yet", "share", id, "error", err)
			select {
			case <-time.After(10 * time.Second):
			case <-ctx.Done():
			}
		}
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
	if _, refused := errors.AsType[*peer.RefusedError](err); !refused && !errors.Is(err, peer.ErrRemoved) {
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
		tx.Get(sharePrefix+sh.ID, sh)
		change(tx)
		tx.Put(sharePrefix+sh.ID, sh)
		return nil
	})
}

// deliver sends what the peer lacks of this side's stream.
func (d *Documents) deliver(ctx context.Context, sh *share) error {
	stream := sh.stream(sh.Outgoing)
	head, err := store.Read(d.store, func(s *store.Snapshot) (uint64, error) { return s.Head(stream).Seq, nil })
	if err != nil || head == sh.Delivered {
		return err
	} else if err := d.peers.Send(ctx, sh.PeerID, stream, stream); err != nil {
		return err
	}
	return d.edit(sh, func(*store.Tx) { sh.Delivered = head })
}

// feed follows the hub's changes. A version enters the log only once the peer has its body, so
// nothing queues up for a peer that is away, and nothing is left to flow when the share ends.
func (d *Documents) feed(ctx context.Context, sh *share) error {
	news := store.NewSignal()
	changes, err := d.store.Follow(ChangeStream, sh.Cursor, news)
	if err != nil {
		return err
	}
	defer changes.Close()
	for err == nil {
		select {
		case <-news:
		case <-ctx.Done():
			return nil
		}
		var update store.Update
		update, err = changes.Next()
		for _, entry := range update.Entries {
			var change Change
			if err == nil && json.Unmarshal(entry.Body, &change) == nil && change.DocID.Project() == sh.Project {
				err = d.forward(ctx, sh, entry.Seq, change)
			}
		}
		if err == nil {
			err = d.deliver(ctx, sh)
		}
	}
	return err
}

// forward sends one change. Of those from before the acceptance it sends only what is still current, since history may hold what was taken out for a reason.
func (d *Documents) forward(ctx context.Context, sh *share, seq uint64, change Change) error {
	var v, current version
	sentKey, sent := sentPrefix+sh.PeerID+"/"+string(change.DocID), false
	err := d.store.View(func(s *store.Snapshot) error {
		v, _ = versionOf(s, change.DocID, change.Version)
		_, current, _ = latest(s, change.DocID)
		s.Get(sentKey, &sent)
		return nil
	})
	if change.Status == Deleted {
		v = version{}
	}
	if err != nil || seq <= sh.Before && current.Number != v.Number {
		return err
	}
	event := &wire.ShareEvent{Action: &wire.ShareEvent_Deleted{Deleted: change.DocID.Name()}}
	fits := v.Size <= sh.MaxSize
	if change.Status == Published && fits {
		hash, _ := hex.DecodeString(v.SHA256)
		event.Action = &wire.ShareEvent_Version{Version: &wire.SharedVersion{
			Document: v.DocID.Name(), Number: uint32(v.Number), Size: uint32(v.Size), Sha256: hash, Time: v.Pushed.UnixMilli(),
		}}
		if err := d.peers.Send(ctx, sh.PeerID, v.Body, sh.bodyStream(v.SHA256)); err != nil {
			return err
		}
	}
	return d.edit(sh, func(tx *store.Tx) {
		if sh.Cursor = seq; sh.State != Active {
			return
		}
		if sh.leaveOut(change.DocID.Name(), !fits); fits && (sent || change.Status == Published) {
			sh.tell(tx, event)
			tx.Put(sentKey, true)
		}
	})
}

// leaveOut notes whether a document's latest version is too large for the peer.
func (sh *share) leaveOut(name string, out bool) {
	if sh.LeftOut = slices.DeleteFunc(sh.LeftOut, func(other string) bool { return other == name }); out {
		sh.LeftOut = append(sh.LeftOut, name)
	}
	if sh.Note = ""; len(sh.LeftOut) > 0 {
		sh.Note = fmt.Sprintf("%d not sent, as %s takes at most %s: %.1000s", len(sh.LeftOut), sh.Peer, config.Size(sh.MaxSize), strings.Join(sh.LeftOut, ", "))
	}
}
