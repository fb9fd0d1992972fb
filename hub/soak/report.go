package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"sync"
	"text/tabwriter"
)

// What is counted, beside the faults.
const (
	unanswered    = "requests to a hub that was down"
	conversations = "conversations"
	messages      = "messages"
	versions      = "document versions"
	copies        = "copies on peers"
	executions    = "executions"
)

type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(what string, n int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.counts == nil {
		t.counts = map[string]int{}
	}
	t.counts[what] += n
}

func (s *soak) report(warm, end usages) error {
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	defer table.Flush()
	fmt.Fprintf(table, "\n%d hubs, %s, seed %d\n\n", len(s.hubs), *length, *seed)
	for _, f := range s.faults() {
		fmt.Fprintf(table, "%s\t%d\n", f.name, s.tally.counts[f.name])
	}
	lost, lostErr := s.lan.dropped(loss)
	cut, cutErr := s.lan.dropped(partition)
	fmt.Fprintf(table, "frames lost; cut off\t%d; %d\n%s\t%d\n\n", lost, cut, unanswered, s.tally.counts[unanswered])
	for _, what := range []string{conversations, messages, versions, copies, executions} {
		fmt.Fprintf(table, "%s\t%d\n", what, s.held.counts[what])
	}
	fmt.Fprint(table, "\nnever killed")
	for _, g := range gauges {
		fmt.Fprint(table, "\t", g.name, map[bool]string{false: " (too short to judge)"}[g.judged()])
	}
	for _, h := range s.steady() {
		fmt.Fprint(table, "\n", h.name)
		for _, g := range gauges {
			fmt.Fprintf(table, "\t%.0f → %.0f", warm[h][g], end[h][g])
		}
	}
	fmt.Fprint(table, "\n\n")
	if err := cmp.Or(lostErr, cutErr); err != nil || lost+cut == 0 {
		return cmp.Or(err, errors.New("the switch has dropped nothing, so this shows nothing"))
	}
	return nil
}
