package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/hubbub/hubbub/conformance/rawpeer"
	"github.com/hubbub/hubbub/protocol/wire"
)

// A flood is over once the hub has taken nothing for this long.
const lull = 700 * time.Millisecond

// flood opens streams, and writes the same frames to each without reading. They stay open until the case ends.
// With dials, it does so on each of that many new connections, which send no Hello.
func (r *run) flood(_ context.Context, s step) error {
	parts, err := r.floodParts(s)
	if err != nil {
		return err
	}
	var sent, dialled atomic.Int64
	var writers sync.WaitGroup
	drown := func(conn *rawpeer.Conn) {
		dialled.Add(1)
		for _, written := range parts {
			writers.Go(func() {
				stream, err := conn.Open(r.ctx) // A hub may close the connection, or stop the stream, as it sees fit.
				for _, part := range written {
					for chunk := range slices.Chunk(part, 16<<10) {
						if err != nil {
							return
						} else if err = stream.SendBytes(r.ctx, chunk); err == nil {
							sent.Add(int64(len(chunk)))
						}
					}
				}
			})
		}
	}
	if s.Dials == 0 {
		drown(r.conn.Conn)
	} else if err := r.dialMany(s, &writers, drown); err != nil {
		return err
	}
	done := make(chan struct{})
	r.background.Go(func() { writers.Wait(); close(done) })
	served := r.meanwhile()
	for before := int64(-1); sent.Load() != before && r.ctx.Err() == nil; {
		before = sent.Load()
		select {
		case <-done:
		case <-time.After(lull):
		}
	}
	if dialled.Load() == 0 || sent.Load() == 0 && s.Dials == 0 {
		return errors.Join(errors.New("none of it reached the hub"), <-served)
	}
	return errors.Join(<-served, r.ctx.Err())
}

// meanwhile does what follows the case once more, soon after a flood has begun.
func (r *run) meanwhile() <-chan error {
	result := make(chan error, 1)
	time.AfterFunc(lull/7, func() { result <- r.after(r.ctx) })
	return result
}

func (r *run) dialMany(s step, running *sync.WaitGroup, use func(*rawpeer.Conn)) error {
	config, err := r.configure(step{Value: s.Terms})
	for i := 0; i < s.Dials && err == nil; i++ {
		running.Go(func() {
			if conn, err := r.peer.Dial(r.ctx, config.Clone()); err == nil {
				use(conn)
			}
		})
	}
	return err
}

// floodParts gives the bytes for each stream, which has an $id of its own. What does not name that is shared.
func (r *run) floodParts(s step) (parts [][][]byte, err error) {
	defer func(id any) { r.values["id"] = id }(r.values["id"])
	shared := map[int][]byte{}
	s.frames = slices.Concat(s.frames, slices.Repeat(s.frames[len(s.frames)-1:], max(s.Repeat-1, 0)))
	for range number(s.Value) {
		if !s.Keep {
			r.values["id"] = randomID()
		}
		var written [][]byte
		for i, head := 0, new(wire.Cursor); i < len(s.frames); i++ {
			part, known := shared[i]
			if !known {
				if part, err = r.floodPart(s.frames[i], head); err != nil {
					return nil, fmt.Errorf("frame %d: %w", i+1, err)
				} else if !strings.Contains(text(s.frames[i]), "$id") && !strings.Contains(text(s.frames[i]), "event:") {
					shared[i] = part
				}
			}
			written = append(written, part)
		}
		parts = append(parts, written)
	}
	return parts, nil
}

// floodPart encodes bytes, a frame, or {event: EVENT} as the entry that follows head.
func (r *run) floodPart(written any, head *wire.Cursor) ([]byte, error) {
	value, err := r.expand(written)
	if raw, isRaw := value.(string); isRaw || err != nil {
		return []byte(raw), err
	}
	frame := new(wire.Frame)
	if event := value.(map[string]any)["event"]; event != nil {
		body, err := encodeEvent(event, initiator)
		entry := head.Next(body)
		head.Seq, head.Hash, frame.Body = entry.Seq, entry.Hash, &wire.Frame_Entry{Entry: entry}
		return wire.AppendFrame(nil, frame), err
	}
	err = decode(value, frame)
	return wire.AppendFrame(nil, frame), err
}

// deaf is a socket that hears nothing, as one with a forged address would not.
type deaf struct {
	net.PacketConn
	answered *atomic.Bool
}

func (d deaf) ReadFrom(b []byte) (int, net.Addr, error) {
	for {
		if _, _, err := d.PacketConn.ReadFrom(b); err != nil {
			return 0, nil, err
		}
		d.answered.Store(true)
	}
}

func (deaf) SetReadBuffer(int) error  { return nil }
func (deaf) SetWriteBuffer(int) error { return nil }

// handshakes begins many, from several ports. With deaf, it finishes none.
func (r *run) handshakes(_ context.Context, s step) (err error) {
	const ports, atOnce = 16, 4
	config, err := r.configure(step{Value: s.Terms})
	hub, addressErr := net.ResolveUDPAddr("udp", r.hub.QUIC)
	if err = errors.Join(err, addressErr); err != nil {
		return err
	}
	var dialers sync.WaitGroup
	var closers []io.Closer
	var answered atomic.Bool
	served := r.meanwhile()
	defer func() {
		if dialers.Wait(); !answered.Load() {
			err = cmp.Or(err, errors.New("none of it reached the hub"))
		}
		err = errors.Join(err, <-served)
		for _, closer := range closers {
			_ = closer.Close()
		}
	}()
	for range ports {
		socket, err := rawpeer.SocketFor(hub)
		if err != nil {
			return err
		}
		transport, wait := &quic.Transport{Conn: socket}, lull
		if closers = append(closers, transport, socket); s.Deaf {
			transport.Conn, wait = deaf{socket, &answered}, 20*time.Millisecond
		}
		for range atOnce {
			dialers.Go(func() {
				for i := 0; i < number(s.Value)/ports/atOnce && r.ctx.Err() == nil; i++ {
					brief, cancel := context.WithTimeout(r.ctx, wait)
					if _, _ = transport.Dial(brief, hub, config.Clone(), nil); brief.Err() == nil { // Whatever comes of it is left as it is.
						answered.Store(true)
					}
					cancel()
				}
			})
		}
	}
	return nil
}

// wait lets some seconds pass.
func (r *run) wait(_ context.Context, s step) error {
	select {
	case <-time.After(time.Duration(number(s.Value)) * time.Second):
	case <-r.ctx.Done():
	}
	return r.ctx.Err()
}
