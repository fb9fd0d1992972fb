//go:build !race

package store

import (
	"crypto/rand"
	"fmt"
	"log/slog"
	"testing"
)

// A reader's old snapshot keeps a compaction from dropping what is deleted, so the value log's rewriting copies it.
func TestWhatIsDeletedStaysSoWhenItsFileIsRewritten(t *testing.T) {
	t.Parallel()
	s, err := Open(t.TempDir(), slog.New(slog.DiscardHandler))
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(err)
	defer s.Close()
	const keys = 2000
	fill := func(name string, size int) {
		for first := range 20 {
			check(s.Update(func(tx *Tx) error {
				for i := first; i < keys; i += 20 {
					noise := make([]byte, size)
					_, _ = rand.Read(noise)
					tx.set(fmt.Appendf(nil, "r/%d/%06d/%s", i%4, i, name), noise)
				}
				return nil
			}))
		}
	}
	remove := func(quarter int) {
		check(s.shed(func(tx *Tx) {
			for i := quarter; i < keys; i += 4 {
				tx.Delete(fmt.Sprintf("%d/%06d/large", quarter, i))
			}
		}))
	}
	spread := func(round string) { // Over several tables, of which a compaction takes one at a time.
		for i := range 8 {
			fill(fmt.Sprint(round, i), 2000)
		}
		check(s.compact())
	}
	fill("large", 25_000)
	spread("before")
	remove(0)
	check(s.Update(func(tx *Tx) error { tx.Put("later", true); return nil }))
	_, done := s.versions.read()
	remove(1)
	remove(2)
	before, _ := s.size()
	check(s.compact())
	check(s.collect(t.Context()))
	if after, _ := s.size(); after >= before {
		t.Fatalf("no file was rewritten: the store has gone from %d bytes to %d", before, after)
	}
	done()
	check(s.Update(func(tx *Tx) error { tx.Put("later", true); return nil }))
	spread("after")
	check(s.View(func(snapshot *Snapshot) error {
		for i := range keys {
			if has := snapshot.Has(fmt.Sprintf("%d/%06d/large", i%4, i)); has != (i%4 == 3) {
				return fmt.Errorf("key %d is there: %v", i, has)
			}
		}
		return nil
	}))
}
