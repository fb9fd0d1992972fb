package schedule

import (
	"context"
	"errors"
	"log/slog"
	"testing"
	"time"

	"github.com/hubbub/hubbub/hub/internal/store"
)

// bench is Timers on a real store, whose kind "t" reports each that it takes.
type bench struct {
	*Timers
	t     *testing.T
	fired chan string
}

func openBench(t *testing.T, dir string) bench {
	log := slog.New(slog.DiscardHandler)
	s, err := store.Open(dir, log)
	if err != nil {
		t.Fatal(err)
	}
	b := bench{New(s, Wall{}, log), t, make(chan string, 200)}
	b.Own("t", func(_ context.Context, timer Timer) error {
		return s.Update(func(tx *store.Tx) error {
			if Take(tx, timer) {
				tx.Then(func() { b.fired <- timer.Name })
			}
			return nil
		})
	})
	return b
}

func (b bench) do(change func(*store.Tx)) {
	if err := b.store.Update(func(tx *store.Tx) error { change(tx); return nil }); err != nil {
		b.t.Fatal(err)
	}
}

func (b bench) set(name string, in time.Duration) {
	b.do(func(tx *store.Tx) { b.Set(tx, name, time.Now().Add(in)) })
}

func (b bench) expect(names ...string) {
	b.t.Helper()
	for _, want := range names {
		select {
		case got := <-b.fired:
			if got != want {
				b.t.Errorf("%s fired, not %s", got, want)
			}
		case <-time.After(3 * time.Second):
			b.t.Errorf("%s never fired", want)
		}
	}
}

func TestTimersFireInOrderAndOnceAcrossRestarts(t *testing.T) {
	dir := t.TempDir()
	b := openBench(t, dir)
	b.set("t/a", -time.Minute)
	b.set("t/b", -time.Hour)
	b.set("t/cancelled", -time.Hour)
	b.set("t/moved", -time.Hour)
	b.do(func(tx *store.Tx) {
		old, _ := Find(&tx.Snapshot, "t/moved")
		Cancel(tx, "t/cancelled")
		if b.Set(tx, "t/moved", time.Now().Add(time.Hour)); Take(tx, old) {
			t.Error("a timer was taken at the time that it had been moved from")
		}
	})
	b.store.Close()

	b = openBench(t, dir)
	stop := b.Start()
	b.expect("t/b", "t/a")
	stop()
	b.store.Close()

	b = openBench(t, dir)
	defer b.store.Close()
	defer b.Start()()
	b.set("t/moved", 10*time.Millisecond)
	b.expect("t/moved")
}

func TestTimerThatCannotFireHoldsUpNoOther(t *testing.T) {
	b := openBench(t, t.TempDir())
	defer b.store.Close()
	b.Own("broken", func(context.Context, Timer) error { return errors.New("no") })
	b.do(func(tx *store.Tx) {
		for i := range 100 {
			b.Set(tx, "broken/"+time.Duration(i).String(), time.Now().Add(-time.Hour))
		}
	})
	b.set("unowned/a", -time.Hour)
	b.set("t/a", 50*time.Millisecond)
	defer b.Start()()
	b.expect("t/a")
	b.do(func(tx *store.Tx) {
		if _, kept := Find(&tx.Snapshot, "broken/1ns"); !kept {
			t.Error("a timer that has not fired is lost")
		}
	})
}
