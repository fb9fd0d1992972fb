package peer

import (
	"context"
	"errors"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

// converse serves a connection made with a pair key, whoever dialled, until it
// ends. A dial succeeds even if the other end rejects our certificate, so the
// peer counts as online only after the first exchange.
func (n *Network) converse(conn *quic.Conn, r *record, open opener, introduced func()) error {
	defer context.AfterFunc(n.ctx, func() { hangUp(conn, nil) })()
	announced := n.config.Now()
	control, generation, err := n.introduce(conn, r, open)
	if errors.Is(err, os.ErrDeadlineExceeded) {
		return closing{wire.CloseNormal, "a hello and a profile did not come in time"}
	} else if err != nil {
		return err
	}
	introduced()
	l := n.adopt(r, conn, generation)
	if l == nil {
		return nil
	}
	defer n.release(r, l, conn)
	defer context.AfterFunc(l.ctx, func() { hangUp(conn, context.Cause(l.ctx)) })()

	n.loops.Go(func() { hangUp(conn, n.sendProfiles(control, announced)) })
	n.loops.Go(func() { hangUp(conn, n.takeProfiles(control, r)) })
	for {
		offer, err := openMirror(context.Background(), conn, conn.AcceptStream, l.allowance)
		if err != nil {
			return n.noteRemoval(r, err)
		}
		n.loops.Go(func() {
			if broke, ok := errors.AsType[closing](n.mirror(offer, r.id())); ok {
				hangUp(conn, broke)
			}
		})
	}
}

// introduce swaps Hellos and the first Profiles, and gives the connection's generation.
func (n *Network) introduce(conn *quic.Conn, r *record, open opener) (*channel, uint64, error) {
	ctx, cancel := context.WithTimeout(n.ctx, handshakeTimeout)
	defer cancel()
	var generation uint64
	if r.Role == wire.Inviter {
		generation = nextGeneration()
	}
	control, hello, err := n.greet(ctx, open, generation)
	if err != nil {
		return nil, 0, err
	}
	if !slices.Equal(hello.Identity, r.Identity) {
		return nil, 0, violation("the identity is not the one that was paired")
	}
	if r.Role == wire.Joiner {
		generation = hello.Generation
	}
	sent := make(chan error, 1) // Two long profiles would each wait for the other to be read.
	go func() { sent <- control.send(n.profile()) }()
	agents, err := readProfile(control)
	if err = errors.Join(err, <-sent, control.SetDeadline(time.Time{})); err != nil {
		return nil, 0, err
	}
	return control, generation, n.amend(r, func(tx *store.Tx, now *record) {
		if now.Invite != "" {
			tx.Delete(invitePrefix + now.Invite)
		}
		now.Invite, now.OwnName = "", hello.Name
		tx.Put(agentsPrefix+r.id(), agents)
		now.reachedAt(addrOf(conn.RemoteAddr()))
	})
}

var lastGeneration atomic.Uint64

// nextGeneration follows the clock, so that it also rises across restarts.
func nextGeneration() uint64 {
	for {
		last := lastGeneration.Load()
		if next := max(last+1, uint64(time.Now().UnixNano())); lastGeneration.CompareAndSwap(last, next) {
			return next
		}
	}
}

func (n *Network) sendProfiles(control *channel, announced *config.Config) error {
	for {
		select {
		case <-control.Context().Done():
			return nil
		case <-announced.Replaced():
		}
		announced = n.config.Now()
		if err := control.send(n.profile()); err != nil {
			return err
		}
	}
}

func (n *Network) takeProfiles(control *channel, r *record) error {
	for {
		agents, err := readProfile(control)
		if err != nil {
			return err
		}
		if err := n.amend(r, func(tx *store.Tx, _ *record) { tx.Put(agentsPrefix+r.id(), agents) }); err != nil {
			return err
		}
	}
}

// noteRemoval stops dialling a peer that closed the connection because it removed this hub.
func (n *Network) noteRemoval(r *record, cause error) error {
	closed, ok := errors.AsType[*quic.ApplicationError](cause)
	if !ok || !closed.Remote || closed.ErrorCode != wire.CloseRemoved {
		return cause
	}
	n.log.Warn("peer has removed this hub", "peer", r.Name)
	defer n.relink(r.id())
	return n.amend(r, func(tx *store.Tx, now *record) {
		now.Gone = true
		n.part(tx, r.id())
	})
}
