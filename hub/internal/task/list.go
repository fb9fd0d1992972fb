package task

import (
	"cmp"
	"fmt"
	"iter"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// shelf names a desk's tasks that are in a state or, with "", all of them.
func (d desk) shelf(state string) string {
	return d.Owner + "/" + state + "/" + strings.ToLower(d.Agent) + "/"
}

// place orders a shelf, and is a listing's cursor. A serial number would tell a caller how many tasks the others have begun.
func (r *record) place() string { return fmt.Sprintf("%019d-%s", r.Updated.UnixNano(), r.ID) }

var validPlace = regexp.MustCompile(`^(\d{19}-\w+)?$`)

func readPlace(place string) (updated time.Time, id string) {
	digits, id, _ := strings.Cut(place, "-")
	nanoseconds, _ := strconv.ParseInt(digits, 10, 64)
	return time.Unix(0, nanoseconds), id
}

func (r *record) shelve(tx *store.Tx) {
	for _, shelf := range []string{r.shelf(""), r.shelf(r.State)} {
		tx.Put(shelfPrefix+shelf+r.place(), true)
		tx.Put(countPrefix+shelf, count(&tx.Snapshot, shelf)+1)
	}
}

func (r *record) unshelve(tx *store.Tx) {
	for _, shelf := range []string{r.shelf(""), r.shelf(r.State)} {
		tx.Delete(shelfPrefix + shelf + r.place())
		tx.Put(countPrefix+shelf, count(&tx.Snapshot, shelf)-1)
	}
}

func count(s *store.Snapshot, shelf string) (n int) {
	s.Get(countPrefix+shelf, &n)
	return n
}

// openOf gives the ids of a token's open tasks, with any agent.
func openOf(s *store.Snapshot, owner string) (ids []string) {
	for _, state := range []string{Working, Asking} {
		for _, name := range s.Names(shelfPrefix + owner + "/" + state + "/") {
			_, id := readPlace(path.Base(name))
			ids = append(ids, id)
		}
	}
	return ids
}

// Filter chooses tasks by each of its fields that is set.
type Filter struct {
	Context, State string
	Since          time.Time
}

// Listing is a page of a caller's tasks, the last to change first. Total counts those of every page, and Next is "" after the last.
type Listing struct {
	Tasks []Task
	Total int
	Next  string
}

// maxPage bounds, in bytes, the entries of a page beyond its first task.
const maxPage = 8 << 20

// List gives those that are wanted, from an earlier Next on.
func (t *Tasks) List(who auth.Caller, name string, wanted Filter, from string, limit int) (Listing, error) {
	d, err := t.deskOf(who, name)
	if err != nil {
		return Listing{}, err
	} else if !validPlace.MatchString(from) {
		return Listing{}, refusal.Invalid.Errorf("no page begins at %.80q", from)
	}
	return store.Read(t.store, func(s *store.Snapshot) (Listing, error) { return d.list(s, wanted, from, limit), nil })
}

func (d desk) list(s *store.Snapshot, wanted Filter, from string, limit int) (l Listing) {
	if wanted.Context == "" && wanted.Since.IsZero() {
		l.Total = count(s, d.shelf(wanted.State))
	} else {
		for range d.places(s, wanted, "") {
			l.Total++
		}
	}
	size := int64(0)
	for place := range d.places(s, wanted, from) {
		if len(l.Tasks) == limit || size > maxPage {
			l.Next = place
			break
		}
		var r record
		_, id := readPlace(place)
		s.Get(recordPrefix+id, &r)
		l.Tasks, size = append(l.Tasks, r.shown(s)), size+r.Bytes
	}
	return l
}

// places yields those of the wanted tasks, newest first. It reads no task but those of a context, which has few.
func (d desk) places(s *store.Snapshot, wanted Filter, from string) iter.Seq[string] {
	all := s.Scan(shelfPrefix+d.shelf(wanted.State), from, store.Descending)
	if wanted.Context != "" {
		var found []string
		for _, r := range d.tasksIn(s, wanted.Context) {
			if cmp.Or(wanted.State, r.State) == r.State && (from == "" || r.place() <= from) {
				found = append(found, r.place())
			}
		}
		slices.Sort(found)
		slices.Reverse(found)
		all = slices.Values(found)
	}
	return func(yield func(string) bool) {
		for place := range all {
			if updated, _ := readPlace(place); updated.Before(wanted.Since) || !yield(place) {
				return
			}
		}
	}
}
