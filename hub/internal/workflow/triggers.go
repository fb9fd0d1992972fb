package workflow

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/workflow/plan"
)

const (
	// armedKey has the file of each trigger that is armed. Each has a timer, or a cursor of its own.
	armedKey     = "workflow-triggers"
	cursorPrefix = "workflow-cursor/"
)

// trigger is one of a workflow's.
type trigger struct {
	config.Trigger
	of *config.Workflow
}

// triggersOf gives those that the hub itself fires, by their ids. A trigger keeps its id, and so its place, when the rest of the file changes.
func triggersOf(files *config.Config) map[string]trigger {
	all := map[string]trigger{}
	for _, w := range files.Workflows {
		for _, t := range w.Triggers {
			if t.Cron != "" || streamOf(t) != "" {
				all[triggerID(w, t)] = trigger{t, w}
			}
		}
	}
	return all
}

func triggerID(w *config.Workflow, t config.Trigger) string {
	return fmt.Sprintf("%s/%.8x", strings.ToLower(w.Name), sha256.Sum256([]byte(plan.Identity(t))))
}

// lookOut reads the files after each event too, since one can come before the hub has noticed the save of its trigger.
func (w *Workflows) lookOut(ctx context.Context, files *config.Config) error {
	const rest = 20 * time.Millisecond // so that a flood of events costs few readings
	news := background.NewSignal()
	for _, stream := range triggerStreams {
		stop, err := w.store.Notify(stream, news)
		if err != nil {
			return err
		}
		defer stop()
	}
	for {
		select {
		case <-files.Replaced():
		case <-news:
		case <-ctx.Done():
			return nil
		}
		var err error
		if files, err = w.look(); err != nil {
			return err
		}
		background.Sleep(ctx, rest)
	}
}

func (w *Workflows) heads() (map[string]uint64, error) {
	return store.Read(w.store, func(s *store.Snapshot) (map[string]uint64, error) {
		heads := map[string]uint64{}
		for _, stream := range triggerStreams {
			heads[stream] = s.Head(stream).Seq
		}
		return heads, nil
	})
}

// arm makes the triggers agree with the files.
func (w *Workflows) arm(files *config.Config) error {
	w.arming.Lock()
	defer w.arming.Unlock()
	if files != w.config.Now() || files == w.armed { // A newer version will be armed.
		return nil
	}
	return w.agree(files)
}

// look reads the files and arms them. Events from before that are then too old for any trigger that is yet to come.
func (w *Workflows) look() (*config.Config, error) {
	w.arming.Lock()
	defer w.arming.Unlock()
	heads, err := w.heads()
	files := w.config.Refresh()
	if err == nil && files != w.armed {
		err = w.agree(files)
	}
	if err == nil {
		w.passed = heads
	}
	return files, err
}

// agree keeps the place of a trigger whose file has a fault, and so loses no event while a person mends it.
func (w *Workflows) agree(files *config.Config) error {
	wanted, armed := triggersOf(files), map[string]string{}
	if _, err := w.store.Get(armedKey, &armed); err != nil {
		return err
	}
	next := maps.Clone(armed)
	maps.DeleteFunc(next, func(_, file string) bool { return files.Problems[file] == nil })
	for id, t := range wanted {
		next[id] = t.of.Source.File
	}
	for id, stop := range w.listeners {
		if _, kept := wanted[id]; !kept {
			stop()
			delete(w.listeners, id)
		}
	}
	if !maps.Equal(armed, next) {
		if err := w.store.Update(func(tx *store.Tx) error { w.rearm(tx, armed, next, wanted); return nil }); err != nil {
			return err
		}
	}
	for id, t := range wanted {
		if stream := streamOf(t.Trigger); stream != "" && w.listeners[id] == nil {
			var ctx context.Context
			ctx, w.listeners[id] = context.WithCancel(w.work.Context())
			w.work.Go(func(context.Context) {
				w.follow(ctx, stream, cursorPrefix+id, func(body []byte) (effect, error) { return w.react(id, body) })
			})
		}
	}
	w.armed = files
	return nil
}

func (w *Workflows) rearm(tx *store.Tx, armed, next map[string]string, wanted map[string]trigger) {
	for id := range armed {
		if next[id] == "" {
			schedule.Cancel(tx, cronTimer+"/"+id)
			tx.Delete(cursorPrefix + id)
		}
	}
	for id, t := range wanted {
		if armed[id] == "" && t.Cron != "" {
			w.setCron(tx, id, t)
		} else if armed[id] == "" {
			tx.Put(cursorPrefix+id, w.passed[streamOf(t.Trigger)])
		}
	}
	tx.Put(armedKey, next)
}
