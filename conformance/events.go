package conformance

import (
	"bytes"
	"context"
	"crypto/ed25519"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"

	"github.com/hubbub/hubbub/protocol/wire"
)

const (
	initiator = wire.Side_SIDE_INITIATOR
	responder = wire.Side_SIDE_RESPONDER
)

// conversation is what the case has seen of one. It knows no rules: the case says what is late.
type conversation struct {
	side    wire.Side // the case's
	taken   int       // entries of the hub's stream
	log     []*wire.Entry
	counted [][]byte // the bodies that make up the transcript's hash
}

func (r *run) conversation() *conversation {
	id := text(r.values["id"])
	if r.conversations[id] == nil {
		r.conversations[id] = &conversation{side: responder}
	}
	return r.conversations[id]
}

func (c *conversation) note(entry *wire.Entry, late bool) {
	c.log = append(c.log, entry)
	e := new(wire.Event)
	if e.UnmarshalVT(entry.Body) == nil && !late && (e.GetInvite() != nil || e.GetAccept() != nil || e.GetMessage() != nil) {
		c.counted = append(c.counted, entry.Body)
	}
}

// digest follows rule A1 without package wire, which the hub under test may share.
func (r *run) digest(summary string) []byte {
	c, hub := r.conversation(), []byte(text(r.values["hub"]))
	identities := [2][]byte{hub, hub}
	identities[c.side] = r.peer.Identity()
	transcript := hash([]byte("hubbub/1 transcript"+text(r.values["id"])), identities[initiator], identities[responder])
	for _, body := range c.counted {
		transcript = hash(transcript, body)
	}
	return hash([]byte("hubbub/1 outcome"), transcript, []byte(summary))
}

// write appends an event, or bytes, to the case's log or outbox, or to the stream that it names.
func (r *run) write(ctx context.Context, s step) error {
	body, err := encodeEvent(s.Value, r.conversation().side)
	if err != nil {
		return err
	}
	return r.append(ctx, append(body, s.Extra...), s)
}

func encodeEvent(value any, side wire.Side) ([]byte, error) {
	if raw, isRaw := value.(string); isRaw {
		return []byte(raw), nil
	}
	event := &wire.Event{Side: side}
	if err := decode(value, event); err != nil {
		return nil, err
	}
	return event.MarshalVT()
}

// append sees an event all the way into the log, whichever side writes that.
func (r *run) append(ctx context.Context, body []byte, s step) error {
	c, isEvent := r.conversation(), s.On == ""
	if isEvent {
		s.On = [...]string{initiator: "log", responder: "outbox"}[c.side]
	}
	stream, err := r.stream(s)
	if err != nil {
		return err
	}
	entry := stream.Head.Next(body)
	if err := stream.Append(ctx, body); err != nil || s.Refused || !isEvent {
		return s.judge(err)
	}
	if c.side == responder {
		if entry, err = r.next(ctx); err != nil {
			return err
		} else if !bytes.Equal(entry.Body, body) {
			return fmt.Errorf("the log has %.200q in place of that event", entry.Body)
		}
	}
	c.note(entry, s.Late)
	return nil
}

func (r *run) next(ctx context.Context) (*wire.Entry, error) {
	c := r.conversation()
	c.taken++
	return r.peer.Entry(ctx, r.streamName([...]string{initiator: "outbox", responder: "log"}[c.side]), c.taken)
}

// read checks the hub's next event. As the initiator, it then appends it to the log.
func (r *run) read(ctx context.Context, s step) error {
	entry, err := r.next(ctx)
	if err != nil {
		return err
	}
	c, event := r.conversation(), new(wire.Event)
	r.values["event"] = string(entry.Body)
	if err := event.UnmarshalVT(entry.Body); err != nil {
		return err
	}
	switch err := r.matchMessage(s.Value, event); {
	case err != nil:
		return err
	case event.Side == c.side:
		return errors.New("the event is not of the hub's side")
	case c.side == responder:
		c.note(entry, s.Late)
	case !s.Keep:
		return r.append(ctx, entry.Body, s)
	}
	return nil
}

// export checks an exported file's proof against the log, and then its other fields.
func (r *run) export(_ context.Context, s step) error {
	proof, err := base64.StdEncoding.DecodeString(s.text())
	if err != nil || len(proof) < ed25519.SignatureSize {
		return errors.New("the proof is not a signature and more, in base64")
	}
	signature, encoded := proof[:ed25519.SignatureSize], proof[ed25519.SignatureSize:]
	if !r.signedByHub(append([]byte("hubbub/1 export"), encoded...), signature) {
		return errors.New("the signature is wrong")
	}
	export := new(wire.Export)
	if err := export.UnmarshalVT(encoded); err != nil {
		return err
	}
	if !slices.EqualFunc(export.Log, r.conversation().log, func(body []byte, entry *wire.Entry) bool { return bytes.Equal(body, entry.Body) }) {
		return errors.New("the export's log is not the one that crossed the wire")
	}
	return r.matchMessage(s.Want, export)
}
