package agent

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

// past is what a run had journalled before a restart. The run is taken up by
// doing it again from its start, with each step that is here given and not done.
type past struct {
	steps map[[2]string]Step // by type and key
	calls map[string]map[string]tool.Record
}

// takeUp takes up what the run had done and spent.
func (r *run) takeUp(steps []Step) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.past = past{map[[2]string]Step{}, map[string]map[string]tool.Record{}}
	for _, step := range steps {
		switch r.record.Tokens += step.Tokens; {
		case step.Tool != "" || step.Type == tool.TypeResult:
			if r.past.calls[step.Key] == nil {
				r.past.calls[step.Key] = map[string]tool.Record{}
				r.record.ToolCalls++
			}
			if r.past.calls[step.Key][step.Type] = step.Record; step.FromPeer {
				r.Taint()
			}
		default:
			r.read(step.Origin)
			for _, id := range step.Memories {
				r.given = append(r.given, Recalled{ID: id})
			}
			if r.past.steps[[2]string{step.Type, step.Key}] = step; step.Tokens > 0 {
				r.record.ModelCalls++
			}
		}
	}
}

func (p past) step(kind, key string) (Step, bool) {
	step, done := p.steps[[2]string{kind, key}]
	return step, done && key != ""
}

// writes tells of the calls under a path that may have changed something, for
// whoever learns only that the work has failed, and might otherwise repeat them.
func (r *run) writes(path string) (told string) {
	_ = r.runner.Store.View(func(s *store.Snapshot) error { // The failure itself is reported in any case.
		told, _ = writesOf(s, r.id, path)
		return nil
	})
	return told
}

// writesOf counts a message to an outside agent as one. It also reports whether one of them has no result.
func writesOf(s *store.Snapshot, id, path string) (told string, open bool) {
	outcomes := map[string]string{}
	records := store.Decode[tool.Record](s, Stream(id))
	for _, record := range records {
		switch record.Type {
		case tool.TypeResult:
			outcomes[record.Key] = toolMessage(record).Text
		case StepModel:
			outcomes[record.Key] = "a reply"
		}
	}
	for _, call := range records {
		if outcome, ended := outcomes[call.Key]; (call.Type == StepSent || call.Type == tool.TypeCall && call.Digest != "") && strings.HasPrefix(call.Key, path) {
			told, open = told+fmt.Sprintf("\n- %s %.300s, which gave: %.300s", cmp.Or(call.Tool, call.Agent), call.Arguments, cmp.Or(outcome, "no result")), open || !ended
		}
	}
	if told == "" {
		return "", false
	}
	return "\nThese calls had been made by then:" + told, open
}
