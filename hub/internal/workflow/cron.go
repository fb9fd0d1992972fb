package workflow

import (
	"context"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// cronTimer is followed by a trigger's id.
const cronTimer = "workflow-cron"

// setCron counts from now, so that however many times were missed, one execution makes up for them. It gives the time in the cron's zone.
func (w *Workflows) setCron(tx *store.Tx, id string, t trigger) time.Time {
	times, err := schedule.ParseCron(t.Cron, t.Timezone)
	if err != nil { // It has come for the last time.
		return time.Now()
	}
	w.timers.Set(tx, cronTimer+"/"+id, times.Next(time.Now()))
	return times.Local(time.Now())
}

func (w *Workflows) tick(_ context.Context, timer schedule.Timer) (err error) {
	id := strings.TrimPrefix(timer.Name, cronTimer+"/")
	t, loaded := triggersOf(w.config.Now())[id]
	var v version
	if loaded {
		if v, err = w.versionOf(t.of); err != nil {
			return err
		}
	}
	return w.store.Update(func(tx *store.Tx) error {
		switch {
		case !schedule.Take(tx, timer):
		case !loaded: // Its file has a fault. If the trigger were gone, so would its timer be.
			w.timers.Set(tx, timer.Name, time.Now().Add(10*time.Second))
		default:
			now := w.setCron(tx, id, t)
			w.begin(tx, v, occasion{
				by: "cron " + t.Cron, request: "It is " + now.Format("Monday, 2 January 2006, 15:04") + ".", asked: t.Request,
				details: map[string]any{"kind": "cron", "time": now.Format(time.RFC3339)},
			})
		}
		return nil
	})
}
