package agent

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/retention"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// RunDetail is a Run with all that happened in it.
type RunDetail struct {
	Run
	Steps []Step `json:"steps"`
}

// read gives a run as it stands. What a live one has spent is stored only at its end.
func (r *Runner) read(s *store.Snapshot, id string) (record Run) {
	s.Get(runPrefix+id, &record)
	if current, ok := r.live.Load(id); ok && record.State == Running {
		return current.(*run).now()
	}
	return record
}

// Runs gives a page of runs, newest first.
func (r *Runner) Runs(who auth.Caller, page store.Page) (runs []Run, next uint64, err error) {
	if err := who.May(auth.Read); err != nil {
		return nil, 0, err
	}
	err = r.Store.View(func(s *store.Snapshot) error {
		var ids []string
		ids, next = s.Newest(runsStream, page)
		runs = make([]Run, len(ids))
		for i, id := range ids {
			runs[i] = r.read(s, id)
		}
		return nil
	})
	return runs, next, err
}

// Find gives the run whose id starts as typed.
func (r *Runner) Find(who auth.Caller, typed string) (Run, error) {
	detail, err := r.find(who, typed, false)
	return detail.Run, err
}

// Show is Find, with the run's steps.
func (r *Runner) Show(who auth.Caller, typed string) (RunDetail, error) {
	return r.find(who, typed, true)
}

func (r *Runner) find(who auth.Caller, typed string, withSteps bool) (detail RunDetail, err error) {
	id, err := r.Store.Resolve("run", typed, "hubbub run list")
	if err = cmp.Or(who.May(auth.Read), err); err == nil {
		err = r.Store.View(func(s *store.Snapshot) error {
			if detail.Run = r.read(s, id); detail.ID == "" {
				return refusal.NotFound.Errorf("there is no run %s any more", id)
			} else if withSteps {
				detail.Steps = store.Decode[Step](s, Stream(id))
			}
			return nil
		})
	}
	return detail, retention.Explain(r.Store, runsStream, err)
}

// Asked gives the message that a run answers.
func (r *Runner) Asked(who auth.Caller, id string) (string, error) {
	var first Step
	err := r.Store.View(func(s *store.Snapshot) error { return json.Unmarshal(s.Entry(Stream(id), 1).GetBody(), &first) })
	return first.Arguments, cmp.Or(who.May(auth.Read), err)
}

// Cancel stops a run with its whole tree, and waits for it to end.
func (r *Runner) Cancel(ctx context.Context, who auth.Caller, typed string) (Run, error) {
	found, err := r.Find(who, typed)
	if err = cmp.Or(who.May(auth.Admin), err); err != nil {
		return Run{}, err
	}
	if !found.Ended.IsZero() || !r.Stop(ctx, found.ID, errCancelled) {
		return Run{}, refusal.Conflict.Errorf("run %s is not under way; it is %s", found.ID, found.State)
	}
	return r.Find(who, found.ID)
}

// Stop ends a run for a reason, and waits for that. It reports whether the run was under way.
func (r *Runner) Stop(ctx context.Context, id string, reason error) bool {
	current, live := r.live.Load(id)
	if live {
		current.(*run).stop(reason)
		select {
		case <-current.(*run).left:
		case <-ctx.Done():
		}
	}
	return live
}
