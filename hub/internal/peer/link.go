package peer

import (
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/protocol/wire"
)

// link keeps one pair key connected. Pairing again makes a new link.
type link struct {
	key       wire.PSK
	ctx       context.Context
	end       context.CancelCauseFunc
	redial    background.Signal
	allowance *allowance

	// Under Network.mu.
	conn       *quic.Conn // nil while offline
	generation uint64
	changed    chan struct{} // closed, and made anew, when conn changes
	problem    string
}

// relink makes a peer's link agree with its record, or with its having none.
func (n *Network) relink(id string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	r, err := n.record(id)
	wanted := err == nil && !r.Gone && n.ctx.Err() == nil
	if old := n.links[id]; old != nil {
		if wanted && slices.Equal(old.key, r.Key) {
			return
		}
		delete(n.links, id)
		if errors.Is(err, ErrRemoved) {
			old.end(closing{code: wire.CloseRemoved})
		}
		old.end(nil)
	}
	if wanted {
		l := &link{key: r.Key, redial: background.NewSignal(), allowance: newAllowance(), changed: make(chan struct{})}
		l.ctx, l.end = context.WithCancelCause(n.ctx)
		n.links[id] = l
		n.loops.Go(func() { n.keepUp(id, l) })
	}
}

// keepUp dials whenever the link is down. The peer does the same, so one reachable side is enough.
func (n *Network) keepUp(id string, l *link) {
	retry := background.BackOff{First: 100 * time.Millisecond, Last: 5 * time.Second}
	for l.ctx.Err() == nil {
		n.mu.Lock()
		conn, changed := l.conn, l.changed
		n.mu.Unlock()
		var held time.Duration
		if conn == nil {
			n.dialPeer(id, l)
		} else {
			since := time.Now()
			select {
			case <-changed:
			case <-l.ctx.Done():
			}
			held = time.Since(since)
		}
		wait := retry.After(held)
		select {
		case <-time.After(wait/2 + rand.N(wait/2)):
		case <-l.redial:
		case <-l.ctx.Done():
		}
	}
}

// dialPeer makes one attempt. A connection that it makes goes on by itself.
func (n *Network) dialPeer(id string, l *link) {
	r, err := n.record(id)
	if err != nil || r.Invite != "" && time.Since(r.Paired).Abs() < handshakeTimeout { // The joiner is about to dial.
		return
	}
	introduced, taken := n.strangers.take("dialled "+id, 1, math.MaxInt)
	if !taken { // The last has not got so far yet.
		return
	}
	conn, err := n.dial(l.ctx, n.candidates(r), r.Key, r.Role)
	if err != nil {
		introduced()
	}
	problem := ""
	switch {
	case err == nil:
		n.loops.Go(func() {
			defer introduced()
			hangUp(conn, n.converse(conn, r, conn.OpenStreamSync, introduced))
		})
	case errors.Is(err, errUnknownKey):
		problem = "the hub at its address does not know this one; it may have removed it"
	default:
		problem = err.Error()
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	l.problem = problem
}

// redial cuts short the wait before a peer's next dial.
func (n *Network) redial(id string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if l := n.links[id]; l != nil && l.conn == nil {
		l.redial.Raise()
	}
}

// adopt makes conn the link's connection, unless one of a later generation is.
// Both hubs apply this rule, so when both dial at once they keep the same one.
func (n *Network) adopt(r *record, conn *quic.Conn, generation uint64) *link {
	n.relink(r.id()) // The peer may dial before the pairing has returned here.
	n.mu.Lock()
	defer n.mu.Unlock()
	l := n.links[r.id()]
	if l == nil || !slices.Equal(l.key, r.Key) || l.conn != nil && l.generation >= generation {
		return nil
	}
	if l.conn == nil {
		n.log.Info("peer is online", "peer", r.Name, "address", conn.RemoteAddr().String())
	} else {
		replaced := l.conn
		n.loops.Go(func() { hangUp(replaced, nil) })
	}
	l.generation, l.problem = generation, ""
	l.set(conn)
	return l
}

// release undoes adopt.
func (n *Network) release(r *record, l *link, conn *quic.Conn) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if l.conn == conn {
		l.set(nil)
		if l.ctx.Err() == nil {
			n.log.Info("peer is offline", "peer", r.Name)
		}
	}
}

func (l *link) set(conn *quic.Conn) {
	close(l.changed)
	l.conn, l.changed = conn, make(chan struct{})
}

// Online reports whether a peer is connected.
func (n *Network) Online(id string) bool {
	online, _ := n.status(id)
	return online
}

func (n *Network) status(id string) (online bool, problem string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if l := n.links[id]; l != nil && l.conn == nil {
		return false, l.problem
	}
	return n.links[id] != nil, ""
}

// await waits until a peer is connected. It fails with ErrRemoved if it never will be.
func (n *Network) await(ctx context.Context, id string) (*quic.Conn, *allowance, error) {
	select { // Until then, a peer without a link may well be paired.
	case <-n.linked:
	case <-n.ctx.Done():
	case <-ctx.Done():
		return nil, nil, ctx.Err()
	}
	for {
		n.mu.Lock()
		l := n.links[id]
		if err := n.ctx.Err(); l == nil || err != nil {
			n.mu.Unlock()
			return nil, nil, cmp.Or(err, ErrRemoved)
		}
		conn, changed := l.conn, l.changed
		n.mu.Unlock()
		if conn != nil && conn.Context().Err() == nil {
			return conn, l.allowance, nil
		}
		select {
		case <-changed:
		case <-l.ctx.Done():
		case <-ctx.Done():
			return nil, nil, ctx.Err()
		}
	}
}
