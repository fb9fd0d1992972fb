package conformance

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/goccy/go-yaml"
)

const (
	// patience is how long a step may wait. A whole case has three times that,
	patience = 5 * time.Second
	// unless it floods the hub or may have to compile the probe,
	longTime = 2 * time.Minute
	// or is slow.
	slowTime = 20 * time.Minute
)

// Hub says where a hub is. It must have one public agent, whose model is Model.
type Hub struct {
	// URL and Token are its API's. With none, Invite is a command that prints a pairing code.
	URL, Token, Invite string
	// QUIC is where it takes peers. Its API can say that.
	QUIC string
	// PID, if it is known, lets the runner check its memory.
	PID int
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
	Repeat                    int
	Optional                  bool // with no API, it is passed over

	// Of a flood.
	frames []any // as they are written
	Dials  int
	Terms  any
	Deaf   bool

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

	"overhear": (*run).overhear, "browse": (*run).browse, "advertised": (*run).advertised, "advertise": (*run).advertise,
	"flood": (*run).flood, "handshakes": (*run).handshakes, "restart": (*run).restart, "wait": (*run).wait,

	"install": (*run).install, "do": (*run).do, "alter": (*run).alter, "visited": (*run).visited, "meet": (*run).meet,
}

// run is one case under way.
type run struct {
	hub        Hub
	stage      *Stage                      // nil unless it is a plugin case
	program    *program                    // nil unless the runner has started the hub
	after      func(context.Context) error // unless nil, follows the last step
	restarted  func()
	link       *link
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

// playAsPeer plays a case against the hub, and then removes the peers that it made.
func (r *run) playAsPeer(ctx context.Context, c Case) error {
	defer func() {
		for _, a := range r.actors {
			r.hub.dismiss(a.peer)
		}
	}()
	limit := 3 * patience
	if c.Slow {
		limit = slowTime
	} else if c.floods() || c.uses("restart") {
		limit = longTime
	}
	if err := r.as(ctx, step{Value: "first"}); err != nil {
		return err
	}
	return r.playAll(ctx, c, limit)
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
			return fmt.Errorf("step %d, %.300s:\n%w", i+1, flow(written), err)
		}
	}
	if r.after != nil {
		return r.after(r.ctx)
	}
	return nil
}

func (r *run) play(written map[string]any) error {
	var frames []any
	if flood := written["flood"]; flood != nil { // Its frames are worked out for each stream.
		if flood == "$each" {
			flood = r.values["each"]
		}
		written = maps.Clone(written)
		written["flood"], frames = flood.([]any)[0], flood.([]any)[1].([]any)
	}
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
		s, options := step{Value: value, frames: frames}, maps.Clone(expanded.(map[string]any))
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

func (r *run) let(_ context.Context, s step) error {
	values, ok := s.Value.(map[string]any)
	if !ok {
		return errors.New("let takes names and values")
	}
	maps.Copy(r.values, values)
	return nil
}

func (r *run) same(_ context.Context, s step) error { return r.match(s.Want, s.Value) }

// flow writes a step as a case would.
func flow(written any) string {
	text, _ := yaml.MarshalWithOptions(written, yaml.Flow(true)) // It was read from YAML.
	return strings.TrimSpace(string(text))
}
