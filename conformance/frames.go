package conformance

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/hubbub/hubbub/conformance/rawpeer"
	"github.com/hubbub/hubbub/protocol/wire"
)

// streamName reads a name as a path from the conversation's folder.
func (r *run) streamName(short string) string {
	if full, ok := strings.CutPrefix(short, "/"); ok {
		return full
	}
	return "conversation/" + text(r.values["id"]) + "/" + short
}

// stream gives the one that a step names, which later steps then use, or else the last one used.
func (r *run) stream(s step) (*rawpeer.Stream, error) {
	if name := s.On; name != "" {
		if name != "control" {
			name = r.streamName(name)
		}
		if r.conn.last = r.conn.streams[name]; r.conn.last == nil {
			return nil, fmt.Errorf("%s is not open", name)
		}
	}
	return r.conn.last, nil
}

func (r *run) open(ctx context.Context, s step) (err error) {
	for i := 0; i < number(s.Value) && err == nil; i++ {
		r.conn.last, err = r.conn.Open(ctx)
	}
	return err
}

func (r *run) offer(ctx context.Context, s step) error {
	stream, err := r.conn.Publish(ctx, r.streamName(s.text()))
	if err != nil || s.Refused {
		if stream != nil {
			stream.CancelRead(0)
			_ = stream.Close()
		}
		return s.judge(err)
	}
	r.conn.streams[stream.Name], r.conn.last = stream, stream
	if s.text() == "log" {
		r.conversation().side = initiator
	}
	return r.matchMessage(s.Want, stream.Head)
}

// judge turns a Refusal into success, and success into an error, for a step that is to be refused.
func (s step) judge(err error) error {
	if _, refused := errors.AsType[*rawpeer.RefusedError](err); refused && s.Refused {
		return nil
	} else if err == nil && s.Refused {
		return errors.New("the hub took it")
	}
	return err
}

// take waits for the hub to offer a stream. Offers of others stay unanswered.
func (r *run) take(ctx context.Context, s step) error {
	for {
		stream, err := r.conn.Accept(ctx)
		if err != nil {
			return err
		}
		if stream.Name == r.streamName(s.text()) {
			r.conn.streams[stream.Name], r.conn.last = stream, stream
			return nil
		}
	}
}

func (r *run) send(ctx context.Context, s step) error {
	stream, err := r.stream(s)
	if err != nil {
		return err
	}
	if s.Value == "end" {
		stream.CancelRead(0)
		return stream.Close()
	}
	if raw, ok := s.Value.(string); ok {
		return stream.SendBytes(ctx, []byte(raw))
	}
	frame := new(wire.Frame)
	if err := decode(s.Value, frame); err != nil {
		return err
	}
	return stream.Send(ctx, frame)
}

// expect checks the next frame. It passes over previews that do not match, since they come in any number.
func (r *run) expect(ctx context.Context, s step) error {
	stream, err := r.stream(s)
	if err != nil {
		return err
	}
	for {
		frame, err := stream.Receive(ctx)
		switch {
		case errors.Is(err, io.EOF):
			return unless(s.Value == "end", s.Value, "end")
		case err != nil:
			return err
		}
		if err = r.matchMessage(s.Value, frame); frame.GetPreview() == nil || err == nil {
			return err
		}
	}
}
