package peer

import (
	"bufio"
	"context"
	"crypto/ed25519"
	"errors"
	"io"

	"github.com/quic-go/quic-go"

	"github.com/hubbub/hubbub/protocol/wire"
)

// channel is a QUIC stream of frames. One goroutine may send while another receives.
type channel struct {
	*quic.Stream
	reader *bufio.Reader
	// allowance is nil for a control stream, of which a connection has one. share is what the last frame has of it.
	allowance *allowance
	share     int64
	// reading ends a wait for that.
	reading context.Context
	stop    context.CancelFunc
}

// opener is a connection's OpenStreamSync or its AcceptStream.
type opener func(context.Context) (*quic.Stream, error)

func openChannel(ctx context.Context, open opener) (*channel, error) {
	stream, err := open(ctx)
	if err != nil {
		return nil, err
	}
	return &channel{Stream: stream, reader: bufio.NewReaderSize(stream, 2<<10)}, nil
}

// openMirror opens one whose large frames come out of a peer's allowance. The caller must stopReading, and release it.
func openMirror(ctx context.Context, conn *quic.Conn, open opener, a *allowance) (*channel, error) {
	c, err := openChannel(ctx, open)
	if err == nil {
		c.allowance = a
		c.reading, c.stop = context.WithCancel(conn.Context())
	}
	return c, err
}

func (c *channel) stopReading() {
	c.CancelRead(0)
	c.stop()
}

// release gives back the share of the last frame, which has been dealt with.
func (c *channel) release() {
	if c.share > 0 {
		c.allowance.frames.Release(c.share)
		c.share = 0
	}
}

func (c *channel) read(limit int) (*wire.Frame, error) {
	c.release()
	size, err := wire.ReadSize(c.reader, limit)
	if err == nil && size > smallFrame && c.allowance != nil {
		if err = c.allowance.frames.Acquire(c.reading, int64(size)); err == nil {
			c.share = int64(size)
		}
	}
	if err != nil {
		return nil, err
	}
	return wire.ReadSized(c.reader, size)
}

// send writes frames in one call, so that they share packets.
func (c *channel) send(frames ...*wire.Frame) error {
	var encoded []byte
	for _, frame := range frames {
		encoded = wire.AppendFrame(encoded, frame)
	}
	_, err := c.Write(encoded)
	return err
}

// receive reads the next frame of a kind that this version knows.
func (c *channel) receive(limit int) (*wire.Frame, error) {
	for {
		frame, err := c.read(limit)
		if errors.Is(err, wire.ErrBadFrame) {
			return nil, violation("%v", err)
		}
		if err != nil || frame.Body != nil {
			return frame, err
		}
	}
}

// expect reads a frame whose body must be a B.
func expect[B any](c *channel) (body B, err error) {
	frame, err := c.receive(wire.MaxControlFrame)
	if err != nil {
		return body, err
	}
	body, ok := frame.Body.(B)
	if !ok {
		return body, violation("a frame came out of its order")
	}
	return body, nil
}

// greet opens a connection's first stream and swaps Hellos on it. The stream
// is left with ctx's deadline.
func (n *Network) greet(ctx context.Context, open opener, generation uint64) (*channel, *wire.Hello, error) {
	control, err := openChannel(ctx, open)
	if err != nil {
		return nil, nil, err
	}
	deadline, _ := ctx.Deadline()
	ours := &wire.Hello{Identity: n.Identity(), Name: n.config.Now().Name, Generation: generation}
	if err := errors.Join(control.SetDeadline(deadline), control.send(&wire.Frame{Body: &wire.Frame_Hello{Hello: ours}})); err != nil {
		return nil, nil, err
	}
	theirs, err := expect[*wire.Frame_Hello](control)
	if err != nil {
		return nil, nil, err
	}
	if len(theirs.Hello.Identity) != ed25519.PublicKeySize || !wire.ValidName(theirs.Hello.Name) {
		return nil, nil, violation("the hello has a bad identity or name")
	}
	return control, theirs.Hello, nil
}

// finish ends the stream, which tells the dialer that its exchange is on disk, and lets it hang up first.
func finish(ctx context.Context, conn *quic.Conn, control *channel) error {
	err := control.Close()
	select {
	case <-conn.Context().Done():
	case <-ctx.Done():
	}
	return err
}

// awaitEnd waits for the other hub to finish.
func (c *channel) awaitEnd() error {
	_, err := c.receive(wire.MaxControlFrame)
	if err == nil {
		return violation("a frame came out of its order")
	} else if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
