package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"slices"
	"text/tabwriter"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// slowest is the p99, in ms, past which a hub no longer keeps up.
	slowest = 100
	// rise is the least gain for which twice the load counts as doing more.
	rise = 1.1

	mostCallers = 1024
)

// pressure is a load, which is doubled from its least to its most.
type pressure struct {
	name, unit  string
	least, most int
	apply       func(ctx context.Context, h *household, atOnce int, length time.Duration) (step, error)
}

// step is how a hub did under a load of one size.
type step struct {
	AtOnce int     `json:"at_once"`
	Rate   float64 `json:"rate"`
	P99    float64 `json:"p99_ms"`
	usage
}

var pressures = []pressure{
	{"searches", "searches/s", 1, mostCallers, repeating(`GET /api/spaces/work/search?q=$query`, "snippet")},
	{"calls of a fresh WASM tool", "calls/s", 1, mostCallers, repeating(`POST /api/tools/shout/call {"text":"brake pad"}`, "BRAKE PAD")},
	{"chats, with memory", "runs/s", 1, mostCallers, repeating(`POST /api/chat/stream {"message":"$words"}`, `"completed"`)},
	{"conversations at 50 tokens/s", "tokens/s", 125, 1000, conversing}, // limits.peer_conversations allows no more.
	{"pushes of 20 KB", "pushes/s", 1, mostCallers, repeating(`POST /api/documents {"project_id":"$reader","doc_id":"$reader/api/d$n","content":"$content"}`, "published")},
}

// saturation has the steps of a load, and the last that did more than those before it and kept up.
type saturation struct {
	Load  string `json:"load"`
	Unit  string `json:"unit"`
	At    step   `json:"saturates_at"`
	Limit string `json:"limit"`
	Steps []step `json:"steps"`
}

func saturate(ctx context.Context, o options, scratch string) (err error) {
	chosen := slices.DeleteFunc(slices.Clone(pressures), func(p pressure) bool { return !o.chooses(p.name) })
	if len(chosen) == 0 {
		return o.nothingChosen()
	}
	e, err := openEstate(ctx, o, scratch)
	if err != nil {
		return err
	}
	defer e.model.Close()
	scale, length := 1.0, 1500*time.Millisecond
	if o.quick {
		scale, length = tinyScale, 60*time.Millisecond
	}
	h, err := e.settle(ctx, scale)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, h.close()) }()
	if _, err := h.speaker.cpuUntilIdle(); err != nil {
		return err
	}
	connections := http.DefaultTransport.(*http.Transport)
	connections.MaxIdleConns, connections.MaxIdleConnsPerHost = 0, mostCallers // Each caller keeps its own.
	var all []saturation
	for _, p := range chosen {
		if o.quick {
			p.least, p.most = 1, 2
		}
		s, err := p.climb(ctx, h, length)
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		all = append(all, s)
	}
	if o.json {
		return printJSON(os.Stdout, all)
	}
	return printSaturations(os.Stdout, all)
}

// climb stops after two steps that do no more, since one may be noise.
func (p pressure) climb(ctx context.Context, h *household, length time.Duration) (saturation, error) {
	fmt.Fprintln(os.Stderr, p.name)
	s := saturation{Load: p.name, Unit: p.unit}
	if _, err := p.apply(ctx, h, 1, length/5); err != nil {
		return s, fmt.Errorf("warming up: %w", err)
	}
	for atOnce := p.least; atOnce <= p.most && atOnce <= 4*cmp.Or(s.At.AtOnce, p.least); atOnce *= 2 {
		now, err := p.apply(ctx, h, atOnce, length)
		if err != nil {
			return s, fmt.Errorf("%d at once: %w", atOnce, err)
		}
		if s.Steps = append(s.Steps, now); atOnce == p.least || now.P99 <= slowest && now.Rate >= rise*s.At.Rate {
			s.At = now
		}
	}
	// What holds a hub back shows best in the first step that it could not follow.
	if next := slices.Index(s.Steps, s.At) + 1; next < len(s.Steps) {
		s.Limit = s.Steps[next].limit()
	} else {
		s.Limit = "nothing, up to the most that is tried"
	}
	return s, nil
}

func (u usage) limit() string {
	switch {
	case u.Machine >= 0.85:
		return "CPU"
	case u.Disk >= 0.6:
		return "the committer's sync"
	case u.Machine+u.Disk >= 1:
		return "CPU and the committer's sync, in turn"
	}
	return "a wait for neither CPU nor disk"
}

// watched gives a hub's usage during some work.
func watched(hub *child, work func() error) (usage, error) {
	done := make(chan struct{})
	var workErr error
	go func() { workErr = work(); close(done) }()
	u, err := hub.usageUntil(done)
	return u, errors.Join(workErr, err)
}

// repeating has each caller make one request after another, and at least one.
func repeating(request, want string) func(context.Context, *household, int, time.Duration) (step, error) {
	return func(ctx context.Context, h *household, callers int, length time.Duration) (step, error) {
		group, ctx := errgroup.WithContext(ctx)
		times, began := make([][]time.Duration, callers), time.Now()
		for i := range callers {
			group.Go(func() (err error) {
				for more := true; more; more = err == nil && time.Since(began) < length {
					e := h.errand(ctx)
					_, took := e.check(call{request: request, want: want})
					times[i], err = append(times[i], took), e.err
				}
				return err
			})
		}
		u, err := watched(h.speaker, group.Wait)
		all := slices.Concat(times...)
		return step{callers, float64(len(all)) / time.Since(began).Seconds(), p99(all).Seconds() * 1000, u}, err
	}
}

// conversing has the hub speak in each conversation, to a reader on its peer. Only the streaming is watched.
func conversing(ctx context.Context, h *household, conversations int, length time.Duration) (_ step, err error) {
	const interval = time.Second / 50
	src := startSource(load{conversations: conversations, tokens: max(int(length/interval), 1), interval: interval})
	defer src.Close()
	use := func(modelURL string) error {
		e := h.errand(ctx)
		e.fail(h.useModel(modelURL))
		e.await("GET /api/status", `"online":1`) // It also has the hub read its files.
		return e.err
	}
	if err := use(src.URL); err != nil {
		return step{}, err
	}
	defer func() { err = errors.Join(err, use(h.model.URL)) }()
	var (
		u       usage
		readers []*reader
	)
	group, streaming := errgroup.WithContext(ctx)
	group.Go(func() (err error) { readers, err = stream(streaming, site{}, src, &h.pair); return err })
	group.Go(func() (err error) {
		if _, err = receive(streaming, src.released); err == nil {
			u, err = watched(h.speaker, func() error { _, err := receive(streaming, src.read); return err })
		}
		return err
	})
	if err := group.Wait(); err != nil {
		return step{}, err
	}
	values := measure(src, readers).values
	return step{conversations, values[tokenRate], values[latency], u}, nil
}

func printSaturations(w io.Writer, all []saturation) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "LOAD\tAT ONCE\tRATE\tP99 MS\tHUB'S CPU\tMACHINE'S\tDISK WAIT\tSATURATED BY")
	for _, s := range all {
		for _, at := range s.Steps {
			fmt.Fprintf(table, "%s\t%d\t%s %s\t%s\t%.0f%%\t%.0f%%\t%.0f%%\t%s\n", s.Load, at.AtOnce, figure(at.Rate), s.Unit, figure(at.P99),
				100*at.Hub, 100*at.Machine, 100*at.Disk, map[bool]string{true: s.Limit, false: "-"}[at == s.At])
		}
	}
	return table.Flush()
}
