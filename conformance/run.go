package conformance

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"maps"
	"sync"
	"time"
)

const (
	// patience is how long a step may wait. A whole case has three times that,
	patience = 5 * time.Second
	// unless it may have to compile the probe.
	compileTime = 2 * time.Minute
)

// Hub says where a hub is. It must have one public agent, whose model is Model.
type Hub struct {
	URL, Token string
	QUIC       string
}

// step is a verb's value, and the options beside it.
type step struct {
	Value any

	On      string // a stream
	Conn    int    // a connection, counted from 1
	Refused bool

	Extra string // bytes that follow an event's
	Late  bool
	Keep  bool

	Body, Want, Status, Fails any

	Artifact string // in hex
	Unseen   bool   // the person has not consented
}

func (s step) text() string { return text(s.Value) }

var verbs = map[string]func(*run, context.Context, step) error{
	"let": (*run).let, "same": (*run).same,

	"as": (*run).as, "join": (*run).join, "connect": (*run).connect, "request": (*run).request,
	"close": (*run).close, "closed": (*run).closed,
	"dial": (*run).dial, "listen": (*run).listen, "answer": (*run).answer, "handshake": (*run).handshake,

	"open": (*run).open, "offer": (*run).offer, "take": (*run).take, "send": (*run).send, "expect": (*run).expect,
	"write": (*run).write, "read": (*run).read, "export": (*run).export, "tell": (*run).tell, "hear": (*run).hear,

	"api": (*run).api, "begin": (*run).begin, "finish": (*run).finish, "state": (*run).state,
	"watch": (*run).watch, "told": (*run).told,

	"install": (*run).install, "do": (*run).do, "alter": (*run).alter, "visited": (*run).visited, "meet": (*run).meet,
}

// run is one case under way.
type run struct {
	hub        Hub
	stage      *Stage          // nil unless it is a plugin case
	folder     *folder         // nil unless a plugin is under test
	ctx        context.Context // for what outlasts a step
	background sync.WaitGroup

	*actor        // the one that acts now
	actors        map[string]*actor
	values        map[string]any
	conversations map[string]*conversation // by id
	heard         map[string]int           // entries of the hub's streams of shares
	begun         chan reply
	events        *bufio.Reader
}

// Run plays a case against the hub, and then removes the peers that it made.
func (h Hub) Run(ctx context.Context, c Case) error { return h.run(ctx, c, nil) }

func (h Hub) run(ctx context.Context, c Case, stage *Stage) error {
	r := newRun()
	r.hub, r.stage = h, stage
	defer r.dismiss(ctx)
	if stage != nil {
		maps.Copy(r.values, stage.values)
		return r.playAll(ctx, c, compileTime)
	} else if err := r.as(ctx, step{Value: "first"}); err != nil {
		return err
	}
	return r.playAll(ctx, c, 3*patience)
}

func newRun() *run {
	return &run{actors: map[string]*actor{}, conversations: map[string]*conversation{}, heard: map[string]int{}, values: map[string]any{"id": randomID()}}
}

func (r *run) playAll(ctx context.Context, c Case, limit time.Duration) error {
	defer r.background.Wait()
	var cancel context.CancelFunc
	r.ctx, cancel = context.WithTimeout(ctx, limit)
	defer cancel()
	r.values["each"] = c.each
	for i, written := range c.steps {
		if err := r.play(written); err != nil {
			return fmt.Errorf("step %d, %.300s: %w", i+1, text(written), err)
		}
	}
	return nil
}

func (r *run) play(written map[string]any) error {
	expanded, err := r.expand(written)
	if err != nil {
		return err
	}
	known := verbs
	if r.folder != nil {
		known = folderVerbs
	}
	for name, verb := range known {
		value, ok := expanded.(map[string]any)[name]
		if !ok {
			continue
		}
		s, options := step{Value: value}, maps.Clone(expanded.(map[string]any))
		delete(options, name)
		if err := decode(options, &s); err != nil {
			return err
		}
		if s.Conn > 0 {
			r.conn = r.conns[s.Conn-1]
		}
		ctx, cancel := context.WithTimeout(r.ctx, patience)
		defer cancel()
		return verb(r, ctx, s)
	}
	return errors.New("the step has no verb")
}

func (r *run) dismiss(ctx context.Context) {
	for _, a := range r.actors {
		r.hub.call(ctx, "DELETE /peers/"+a.peer.Name, nil) // It may never have paired.
		_ = a.peer.Close()
	}
}

func (r *run) let(_ context.Context, s step) error {
	values, ok := s.Value.(map[string]any)
	if !ok {
		return errors.New("let takes names and values")
	}
	maps.Copy(r.values, values)
	return nil
}

func (r *run) same(_ context.Context, s step) error { return r.match(s.Want, s.Value) }
