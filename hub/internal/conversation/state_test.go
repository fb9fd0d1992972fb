package conversation

import (
	"bufio"
	"bytes"
	"crypto/ed25519"
	"errors"
	"log/slog"
	"reflect"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

const id = "0123456789abcdef"

var keys = [2]ed25519.PrivateKey{wire.PSK("a").Key(wire.Inviter), wire.PSK("b").Key(wire.Joiner)}

func start() state {
	return origin(id, [2]ed25519.PublicKey{keys[0].Public().(ed25519.PublicKey), keys[1].Public().(ed25519.PublicKey)})
}

func invite(rounds uint32) *wire.Event {
	return &wire.Event{Action: &wire.Event_Invite{Invite: &wire.Invite{Topic: "t", Rounds: rounds, Agent: "a", MaxMessage: 4096}}}
}

func review(r *wire.Review) *wire.Event { return &wire.Event{Action: &wire.Event_Review{Review: r}} }

func signed(side wire.Side, digest wire.Digest) *wire.Event {
	return review(&wire.Review{Digest: digest, Verdict: &wire.Review_Approve{Approve: ed25519.Sign(keys[side], digest.Approval())}})
}

func accept() *wire.Event {
	return &wire.Event{Action: &wire.Event_Accept{Accept: &wire.Accept{Agent: "b", MaxMessage: 2048}}}
}

func say(m *wire.Message) *wire.Event { return &wire.Event{Action: &wire.Event_Message{Message: m}} }
func hold() *wire.Event               { return &wire.Event{Action: &wire.Event_Hold{Hold: true}} }
func outcome() *wire.Event {
	return &wire.Event{Action: &wire.Event_Outcome{Outcome: &wire.Outcome{}}}
}

func as(side wire.Side, e *wire.Event) *wire.Event {
	e.Side = side
	return e
}

// side is one hub's record, in a transaction that is never committed.
type side struct {
	*record
	tx *store.Tx
}

// simulator gives a function that runs a scene between two hubs, with no network and no disk.
func simulator(t *testing.T) func(scene func(sides [2]side)) {
	var stores [2]*store.Store
	for i := range stores {
		s, err := store.Open(t.TempDir(), slog.Default())
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = s.Close() })
		stores[i] = s
	}
	return func(scene func([2]side)) {
		var sides [2]side
		ready, over := make(chan struct{}), make(chan struct{})
		defer close(over)
		for i, s := range stores {
			go func() {
				_ = s.Update(func(tx *store.Tx) error {
					sides[i] = side{&record{ID: id, Side: wire.Side(i), Log: start()}, tx}
					ready <- struct{}{}
					<-over
					return errors.New("discard")
				})
			}()
			<-ready
		}
		scene(sides)
	}
}

// receive mirrors one entry of the other side's stream, if there is one.
func (s side) receive(from side) (bool, error) {
	stream := streamOf(s.ID, from.Side)
	entry := from.tx.Entry(stream, s.tx.Head(stream).Seq+1)
	if entry == nil {
		return false, nil
	}
	return true, s.take(s.tx, stream, s.tx.Append(stream, entry.Body))
}

