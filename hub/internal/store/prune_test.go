package store

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/dgraph-io/badger/v4"
	"pgregory.net/rapid"

	"github.com/hubbub/hubbub/hub/internal/background"
)

func TestEveryReaderPassesOverWhatIsPruned(t *testing.T) {
	s := open(t, t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		stream, kept := NewID(), rapid.SliceOfN(rapid.Bool(), 1, 12).Draw(t, "kept")
		through := rapid.IntRange(0, len(kept)).Draw(t, "through")
		var want []string
		must(t, s.Update(func(tx *Tx) error {
			for i := range kept {
				if tx.Append(stream, []byte(strconv.Itoa(i))); kept[i] || i >= through {
					want = append(want, strconv.Itoa(i))
				}
			}
			return nil
		}))
		must(t, s.Prune(t.Context(), stream, uint64(through), func(_ *Tx, body []byte) bool {
			i, _ := strconv.Atoi(string(body))
			return !kept[i]
		}))

		var paged, followed []string
		page := Page{Limit: rapid.IntRange(1, 4).Draw(t, "limit")}
		for more := true; more; more = page.Cursor != 0 {
			must(t, s.View(func(s *Snapshot) error {
				var ids []string
				if ids, page.Cursor = s.Newest(stream, page); len(ids) == 0 && len(want) > 0 {
					t.Fatal("a page is empty")
				}
				paged = append(paged, ids...)
				return nil
			}))
		}
		news := background.NewSignal()
		follower, err := s.Follow(stream, 0, news)
		must(t, err)
		defer follower.Close()
		<-news
		update, err := follower.Next()
		must(t, err)
		for _, entry := range update.Entries {
			followed = append(followed, string(entry.Body))
		}
		if slices.Reverse(paged); !slices.Equal(paged, want) || !slices.Equal(followed, want) || len(news) > 0 {
			t.Fatalf("paged %v and followed %v of %v, with %d signals left", paged, followed, want, len(news))
		}
	})
}

func TestGapThatNobodyPrunedIsStillAFailure(t *testing.T) {
	s := open(t, t.TempDir())
	for range 3 {
		must(t, appendTo(s, "log", "1"))
	}
	must(t, s.Prune(t.Context(), "log", 1, nil))
	must(t, s.Update(func(tx *Tx) error { tx.set(position{"log", 2}.key(), nil); return nil }))
	if _, err := Read(s, func(s *Snapshot) (ids []string, _ error) {
		ids, _ = s.Newest("log", Page{Limit: 9})
		return ids, nil
	}); err == nil {
		t.Error("a lost entry was passed over going back")
	}
	if _, err := Read(s, func(s *Snapshot) ([]int, error) { return Decode[int](s, "log"), nil }); err == nil {
		t.Error("a lost entry was passed over going on")
	}
}

func TestStreamTooLongForOneTransactionIsErasedAcrossARestart(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	fill(t, s, "long", 10_000, 10)
	must(t, s.Update(func(tx *Tx) error { tx.Drop("long"); return nil }))
	must(t, s.Close())
	s = open(t, dir)
	must(t, s.Reclaim(t.Context()))
	must(t, s.View(func(s *Snapshot) error {
		keys := s.txn.NewIterator(badger.IteratorOptions{})
		defer keys.Close()
		for keys.Rewind(); keys.Valid(); keys.Next() {
			if key := string(keys.Item().Key()); key != recordPrefix+churnKey {
				return fmt.Errorf("%q is left", key)
			}
		}
		return nil
	}))
}

// fill appends noise, which cannot be packed.
func fill(t testing.TB, s *Store, stream string, count, size int) {
	noise := rand.NewChaCha8([32]byte{})
	for ; count > 0; count -= 100 {
		must(t, s.Update(func(tx *Tx) error {
			for range min(count, 100) {
				body := make([]byte, size)
				_, _ = noise.Read(body)
				tx.Append(stream, body)
			}
			return nil
		}))
	}
}

func TestQuietStoreGivesRoomBackAndLosesNothingThatIsInUse(t *testing.T) {
	const large = 100 << 10
	s := open(t, t.TempDir())
	for range 10 { // What stays shares its files with what goes.
		fill(t, s, "kept", 2, large)
		fill(t, s, "large", 66, large)
		fill(t, s, "small", 1000, 1000)
	}
	must(t, s.Reclaim(t.Context()))
	before, _ := s.size()
	must(t, s.Prune(t.Context(), "large", 660, nil))
	must(t, s.Prune(t.Context(), "small", 10_000, nil))

	var using sync.WaitGroup
	done := make(chan struct{})
	using.Go(func() {
		for over := false; !over; {
			select {
			case <-done:
				over = true
			default:
			}
			text, err := Read(s, func(s *Snapshot) (string, error) { return s.Text("kept", 20*large), nil })
			if err == nil {
				err = appendTo(s, "meanwhile", "x")
			}
			if len(text) != 20*large || err != nil {
				t.Errorf("read %d bytes: %v", len(text), err)
				return
			}
		}
	})
	err := s.Reclaim(t.Context())
	close(done)
	using.Wait()
	must(t, err)
	if after, _ := s.size(); before < 70<<20 || after > 1<<20 {
		t.Errorf("the store went from %d MiB to %d", before>>20, after>>20)
	}
}

func TestValueThatIsOverwrittenDoesNotPileUp(t *testing.T) {
	s, value := open(t, t.TempDir()), make([]byte, 4<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(value)
	for range 9 {
		must(t, s.Update(func(tx *Tx) error { tx.set([]byte(recordPrefix+"state"), value); return nil }))
	}
	before, _ := s.size()
	must(t, s.Reclaim(t.Context()))
	if after, _ := s.size(); before < 32<<20 || after > 1<<20 {
		t.Errorf("the store went from %d MiB to %d", before>>20, after>>20)
	}
}

// BenchmarkWaitBehindPruning deletes half of 400 MB of small values and of 200 MB of large ones, and gives the longest that another change waited.
func BenchmarkWaitBehindPruning(b *testing.B) {
	for b.Loop() {
		s := open(b, b.TempDir())
		for range 2000 {
			for _, stream := range []string{NewID(), "log"} {
				fill(b, s, stream, 100, 1000)
				fill(b, s, stream, 1, 50_000)
			}
		}
		beside := func(name string, work func() error) {
			began, done := time.Now(), make(chan error, 1)
			go func() { done <- work() }()
			var longest time.Duration
			for len(done) == 0 {
				asked := time.Now()
				must(b, appendTo(s, "other", "x"))
				longest = max(longest, time.Since(asked))
			}
			must(b, <-done)
			b.ReportMetric(time.Since(began).Seconds(), name+"-s")
			b.ReportMetric(longest.Seconds()*1000, name+"-wait-ms")
		}
		beside("prune", func() error { return s.Prune(b.Context(), "log", 202_000, nil) })
		beside("reclaim", func() error { return s.Reclaim(b.Context()) })
	}
}
