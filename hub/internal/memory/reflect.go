package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/words"
)

const (
	mindPrefix = "mind/" // shelf → mind
	// reflectTimer is followed by a shelf. It is set for as long as that has messages to reflect on.
	reflectTimer = "reflect"
	// batchSize is about how many bytes of messages a model reflects on at once.
	batchSize  = 24 << 10
	firstRetry = 10 * time.Minute
)

// mind is how far an agent has reflected.
type mind struct {
	Through  uint64 // the Seq of the last message
	Last     time.Time
	Failures int // in a row
	Error    string
}

func mindOf(s *store.Snapshot, shelf string) (m mind) {
	s.Get(mindPrefix+shelf, &m)
	return m
}

// behind reports whether there is a message to reflect on.
func (m mind) behind(s *store.Snapshot, shelf string) bool {
	for range s.Scan(listPrefix+shelf+"/"+Message+"/", placeOf(m.Through+1), store.Ascending) {
		return true
	}
	return false
}

func (ms *Memories) planReflection(tx *store.Tx, agent string) {
	name := reflectTimer + "/" + shelfOf(agent)
	if _, set := schedule.Find(&tx.Snapshot, name); !set {
		ms.timers.Set(tx, name, ms.timers.Now().Add(time.Duration(ms.config.Now().Memory.ReflectEvery)))
	}
}

// reflectWhenDue first moves the timer on, so that a reflection that a restart cuts short is begun again,
// as is that of an agent whose file has a fault.
func (ms *Memories) reflectWhenDue(_ context.Context, timer schedule.Timer) error {
	shelf := strings.TrimPrefix(timer.Name, reflectTimer+"/")
	t, unable := ms.thinker(shelf)
	again, err := store.Write(ms.store, func(tx *store.Tx) (bool, error) {
		again := schedule.Take(tx, timer) && (unable == nil || refusal.CodeOf(unable) == refusal.Invalid)
		if again {
			ms.timers.Set(tx, timer.Name, ms.timers.Now().Add(firstRetry))
		}
		return again, nil
	})
	if err != nil || !again || unable != nil {
		return err
	} else if _, begun := ms.begun.LoadOrStore(shelf, true); begun {
		return nil
	}
	ms.due.Go(func(ctx context.Context) {
		defer ms.begun.Delete(shelf)
		if _, err := ms.reflect(ctx, t); err != nil && ctx.Err() == nil {
			ms.log.Warn("a reflection failed, and will be tried again", "agent", t.agent, "error", err)
		}
	})
	return nil
}

// thinker is an agent, and the model with which it reflects.
type thinker struct{ agent, model string }

func (ms *Memories) thinker(name string) (thinker, error) {
	files := ms.config.Recent()
	a, err := files.Agent(name)
	if err != nil {
		return thinker{}, err
	}
	t := thinker{a.Name, cmp.Or(files.Memory.Model, a.Model)}
	if !a.Memory {
		return t, refusal.Conflict.Errorf("%s has `memory: false`", a.Source.File)
	} else if t.model == "" {
		return t, refusal.Conflict.Errorf("%s is a plugin, and has no model to reflect with; name one under `memory.model`", a.Name)
	}
	_, err = files.Model(t.model)
	return t, err
}

// Reflected is what came of a reflection.
type Reflected struct {
	Messages int      `json:"messages" doc:"How many were new"`
	Notes    []Memory `json:"notes"`
}

// Reflect has an agent turn its new messages into notes now.
func (ms *Memories) Reflect(ctx context.Context, who auth.Caller, agent string) (Reflected, error) {
	t, err := ms.thinker(agent)
	if err = cmp.Or(who.May(auth.Admin), err); err != nil {
		return Reflected{}, err
	}
	done, err := ms.reflect(ctx, t)
	if err != nil && refusal.CodeOf(err) == refusal.Internal {
		err = refusal.Unreachable.Errorf("%s could not reflect: %v; its messages are kept, and it will try again", t.agent, err)
	}
	return done, err
}

var errOvertaken = errors.New("a memory was deleted or corrected meanwhile")

func (m Memory) changedIn(s *store.Snapshot) bool {
	now, found := load(s, m.ID)
	return !found || !now.Time.Equal(m.Time) || now.CorrectedBy != m.CorrectedBy || m.Answer != "" && now.standing(s).Answer == ""
}

// reflect goes on until the agent has no new message.
func (ms *Memories) reflect(ctx context.Context, t thinker) (done Reflected, err error) {
	select {
	case ms.reflecting <- struct{}{}:
		defer func() { <-ms.reflecting }()
	case <-ctx.Done():
		return done, ctx.Err()
	}
	done.Notes = []Memory{}
	for more := true; more && (err == nil || errors.Is(err, errOvertaken)); {
		more, err = ms.reflectOnce(ctx, t, &done)
	}
	if err == nil || ctx.Err() != nil {
		return done, err
	}
	return done, errors.Join(err, ms.store.Update(func(tx *store.Tx) error {
		m := mindOf(&tx.Snapshot, shelfOf(t.agent))
		ms.timers.Set(tx, reflectTimer+"/"+shelfOf(t.agent), ms.timers.Now().Add(min(firstRetry<<min(m.Failures, 10), day)))
		m.Failures, m.Error = m.Failures+1, fmt.Sprintf("%.1000s", err)
		tx.Put(mindPrefix+shelfOf(t.agent), m)
		return nil
	}))
}

// unreflected gives the next messages. After each failure it gives half as many, in case they were too much for the model.
func unreflected(s *store.Snapshot, shelf string, now time.Time) (batch []Memory) {
	m := mindOf(s, shelf)
	room := batchSize >> min(m.Failures, 8)
	for message := range under(s, listPrefix+shelf+"/"+Message, placeOf(m.Through+1), store.Ascending) {
		message = message.inShort(now).standing(s)
		message.Answer = words.Shorten(message.Answer, MaxText/2)
		if room -= len(message.Text) + len(message.Answer) + 200; room < 0 && batch != nil {
			break
		}
		batch = append(batch, message)
	}
	return batch
}

// reflectOnce stores the notes of one batch in the transaction that moves past it, so a failure loses nothing and repeats nothing.
func (ms *Memories) reflectOnce(ctx context.Context, t thinker, done *Reflected) (more bool, err error) {
	shelf := shelfOf(t.agent)
	batch, err := store.Read(ms.store, func(s *store.Snapshot) ([]Memory, error) { return unreflected(s, shelf, ms.timers.Now()), nil })
	if err != nil {
		return true, err
	}
	notes, read, err := ms.draw(ctx, t, batch)
	if err != nil {
		return true, err
	}
	more = true
	err = ms.store.Update(func(tx *store.Tx) (err error) {
		if slices.ContainsFunc(read, func(m Memory) bool { return m.changedIn(&tx.Snapshot) }) {
			return errOvertaken
		}
		for i := 0; i < len(notes) && err == nil; i++ {
			notes[i], err = ms.write(tx, notes[i])
		}
		m := mindOf(&tx.Snapshot, shelf)
		if m.Failures, m.Error = 0, ""; batch != nil {
			m.Through, m.Last = batch[len(batch)-1].Seq, ms.timers.Now().UTC()
		}
		tx.Put(mindPrefix+shelf, m)
		if more = m.behind(&tx.Snapshot, shelf); !more {
			schedule.Cancel(tx, reflectTimer+"/"+shelf)
		}
		return err
	})
	if err == nil {
		done.Messages, done.Notes = done.Messages+len(batch), append(done.Notes, notes...)
	}
	return more, err
}
