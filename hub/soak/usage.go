package main

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strconv"
	"time"
)

// gauge is something of which a hub must not need ever more.
type gauge struct {
	name, metric string
	unit         float64
	// slack is how far it may rise after the warm-up.
	slack float64
	// loaded ones are read under load. The collector hardly runs in a quiet hub, so there they would show the audit.
	loaded bool
}

var gauges = []gauge{
	{name: "goroutines", metric: "go_goroutines", unit: 1, slack: 10},
	{name: "descriptors", metric: "process_open_fds", unit: 1, slack: 10},
	{name: "live heap, MiB", metric: "go_gc_heap_live_bytes", unit: 1 << 20, slack: 8, loaded: true},
	{name: "anonymous memory, MiB", metric: "RssAnon", unit: 1 << 10, slack: 24, loaded: true},
}

// judged leaves memory out of a short soak, whose warm-up has too few collections to show a floor.
func (g gauge) judged() bool { return !g.loaded || *length >= 5*time.Minute }

// usages holds the lowest reading of each gauge on each steady hub. Work in flight lifts a reading, and a leak lifts them all.
type usages map[*hub]map[gauge]float64

// watch reads the loaded gauges, or the others, until ctx ends.
func (s *soak) watch(ctx context.Context, lowest usages, loaded bool) {
	for more := true; more; more = ctx.Err() == nil {
		for _, h := range s.steady() {
			s.excuse(h, s.read(h, lowest, loaded))
		}
		sleep(ctx, 500*time.Millisecond)
	}
}

func (s *soak) read(h *hub, lowest usages, loaded bool) error {
	metrics, err := h.raw(s.ctx, http.MethodGet, "/metrics", "", http.Header{})
	status, statusErr := os.ReadFile(fmt.Sprintf("/proc/%d/status", h.pid))
	if err = cmp.Or(err, statusErr); err != nil {
		return err
	}
	if lowest[h] == nil {
		lowest[h] = map[gauge]float64{}
	}
	for _, g := range gauges {
		found := regexp.MustCompile(`(?m)^` + g.metric + `:?\s+(\S+)`).FindSubmatch(append(metrics, status...))
		if found == nil {
			return fmt.Errorf("it tells no %s", g.metric)
		}
		value, err := strconv.ParseFloat(string(found[1]), 64)
		if err != nil {
			return err
		}
		if before, read := lowest[h][g]; g.loaded == loaded && (!read || value/g.unit < before) {
			lowest[h][g] = value / g.unit
		}
	}
	return nil
}

// rest reads quiet hubs. Their idle connections go first, as those follow the peak of the load; a leaked one is not idle.
func (s *soak) rest(lowest usages) {
	http.DefaultClient.CloseIdleConnections()
	for _, h := range s.hubs {
		h.model.Config.SetKeepAlivesEnabled(false)
		defer h.model.Config.SetKeepAlivesEnabled(true)
	}
	ctx, stop := context.WithTimeout(s.ctx, min(*length/10, 10*time.Second))
	defer stop()
	s.watch(ctx, lowest, false)
}

// grown gives the first gauge that has risen past its slack.
func grown(warm, end usages) error {
	for h := range warm {
		for _, g := range gauges {
			if g.judged() && end[h][g] > warm[h][g]+g.slack {
				return fmt.Errorf("%s has grown: %s from %.0f to %.0f, which is more than %.0f", h.name, g.name, warm[h][g], end[h][g], g.slack)
			}
		}
	}
	return nil
}
