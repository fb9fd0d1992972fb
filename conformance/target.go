package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/conformance/rawpeer"
	"github.com/hubbub/hubbub/protocol/wire"
)

// Target is a hub to check: one that is running, or a Program that the runner starts as it needs.
type Target struct {
	Hub
	Program string
	// Capped says that the running hub lets a peer have 2 conversations and 64 KiB. It gets only the cases that need that.
	Capped bool
	// Uncapped says that the Program has no such caps, which the rules allow.
	Uncapped bool
	// Slow lets the cases run that wait for minutes.
	Slow bool
	// Memory is the most bytes that the hub may hold, by default 400 MiB.
	Memory int
}

func (t Target) memory() int { return cmp.Or(t.Memory, 400<<20) }

// lacks says why a case cannot be played against the target, if it cannot.
func (t Target) lacks(c Case) Skip {
	switch {
	case c.Slow && !t.Slow:
		return "it waits for minutes; add --slow"
	case c.Capped && t.Uncapped:
		return "the hub has no caps"
	case t.Program != "":
		return ""
	case c.uses("restart"):
		return "it restarts the hub, so it needs --program"
	case c.Capped && !t.Capped:
		return "it needs a hub with small caps; see --capped"
	case !c.Capped && t.Capped:
		return "the hub's caps are too small for it"
	case t.URL == "" && slices.ContainsFunc(c.steps, needsAPI):
		return "it needs the hub's API; see --url"
	}
	return ""
}

func needsAPI(step map[string]any) bool {
	return step["api"] != nil && step["api"] != inviting && step["optional"] == nil || step["begin"] != nil || step["state"] != nil || step["watch"] != nil
}

// Wire gives the cases in which the runner is a peer of the hub.
func (t Target) Wire(ctx context.Context) (Suite, error) {
	cases, err := Cases()
	if err = cmp.Or(err, measurable(t.PID)); err != nil {
		return Suite{}, err
	}
	w := &wireSuite{Target: t, sites: map[bool]*venue{}}
	if t.Program != "" {
		w.model = httptest.NewServer(http.HandlerFunc(Model))
	}
	// A hub that cannot even pair is one error, and not hundreds.
	if w.sites[t.Capped], err = w.open(ctx, t.Capped); err != nil {
		w.close()
		return Suite{}, err
	}
	return Suite{Name: "the wire", Cases: cases, Play: w.play, Close: w.close}, nil
}

type wireSuite struct {
	Target
	model *httptest.Server
	sites map[bool]*venue // by whether its hub is capped
}

// venue is a hub, with a peer that behaves and must be served after every case.
type venue struct {
	hub       Hub
	program   *program // nil unless the runner has started it
	bystander *rawpeer.Peer
	conn      *rawpeer.Conn
}

func (w *wireSuite) open(ctx context.Context, capped bool) (v *venue, err error) {
	if v = (&venue{hub: w.Hub}); w.Program != "" {
		if v.program, err = startProgram(ctx, w.Program, w.model.URL, map[bool]string{false: usualLimits, true: cappedLimits}[capped]); err != nil {
			return nil, err
		}
		v.hub = v.program.Hub
	}
	if err := v.pair(ctx); err != nil {
		v.close()
		return nil, err
	}
	return v, nil
}

func (v *venue) pair(ctx context.Context) (err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	code, err := v.hub.field(ctx, inviting, "code")
	if err == nil && v.hub.QUIC == "" {
		v.hub.QUIC, err = v.hub.peerAddress(ctx)
	}
	if err != nil {
		return err
	} else if v.bystander, err = rawpeer.New("bystander-"+randomID(), v.hub.QUIC); err != nil {
		return err
	} else if err := v.bystander.Join(ctx, code); err != nil {
		return fmt.Errorf("pairing with %s (H1 to P3): %w", v.hub.QUIC, err)
	}
	return v.connect(ctx)
}

func (v *venue) connect(ctx context.Context) (err error) {
	if v.conn, err = v.bystander.Connect(ctx); err != nil {
		return fmt.Errorf("connecting with the pair key (C1, C2): %w", err)
	}
	v.conn.Mirror()
	return nil
}

// serve has the hub take an invitation from the bystander, and its end.
func (v *venue) serve(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*patience)
	defer cancel()
	if v.conn == nil {
		if err := v.connect(ctx); err != nil {
			return err
		}
	}
	log, err := v.conn.Publish(ctx, "conversation/"+randomID()+"/log")
	if err == nil {
		defer log.Close()
		defer log.CancelRead(0)
		err = cmp.Or(
			log.AppendEvent(ctx, &wire.Event{Action: &wire.Event_Invite{Invite: &wire.Invite{Topic: "Are you there?", Rounds: 1, Agent: "raw", MaxMessage: 2048}}}),
			log.AppendEvent(ctx, &wire.Event{Action: &wire.Event_Terminate{Terminate: &wire.Stop{}}}))
	}
	if err != nil {
		v.conn = nil
		return fmt.Errorf("another peer was not served (R1): %w", err)
	}
	return nil
}

func (v *venue) close() {
	if v.bystander != nil {
		v.hub.dismiss(v.bystander)
	}
	if v.program != nil {
		v.program.close()
	}
}

func (w *wireSuite) play(ctx context.Context, c Case) (err error) {
	if skip := w.lacks(c); skip != "" {
		return skip
	}
	v, alone := w.sites[c.Capped], w.Program != "" && (c.uses("restart") || c.floods())
	if v == nil || alone {
		if v, err = w.open(ctx, c.Capped); err != nil {
			return err
		} else if alone {
			defer v.close()
		} else {
			w.sites[c.Capped] = v
		}
	}
	r := newRun()
	r.hub, r.program = v.hub, v.program
	r.after, r.restarted = v.serve, func() { v.conn = nil }
	peak, err := within(ctx, v.hub.PID, w.memory(), func(ctx context.Context) error { return r.playAsPeer(ctx, c) })
	if c.floods() && c.note != nil {
		*c.note = map[bool]string{true: fmt.Sprintf("the hub held %d MiB", peak>>20), false: "its memory was not measured"}[peak > 0]
	}
	if err != nil && v.program != nil {
		if err = errors.New(strings.TrimSpace(err.Error() + v.program.lastWords())); !alone { // One fault must not fail all that follow.
			v.close()
			delete(w.sites, c.Capped)
		}
	}
	return err
}

func (w *wireSuite) close() {
	for _, v := range w.sites {
		if v != nil {
			v.close()
		}
	}
	if w.model != nil {
		w.model.CloseClientConnections()
		w.model.Close()
	}
}
