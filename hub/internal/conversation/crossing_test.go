package conversation

import (
	"errors"
	"flag"
	"reflect"
	"testing"

	"pgregory.net/rapid"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/protocol/wire"
)

// The flag -rapid.seed tries another.
func init() { _ = flag.Set("rapid.seed", "1") }

// player is a hub with its person and its agent, who act on whatever that hub knows.
type player struct {
	side
	t        *rapid.T
	speaking *state // where the agent's turn was begun, which may end after anything else
	shown    string
}

func (p *player) must(err error) {
	if err != nil {
		p.t.Fatalf("the %s: %v", sideName(p.Side), err)
	}
}

// work is a step of the driver or the agent.
func (p *player) work() {
	switch now := p.now(); {
	case p.speaking != nil:
		answer := agent.Answer{Text: "x", Type: rapid.SampledFrom([]string{"message", "close", "proposal", "decision", "handoff"}).Draw(p.t, "type")}
		failure := rapid.SampledFrom([]error{nil, nil, nil, errors.New("down")}).Draw(p.t, "failure")
		p.must(p.endTurn(p.tx, *p.speaking, answer, failure, rapid.Bool().Draw(p.t, "cancelled")))
		p.speaking = nil
	case p.duty().kind == speak:
		p.speaking = &now
	case p.duty().kind == consider:
		accepted := accept()
		accepted.GetAccept().Approval = rapid.Bool().Draw(p.t, "approval")
		p.must(p.write(p.tx, accepted))
	case p.duty().kind == conclude:
		p.must(p.write(p.tx, outcome()))
	}
}

// meddle is something that the person does.
func (p *player) meddle() {
	switch now, act := p.now(), rapid.IntRange(0, 15).Draw(p.t, "act"); {
	case act == 15:
		p.must(p.terminate(p.tx, ""))
	case UnderReview(now.Phase) && !p.reviewing():
		verdicts := []*wire.Event{
			review(&wire.Review{Digest: now.Outcome, Verdict: &wire.Review_Edit{Edit: []string{"", "a", "b"}[act%3]}}),
			review(&wire.Review{Digest: now.Outcome, Verdict: &wire.Review_Reopen{Reopen: 1}}),
		}
		if p.mustJudge() == nil {
			approve := signed(p.Side, now.Outcome)
			verdicts = append(verdicts, approve, approve, review(&wire.Review{Digest: now.Outcome, Verdict: &wire.Review_Reject{}}))
		}
		p.must(p.write(p.tx, verdicts[act%len(verdicts)]))
	case now.Status() == Paused && now.Holds[p.Side] && act > 1:
		p.must(p.lift(p.tx))
	case act < 3:
		p.must(p.hold(p.tx, "why", false))
	case act < 6 || p.TakenOver && act < 10:
		p.TakenOver = !p.TakenOver
	default:
		err := p.interpose(p.tx, &wire.Message{Person: true, Type: wire.MessageType(act % 2 * 4)})
		if refusal.CodeOf(err) != refusal.Conflict {
			p.must(err)
		}
	}
}

// look is the person looking. Approved means that this hub signed this very outcome, if it asked to.
func (p *player) look() {
	now := p.now()
	if (p.shown == Completed || p.shown == Approved) && now.Status() != p.shown {
		p.t.Fatalf("%s became %s", p.shown, now.Status())
	}
	if p.shown = now.Status(); p.shown != Approved || !now.Asked[p.Side] {
		return
	}
	for entry := range p.tx.Entries(streamOf(id, p.Side), 0) {
		e := new(wire.Event)
		if _ = e.UnmarshalVT(entry.Body); e.Side == p.Side && e.GetReview().GetApprove() != nil && reflect.DeepEqual(now.Outcome, wire.Digest(e.GetReview().Digest)) {
			return
		}
	}
	p.t.Fatal("an outcome that this hub never signed is approved")
}

func TestHubsEndInOneStateWhateverCrosses(t *testing.T) {
	simulate, reached := simulator(t), map[string]int{}
	rapid.Check(t, func(t *rapid.T) {
		for range 10 {
			simulate(func(sides [2]side) { reached[play(t, sides)]++ })
		}
	})
	if t.Log(reached); reached[Approved] == 0 || reached[Completed] == 0 || reached[Terminated] == 0 {
		t.Error("the games never reached each end")
	}
}

// play gives the state in which both hubs end, once every entry has arrived after some delay.
func play(t *rapid.T, sides [2]side) string {
	players := [2]*player{{side: sides[0], t: t}, {side: sides[1], t: t}}
	a, b := players[initiator], players[responder]
	invitation := invite(rapid.Uint32Range(1, 2).Draw(t, "rounds"))
	invitation.GetInvite().Approval = rapid.Bool().Draw(t, "approval")
	a.must(a.write(a.tx, invitation))
	receive := func(p *player) bool {
		more, err := p.receive(sides[p.other()])
		p.must(err)
		p.look()
		return more
	}
	for _, move := range rapid.SliceOfN(rapid.IntRange(0, 9), 40, 150).Draw(t, "moves") {
		switch p := players[move%2]; {
		case move < 4 || p.now().Seq == 0:
			receive(p)
		case move < 8:
			p.work()
		default:
			p.meddle()
		}
		players[move%2].look()
	}
	for receive(a) || receive(b) {
	}
	if !reflect.DeepEqual(a.now(), b.now()) || b.Log.Taken != b.Written || !reflect.DeepEqual(a.tx.Head(streamOf(id, 0)), b.tx.Head(streamOf(id, 0))) {
		t.Fatalf("the hubs differ:\n%+v\n%+v", a.now(), b.now())
	}
	return a.now().Status()
}
