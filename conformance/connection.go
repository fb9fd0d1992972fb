package conformance

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/hubbub/hubbub/conformance/rawpeer"
	"github.com/hubbub/hubbub/protocol/wire"
)

// actor is one of a case's peers.
type actor struct {
	peer    *rawpeer.Peer
	conns   []*connection
	conn    *connection // the one that steps use
	tickets tickets
}

type connection struct {
	*rawpeer.Conn
	streams map[string]*rawpeer.Stream // by name
	last    *rawpeer.Stream            // the one that steps use
}

func (a *actor) use(conn *rawpeer.Conn) {
	a.conn = &connection{Conn: conn, streams: map[string]*rawpeer.Stream{"control": conn.Control}, last: conn.Control}
	a.conns = append(a.conns, a.conn)
}

func (r *run) as(_ context.Context, s step) error {
	if r.actors[s.text()] == nil {
		peer, err := rawpeer.New("raw-"+randomID(), r.hub.QUIC)
		if err != nil {
			return err
		}
		r.actors[s.text()] = &actor{peer: peer}
	}
	r.actor = r.actors[s.text()]
	return nil
}

func (r *run) join(ctx context.Context, s step) error {
	err := whileBusy(ctx, func() error { return r.peer.Join(ctx, s.text()) })
	r.values["hub"], r.values["key"] = string(r.peer.Hub), string(r.peer.PairKey)
	return err
}

func (r *run) connect(ctx context.Context, s step) error {
	var conn *rawpeer.Conn
	err := whileBusy(ctx, func() (err error) {
		conn, err = r.peer.Connect(ctx)
		return err
	})
	if err != nil {
		return err
	}
	if r.use(conn); s.text() == "mirroring" {
		conn.Mirror()
	}
	return nil
}

// whileBusy dials again for as long as the hub turns that away as R2 lets it.
func whileBusy(ctx context.Context, dial func() error) error {
	for {
		err := dial()
		refused, _ := errors.AsType[*quic.TransportError](err)
		if ctx.Err() != nil || closeCode(err) != wire.CloseNormal && (refused == nil || refused.ErrorCode != quic.ConnectionRefused) {
			return err
		}
		time.Sleep(100 * time.Millisecond)
	}
}

// request asks to pair a number of times. The hub may take each request, or turn it away.
func (r *run) request(ctx context.Context, s step) error {
	config, err := wire.RequestKey.TLS(wire.Inviter)
	for i := 0; i < number(s.Value) && err == nil; i++ {
		err = r.requestOnce(ctx, config)
		if errors.Is(err, io.EOF) || endedHandshake(err) || closeCode(err) == wire.CloseRefused {
			err = nil
		}
	}
	return err
}

func (r *run) requestOnce(ctx context.Context, config *tls.Config) error {
	conn, err := r.peer.Dial(ctx, config)
	if err != nil {
		return err
	}
	defer conn.Close()
	_, err = conn.Control.Exchange(ctx, &wire.Frame{Body: &wire.Frame_Hello{Hello: &wire.Hello{Identity: r.peer.Identity(), Name: r.peer.Name}}})
	for err == nil {
		_, err = conn.Control.Receive(ctx)
	}
	return err
}

func (r *run) close(_ context.Context, s step) error {
	return r.conn.CloseWithError(quic.ApplicationErrorCode(number(s.Value)), "")
}

func (r *run) closed(ctx context.Context, s step) error {
	if err := r.conn.end(ctx); closeCode(err) < 0 || r.match(s.Value, closeCode(err)) != nil {
		return fmt.Errorf("want the hub to close with code %v, got: %w", s.Value, err)
	}
	return nil
}

// end waits for the connection to end, and says why it did.
func (c *connection) end(ctx context.Context) error {
	select {
	case <-c.Context().Done():
		return context.Cause(c.Context())
	case <-ctx.Done():
		return errors.New("the connection is still open")
	}
}

// closeCode gives the code with which the hub closed a connection, or -1 for any other error.
func closeCode(err error) int {
	if closed, ok := errors.AsType[*quic.ApplicationError](err); ok && closed.Remote {
		return int(closed.ErrorCode)
	}
	return -1
}