func TestEntryThatNoHonestHubWritesIsRefused(t *testing.T) {
	begun := []*wire.Event{invite(2), as(responder, accept())}
	for want, log := range map[string][]*wire.Event{
		"invitation must come first":     {hold()},
		"and once":                       {invite(1), invite(1)},
		"from 1 to 100 rounds":           {invite(101)},
		"only the responder answers":     {invite(1), accept()},
		"an invitation, and once":        append(begun[:2:2], as(responder, accept())),
		"has not begun":                  {invite(1), hold()},
		"out of turn, in turn 0":         append(begun[:2:2], as(responder, say(&wire.Message{}))),
		"out of turn, in turn 1":         append(begun[:2:2], say(&wire.Message{}), as(responder, say(&wire.Message{Turn: 3}))),
		"a message out of turn":          {invite(1), say(&wire.Message{})},
		"after the last message":         append(begun[:2:2], outcome()),
		"over 2 KiB":                     append(begun[:2:2], say(&wire.Message{Text: strings.Repeat("x", 2049)})),
		"not JSON":                       append(begun[:2:2], say(&wire.Message{Data: []byte("{")})),
		"not UTF-8":                      append(begun[:2:2], say(&wire.Message{Text: "\xff"})),
		"unknown type":                   append(begun[:2:2], say(&wire.Message{Type: 9})),
		"only a person can interject":    append(begun[:2:2], say(&wire.Message{Interjection: true})),
		"not up for approval":            append(begun[:2:2], signed(initiator, nil)),
		"no side":                        append(begun[:2:2], as(2, hold())),
		"only the initiator writes the ": append(begun[:2:2], say(&wire.Message{Type: wire.MessageType_MESSAGE_TYPE_CLOSE}), as(responder, outcome())),
	} {
		s := start()
		var err error
		for i, e := range log {
			if s, _, err = s.apply(e, nil); err != nil && i < len(log)-1 {
				t.Fatalf("%s: event %d: %v", want, i, err)
			}
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestNeitherHubCanSpeakInTheOthersName(t *testing.T) {
	simulate := simulator(t)
	for _, liar := range []wire.Side{initiator, responder} {
		simulate(func(sides [2]side) {
			err := sides[initiator].write(sides[initiator].tx, invite(1))
			_, receiveErr := sides[responder].receive(sides[initiator])
			if err := errors.Join(err, receiveErr); err != nil {
				t.Fatal(err)
			}
			forged, _ := as(1-liar, &wire.Event{Action: &wire.Event_Terminate{Terminate: &wire.Stop{}}}).MarshalVT()
			sides[liar].tx.Append(streamOf(id, liar), forged)
			if _, err := sides[1-liar].receive(sides[liar]); err == nil || !strings.Contains(err.Error(), "did not write it") {
				t.Errorf("a forgery by the %s gave %v", sideName(liar), err)
			}
		})
	}
}

// The input is a log: frames, each with an entry's body.
func FuzzNoEntryBreaksTheState(f *testing.F) {
	asking := invite(1)
	asking.GetInvite().Approval, asking.GetInvite().Attachments = true, []*wire.Attachment{{Name: "a", Size: 1, Sha256: make([]byte, 32)}}
	var log []byte
	s := start()
	for _, event := range []func() *wire.Event{
		func() *wire.Event { return asking }, func() *wire.Event { return as(responder, accept()) }, hold,
		func() *wire.Event {
			return say(&wire.Message{Text: "hi", Data: []byte("{}"), Tools: []*wire.ToolUse{{Name: "t"}}})
		},
		func() *wire.Event { return as(responder, say(&wire.Message{Turn: 1})) }, outcome,
		func() *wire.Event {
			return review(&wire.Review{Digest: s.Outcome, Verdict: &wire.Review_Edit{Edit: "e"}})
		},
		func() *wire.Event { return signed(initiator, s.Outcome) },
	} {
		body, _ := event().MarshalVT()
		if _, err := s.advance(body); err != nil {
			f.Fatal(err)
		}
		log = wire.AppendFrame(log, &wire.Frame{Body: &wire.Frame_Entry{Entry: &wire.Entry{Body: body}}})
		f.Add(log)
	}
	f.Fuzz(func(t *testing.T, log []byte) {
		for s, frames := start(), bufio.NewReader(bytes.NewReader(log)); ; {
			frame, err := wire.ReadFrame(frames, wire.MaxFrame)
			if err != nil {
				return
			}
			before := s
			_, err = s.advance(frame.GetEntry().GetBody())
			switch {
			case err != nil && !reflect.DeepEqual(s, before), err == nil && s.Seq != before.Seq+1, Final(before.Phase) && s.Phase != before.Phase,
				s.Rounds > wire.MaxRounds, s.Turn > 2*s.Rounds, s.Phase == Approved && s.Signed != s.Asked:
				t.Fatalf("%+v became %+v, %v", before, s, err)
			}
		}
	})
}
