package peer

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

// RefusedError says that a stream will never be mirrored, and why.
type RefusedError struct{ Reason string }

func (e *RefusedError) Error() string { return e.Reason }

// Ended reports whether publishing has failed for good: the peer has refused the stream, or is a peer no more.
func Ended(err error) bool {
	_, refused := errors.AsType[*RefusedError](err)
	return refused || errors.Is(err, ErrRemoved)
}

// Publish keeps a peer's mirror of a stream current, previews included, through
// any number of connections. It tells delivered how far the peer has stored the
// stream. It returns when ctx ends, with ErrRemoved, or with a *RefusedError.
func (n *Network) Publish(ctx context.Context, peerID, stream string, delivered func(seq uint64)) error {
	return n.publish(ctx, peerID, stream, stream, delivered)
}

// Send is Publish until the peer has all that the stream holds now. The peer knows the stream by name.
func (n *Network) Send(ctx context.Context, peerID, stream, name string) error {
	head, err := n.store.Head(stream)
	if err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	whole := false
	err = n.publish(ctx, peerID, stream, name, func(seq uint64) {
		if whole = whole || seq >= head.Seq; whole {
			stop()
		}
	})
	if whole {
		return nil
	}
	return err
}

// Resend is Send on every connection, so that a peer which has been restored without the stream is noticed. It returns as Publish does.
func (n *Network) Resend(ctx context.Context, peerID, stream string) error {
	for {
		conn, _, err := n.await(ctx, peerID)
		if err == nil {
			err = n.Send(ctx, peerID, stream, stream)
		}
		if err != nil {
			return err
		}
		select {
		case <-conn.Context().Done():
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (n *Network) publish(ctx context.Context, peerID, stream, name string, delivered func(seq uint64)) error {
	for {
		conn, allowance, err := n.await(ctx, peerID)
		if err != nil {
			return err
		}
		err = n.offer(ctx, conn, allowance, stream, name, delivered)
		if refused, ok := errors.AsType[*RefusedError](err); ok {
			return refused
		}
		if broke, ok := errors.AsType[closing](err); ok {
			hangUp(conn, broke)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-conn.Context().Done():
		case <-time.After(time.Second): // The connection lives, so one of the hubs has trouble with its store.
		}
	}
}

// offer is the sending end of one mirror.
func (n *Network) offer(ctx context.Context, conn *quic.Conn, a *allowance, stream, name string, delivered func(uint64)) error {
	c, err := openMirror(ctx, conn, conn.OpenStreamSync, a)
	if err != nil {
		return err
	}
	defer c.release()
	defer c.stopReading()
	defer context.AfterFunc(ctx, func() { c.stopReading(); c.CancelWrite(0) })()
	at, err := n.agree(c, stream, name)
	if err != nil {
		_ = c.Close()
		return err
	}
	from, fed := at.Seq, make(chan struct{})
	go func() {
		defer close(fed)
		_ = n.feed(c, stream, from) // The peer then ends its half, after any refusal.
		c.CancelWrite(0)
	}()
	for err == nil {
		delivered(at.Seq)
		at, err = readCursor(c)
	}
	c.CancelWrite(0)
	<-fed
	return err
}

// agree learns where the mirror stands, and checks that this is a place in our stream.
func (n *Network) agree(c *channel, stream, name string) (*wire.Cursor, error) {
	if err := c.send(&wire.Frame{Body: &wire.Frame_Offer{Offer: &wire.Offer{Stream: name}}}); err != nil {
		return nil, err
	}
	at, err := readCursor(c)
	if err != nil || at.Seq == 0 {
		return at, err
	}
	err = n.store.View(func(s *store.Snapshot) error {
		if ours := s.Entry(stream, at.Seq); ours == nil || !bytes.Equal(ours.Hash, at.Hash) {
			return ErrForked
		}
		return nil
	})
	if errors.Is(err, ErrForked) {
		err = c.refuseFork()
	}
	return at, err
}

// refuseFork gives ErrForked only once the peer has ended its half, and so has heard. It would learn in no other way,
// and hubs that have just found each other often replace their first connection.
func (c *channel) refuseFork() error {
	err := c.refuse(lasting(ErrForked))
	if _ = c.Close(); err == nil {
		_, err = c.receive(wire.MaxControlFrame)
	}
	if reset, ok := errors.AsType[*quic.StreamError](err); err == nil || errors.Is(err, io.EOF) || ok && reset.Remote {
		return ErrForked
	}
	return err
}

func readCursor(c *channel) (*wire.Cursor, error) {
	frame, err := c.receive(wire.MaxControlFrame)
	switch {
	case err != nil:
		return nil, err
	case frame.GetRefusal().GetForked():
		return nil, ErrForked
	case frame.GetRefusal() != nil:
		return nil, &RefusedError{fmt.Sprintf("the other hub refused it, saying %.900q", frame.GetRefusal().Reason)}
	case frame.GetCursor() == nil:
		return nil, violation("a frame came out of its order")
	}
	return frame.GetCursor(), nil
}

// feed sends what the stream gains. It has no timer: whatever gathers during
// one write goes out in the next.
func (n *Network) feed(c *channel, stream string, seq uint64) error {
	for update, err := range n.store.Updates(c.Context(), stream, seq) {
		if err != nil {
			return err
		}
		frames := framesOf(update.Preview)
		for _, entry := range update.Entries {
			frames = append(frames, &wire.Frame{Body: &wire.Frame_Entry{Entry: entry}})
		}
		if err := c.send(frames...); err != nil {
			return err
		}
	}
	return nil
}

// framesOf gives a preview in as many frames as its pieces need.
func framesOf(preview *wire.Preview) (frames []*wire.Frame) {
	for preview != nil {
		first := preview
		if preview = nil; len(first.Pieces) > wire.MaxPieces {
			preview = &wire.Preview{Tag: first.Tag, Pieces: first.Pieces[wire.MaxPieces:], Ended: first.Ended}
			first.Pieces, first.Ended = first.Pieces[:wire.MaxPieces], false
		}
		frames = append(frames, &wire.Frame{Body: &wire.Frame_Preview{Preview: first}})
	}
	return frames
}
