package document

import (
	"context"
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// library is a space in a real store. Its reader subscribes to APIs.
type library struct {
	*Documents
	t                   *testing.T
	back, front, reader project
	pushes              int64
}

func newLibrary(t *testing.T) *library {
	data, err := store.Open(t.TempDir(), slog.New(slog.DiscardHandler))
	l := &library{Documents: &Documents{store: data}, t: t}
	l.must(err)
	t.Cleanup(func() { l.must(data.Close()) })
	_, err = l.CreateSpace(auth.Owner, "shop")
	l.must(err)
	for name, p := range map[string]*project{"back": &l.back, "front": &l.front, "reader": &l.reader} {
		p.Project, err = l.Register(auth.Owner, "shop", NewProject{Name: name, Type: "other"})
		l.must(err)
	}
	_, err = l.Subscribe(auth.Owner, l.reader.ID, Target{Type: "api"})
	l.must(err)
	return l
}

func (l *library) must(err error) {
	l.t.Helper()
	if err != nil {
		l.t.Fatal(err)
	}
}

// publish gives each name a new version, a second after the last, with many in a transaction.
func (l *library) publish(p project, text string, names ...string) {
	body := fmt.Sprint(bodyPrefix, l.pushes)
	l.must(l.store.Update(func(tx *store.Tx) error { tx.AppendText(body, text); return nil }))
	for some := range slices.Chunk(names, 50) {
		l.must(l.store.Update(func(tx *store.Tx) error {
			for _, name := range some {
				doc, _ := documentOf(&tx.Snapshot, ID(p.ID+"/"+name))
				l.pushes++
				doc.publish(tx, p, &version{Version{DocID: doc.ID, Number: doc.Last + 1, Pushed: time.Unix(l.pushes, 0), Size: len(text)}, body})
			}
			return nil
		}))
	}
}

func numbered(name string, count int) (names []string) {
	for i := range count {
		names = append(names, fmt.Sprint(name, i))
	}
	return names
}

// work counts allocations, of which reading one record takes several.
func work(do func()) int {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // How far a second builder runs ahead is a matter of chance.
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	do()
	runtime.ReadMemStats(&after)
	return int(after.Mallocs - before.Mallocs)
}

func TestWorkDoesNotGrowWithWhatAnAnswerLeavesOut(t *testing.T) {
	const added = 2000
	l := newLibrary(t)
	l.publish(l.back, strings.Repeat("long\n", MaxInline/5/2), "api/a", "api/b")
	l.publish(l.front, "short", slices.Concat(numbered("api/old", 30), slices.Repeat([]string{"changelog"}, 2000))...)
	doors := map[string]func() (any, error){
		"attributions": func() (any, error) { return l.Attributions(auth.Owner, "shop", "", "") },
		"a principal":  func() (any, error) { return l.Attributions(auth.Owner, "shop", "", "nobody") },
		"merged":       func() (any, error) { return l.Updates(auth.Owner, l.reader.ID, Wanted{Merged: true}) },
		"a glance":     func() (any, error) { return l.Glance(auth.Owner, "shop", 20) },
		"a history":    func() (any, error) { return l.History(auth.Owner, Ref{DocID: ID(l.front.ID + "/changelog")}, 1) },
	}
	measure := func() map[string]int {
		counts := map[string]int{}
		for name, door := range doors {
			counts[name] = work(func() { _, err := door(); l.must(err) })
		}
		return counts
	}
	before := measure()
	l.publish(l.front, "short", slices.Concat(numbered("api/z", added), slices.Repeat([]string{"changelog"}, added))...)
	for name, after := range measure() {
		if after > before[name]+added {
			t.Errorf("%s took %d allocations, and then %d", name, before[name], after)
		}
	}
}

func TestShareReadsOnlyItsOwnProjectsChanges(t *testing.T) {
	const others = 2000
	l := newLibrary(t)
	l.publish(l.front, "short", numbered("design/d", others)...)
	l.publish(l.back, "short", "design")
	_, err := l.Delete(auth.Owner, l.back.ID, ID(l.back.ID+"/design")) // So there is nothing to send, and no need of a peer.
	l.must(err)
	sh := share{Share: Share{ID: "s", Project: l.back.ID, Outgoing: true, State: Active}}
	l.must(l.store.Update(func(tx *store.Tx) error { tx.Put(sharePrefix+sh.ID, sh); return nil }))
	if spent := work(func() {
		saved := l.store.Changed()
		defer background.Start(func(ctx context.Context) { _ = l.feed(ctx, &sh) })()
		<-saved
	}); spent > others || sh.Cursor != 2 {
		t.Errorf("it took %d allocations to reach change %d", spent, sh.Cursor)
	}
}

func TestAttributionsAreTheNewestOfAllProjectsInOrder(t *testing.T) {
	l := newLibrary(t)
	for _, p := range slices.Repeat([]project{l.front, l.back, l.back}, 7) {
		l.publish(p, "short", numbered("design/d", 100)...)
	}
	got, err := l.Attributions(auth.Owner, "shop", "", "")
	if l.must(err); len(got.All) != 2000 || !got.More {
		t.Fatalf("there are %d, with more %t", len(got.All), got.More)
	}
	for i, a := range got.All {
		if a.Pushed.Unix() != int64(101+i) || a.Project != a.DocID.Project() {
			t.Fatalf("number %d is %+v", i, a)
		}
	}
}

func TestUpdatesThatAreBuiltTogetherComeOnceAndInOrder(t *testing.T) {
	for _, merged := range []bool{false, true} {
		l, names := newLibrary(t), numbered("api/d", 40)
		l.publish(l.back, strings.Repeat("one\n", 50_000), names...)
		l.publish(l.back, strings.Repeat("one\n", 50_000)+"two\n", names...)
		var got, want []string
		for _, step := range map[bool][]string{false: {" 0>1", " 1>2"}, true: {" 0>2"}}[merged] {
			for _, name := range names {
				want = append(want, name+step)
			}
		}
		for more := true; more; {
			updates, err := l.Updates(auth.Owner, l.reader.ID, Wanted{Merged: merged})
			if l.must(err); len(updates) > MaxInline/200_000 {
				t.Fatalf("%d came at once", len(updates))
			}
			for _, u := range updates {
				_, err := l.Acknowledge(auth.Owner, l.reader.ID, u.ID)
				l.must(err)
				got, more = append(got, fmt.Sprint(u.DocID.Name(), " ", u.From, ">", u.Version)), u.More
			}
		}
		if left, _ := l.Unread(auth.Owner, l.reader.ID); !slices.Equal(got, want) || left != 0 {
			t.Errorf("%d are left after %v", left, got)
		}
	}
}

func TestGlanceCountsNoDeletedDocumentAndNoHiddenDraft(t *testing.T) {
	l := newLibrary(t)
	l.publish(l.back, "short", "api", "api", "design", "schema", "runbook")
	for _, name := range []string{"design", "schema"} {
		_, err := l.Delete(auth.Owner, l.back.ID, ID(l.back.ID+"/"+name))
		l.must(err)
	}
	l.publish(l.back, "revived", "schema")
	l.must(l.store.Update(func(tx *store.Tx) error { document{ID: ID(l.back.ID + "/task"), Last: 1}.save(tx); return nil }))
	for want, who := range map[int]auth.Caller{4: auth.Owner, 3: {Scope: auth.Limited, Reach: auth.Reach{Space: l.back.Space}}} {
		o, err := l.Glance(who, "shop", 1)
		if l.must(err); o.Projects[0].Count != want || len(o.Projects[0].Documents) != 1 {
			t.Errorf("want %d in %+v", want, o.Projects[0])
		}
	}
}
