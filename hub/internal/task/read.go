package task

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/contract"
)

// public leaves out what is for the agent's own side.
func (e Entry) public() Entry {
	if e.Run = ""; e.Origin == contract.OriginPerson {
		e.Origin, e.Text = "", ""
	}
	return e
}

func (r *record) shown(s *store.Snapshot) Task {
	shown := r.Task
	for _, e := range store.Decode[Entry](s, r.stream()) {
		shown.Entries = append(shown.Entries, e.public())
	}
	return shown
}

// Get gives one of the caller's tasks.
func (t *Tasks) Get(who auth.Caller, name, id string) (Task, error) {
	d, err := t.deskOf(who, name)
	if err != nil {
		return Task{}, err
	}
	return store.Read(t.store, func(s *store.Snapshot) (Task, error) {
		r, err := d.find(s, id)
		if err != nil {
			return Task{}, err
		}
		return r.shown(s), nil
	})
}

// owned yields the tasks of a desk's key, or of all that start with an owner's part of it.
func owned(s *store.Snapshot, key string) iter.Seq[*record] {
	return func(yield func(*record) bool) {
		for rest := range s.Scan(ownedPrefix+key, "", store.Descending) {
			var id string
			r := new(record)
			if s.Get(ownedPrefix+key+rest, &id); s.Get(recordPrefix+id, r) && !yield(r) {
				return
			}
		}
	}
}

// Listing is a page of a caller's tasks, the last to change first. Total counts those of every page, and Next is "" after the last.
type Listing struct {
	Tasks []Task
	Total int
	Next  string
}

// place orders a listing, and is its cursor. Seq would tell a caller how many tasks the others have begun.
func (r *record) place() string { return fmt.Sprintf("%019d-%s", r.Updated.UnixNano(), r.ID) }

var validPlace = regexp.MustCompile(`^(\d{19}-\w+)?$`)

// maxPage bounds, in bytes, the entries of a page beyond its first task.
const maxPage = 8 << 20

// List gives, from an earlier Next on, those that are wanted, which it asks without their entries.
func (t *Tasks) List(who auth.Caller, name, from string, limit int, wanted func(Task) bool) (Listing, error) {
	d, err := t.deskOf(who, name)
	if err != nil {
		return Listing{}, err
	} else if !validPlace.MatchString(from) {
		return Listing{}, refusal.Invalid.Errorf("no page begins at %.80q", from)
	}
	return store.Read(t.store, func(s *store.Snapshot) (l Listing, _ error) {
		var places []string
		for r := range owned(s, d.key()) {
			if wanted(r.Task) {
				places = append(places, r.place())
			}
		}
		slices.Sort(places)
		l.Total = len(places)
		size := int64(0)
		for _, place := range slices.Backward(places) {
			if from != "" && place > from {
				continue
			} else if len(l.Tasks) == limit || size > maxPage {
				l.Next = place
				break
			}
			var r record
			_, id, _ := strings.Cut(place, "-")
			s.Get(recordPrefix+id, &r)
			l.Tasks, size = append(l.Tasks, r.shown(s)), size+r.Bytes
		}
		return l, nil
	})
}

// News is an Entry or, with none, more of the reply of a turn.
type News struct {
	*Entry
	Turn int
	Text string
}

// Follow yields what comes after a task as it was shown, until it no longer works. Text that is waiting comes as one piece.
func (t *Tasks) Follow(ctx context.Context, from Task) iter.Seq2[News, error] {
	return func(yield func(News, error) bool) {
		signal := store.NewSignal()
		follower, err := t.store.Follow(recordPrefix+from.ID, uint64(len(from.Entries)), signal)
		if err != nil {
			yield(News{}, err)
			return
		}
		defer follower.Close()
		for {
			select {
			case <-signal:
			case <-ctx.Done():
				yield(News{}, fmt.Errorf("the hub is stopping, or the token has been revoked: %w", ctx.Err()))
				return
			}
			update, err := follower.Next()
			for _, piece := range update.Preview.GetPieces() {
				if !yield(News{Turn: int(update.Preview.Tag), Text: piece.Text}, nil) {
					return
				}
			}
			for _, entry := range update.Entries {
				var e Entry
				if err = cmp.Or(err, json.Unmarshal(entry.Body, &e)); err == nil && (!yield(News{Entry: new(e.public())}, nil) || e.State != Working) {
					return
				}
			}
			if err != nil {
				yield(News{}, err)
				return
			}
		}
	}
}
