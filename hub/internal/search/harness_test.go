package search

import (
	"flag"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"go.uber.org/goleak"

	"github.com/hubbub/hubbub/hub/internal/store"
)

// The flag -rapid.seed tries another.
func init() { _ = flag.Set("rapid.seed", "1") }

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var quiet = slog.New(slog.DiscardHandler)

func must(t interface{ Fatal(...any) }, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

// shelf is a store of items with an index. Each version of an item is an entry
// of a stream of its own: a line of tags and then the text, or nothing once it is removed.
type shelf struct {
	testing.TB
	dir     string
	data    *store.Store
	index   *Index
	loads   atomic.Int64
	hook    atomic.Pointer[func()]
	failure atomic.Pointer[error] // of every load
}

func newShelf(t testing.TB) *shelf {
	data, err := store.Open(t.TempDir(), quiet)
	must(t, err)
	s := &shelf{TB: t, dir: filepath.Join(t.TempDir(), "search"), data: data}
	s.open()
	t.Cleanup(func() {
		s.index.Close()
		must(t, data.Close())
	})
	return s
}

func (s *shelf) open() {
	s.index = Open(s.dir, s.data, Source{Stream: "changes", IDs: func(body []byte) []string { return strings.Fields(string(body)) }, Load: s.load}, quiet)
}

func (s *shelf) reopen() {
	s.index.Close()
	s.open()
}

func (s *shelf) beforeNextLoad(hook func()) { s.hook.Store(&hook) }

func (s *shelf) load(id string) (item Item, found bool, err error) {
	s.loads.Add(1)
	if hook := s.hook.Swap(nil); hook != nil {
		(*hook)()
	}
	if err := s.failure.Load(); err != nil {
		return item, false, *err
	}
	err = s.data.View(func(snapshot *store.Snapshot) error {
		var tags string
		tags, item.Text, found = strings.Cut(string(snapshot.Entry("item/"+id, snapshot.Head("item/"+id).Seq).Body), "\n")
		item.Tags = strings.Fields(tags)
		return nil
	})
	return item, found, err
}

func write(tx *store.Tx, id, body string) {
	tx.Append("item/"+id, []byte(body))
	tx.Append("changes", []byte(id))
}

func (s *shelf) write(id, body string) {
	if err := s.data.Update(func(tx *store.Tx) error { write(tx, id, body); return nil }); err != nil {
		s.Error(err)
	}
}

func (s *shelf) put(id, text string, tags ...string) { s.write(id, strings.Join(tags, " ")+"\n"+text) }
func (s *shelf) remove(id string)                    { s.write(id, "") }

func (s *shelf) search(q Query) []Hit {
	s.Helper()
	hits, err := s.index.Search(s.Context(), q)
	if err != nil {
		s.Errorf("%s: %v", q.Text, err)
	}
	return hits
}

func ids(hits []Hit) (ids []string) {
	for _, hit := range hits {
		ids = append(ids, hit.ID)
	}
	return ids
}

// expect wants these ids, in any order.
func (s *shelf) expect(query string, want ...string) {
	s.Helper()
	got := ids(s.search(Query{Text: query, Limit: 1000}))
	if slices.Sort(got); !slices.Equal(got, want) {
		s.Errorf("%s found %v, want %v", query, got, want)
	}
}
