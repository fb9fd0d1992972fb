// Package schedule owns every durable timer, and reads cron times. Its timers are in
// the store, so one that fell due while the hub was off fires at the next start.
package schedule

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const (
	duePrefix   = "timer-due/" // time, then name → Timer; so the first key is the next to fire
	timerPrefix = "timer/"     // name → Timer
	// look bounds a sleep, which neither a change of the clock nor a suspend would end.
	look       = time.Minute
	retryAfter = 5 * time.Second
)

// Timer is a name and a time. The name starts with its kind and a slash.
type Timer struct {
	Name string
	At   time.Time
}

func (t Timer) key() string { return fmt.Sprintf("%s%020d/%s", duePrefix, t.At.UnixMicro(), t.Name) }

// Owner acts on a timer that is due. It must Take it, in the transaction of its effect.
type Owner func(context.Context, Timer) error

// Clock is the time that timers go by.
type Clock interface {
	Now() time.Time
	// At gives a channel that delivers once the time has come.
	At(time.Time) <-chan time.Time
}

// Wall is the machine's own Clock.
type Wall struct{}

func (Wall) Now() time.Time                  { return time.Now() }
func (Wall) At(t time.Time) <-chan time.Time { return time.After(time.Until(t)) }

// Timers fires the timers of one store.
type Timers struct {
	Clock
	store   *store.Store
	log     *slog.Logger
	owners  map[string]Owner
	changed background.Signal
	putOff  map[string]time.Time // by key: until when, for those that have failed
}

// New makes Timers with no Owners.
func New(s *store.Store, clock Clock, log *slog.Logger) *Timers {
	return &Timers{Clock: clock, store: s, log: log, owners: map[string]Owner{}, changed: background.NewSignal(), putOff: map[string]time.Time{}}
}

// Own says who acts on the timers of a kind. It is called before Start.
func (t *Timers) Own(kind string, owner Owner) { t.owners[kind] = owner }

// Set makes a timer, in place of any with that name.
func (t *Timers) Set(tx *store.Tx, name string, at time.Time) {
	Cancel(tx, name)
	timer := Timer{name, at.UTC()}
	tx.Put(timerPrefix+name, timer)
	tx.Put(timer.key(), timer)
	tx.Then(t.changed.Raise)
}

// Find gives the timer with a name, if it is set.
func Find(s *store.Snapshot, name string) (timer Timer, set bool) {
	set = s.Get(timerPrefix+name, &timer)
	return timer, set
}

// Cancel removes a timer, if it is set.
func Cancel(tx *store.Tx, name string) {
	if timer, set := Find(&tx.Snapshot, name); set {
		tx.Delete(timerPrefix + name)
		tx.Delete(timer.key())
	}
}

// Take removes a timer that has fired. It reports false if that has been cancelled or moved meanwhile.
func Take(tx *store.Tx, fired Timer) bool {
	timer, set := Find(&tx.Snapshot, fired.Name)
	if set = set && timer.At.Equal(fired.At); set {
		Cancel(tx, fired.Name)
	}
	return set
}

// Start fires the timers in their order, until stop is called. With none set, it never wakes.
func (t *Timers) Start() (stop func()) { return background.Start(t.run) }

func (t *Timers) run(ctx context.Context) {
	for ctx.Err() == nil {
		var wake <-chan time.Time
		now := t.Now()
		if wait, err := t.fire(ctx, now); err != nil && ctx.Err() == nil {
			t.log.Error("the timers cannot be read", "error", err)
			wake = t.At(now.Add(retryAfter))
		} else if wait >= 0 {
			wake = t.At(now.Add(min(wait, look)))
		}
		select {
		case <-wake:
		case <-t.changed:
		case <-ctx.Done():
		}
	}
}

// fire does those that are due, and says how long it is until the next, or -1 if there is none.
// One that fails is put off, and holds up no other.
func (t *Timers) fire(ctx context.Context, now time.Time) (wait time.Duration, err error) {
	first, err := t.store.FirstNames(duePrefix, 64+len(t.putOff))
	if err != nil {
		return 0, err
	}
	wait = -1
	within := func(d time.Duration) {
		if wait < 0 || d < wait {
			wait = d
		}
	}
	maps.DeleteFunc(t.putOff, func(_ string, until time.Time) bool { return !until.After(now) })
	for _, key := range first {
		var timer Timer
		if until, failed := t.putOff[key]; failed {
			within(until.Sub(now))
			continue
		} else if _, err := t.store.Get(duePrefix+key, &timer); err != nil {
			return 0, err
		} else if left := timer.At.Sub(now); left > 0 {
			within(left)
			break
		}
		within(0)
		if timer.Name == "" { // It has just been cancelled.
			continue
		} else if err := t.hand(ctx, timer); ctx.Err() != nil {
			break
		} else if err != nil {
			t.log.Error("a timer cannot fire yet", "timer", timer.Name, "error", err)
			t.putOff[key] = t.Now().Add(retryAfter)
		}
	}
	return wait, nil
}

func (t *Timers) hand(ctx context.Context, timer Timer) error {
	kind, _, _ := strings.Cut(timer.Name, "/")
	if owner := t.owners[kind]; owner != nil {
		return owner(ctx, timer)
	}
	return errors.New("nothing owns its kind")
}
