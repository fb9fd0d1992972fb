package store

import (
	"errors"
	"flag"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// The flag -rapid.seed tries another.
func init() { _ = flag.Set("rapid.seed", "1") }

func open(t testing.TB, dir string) *Store {
	t.Helper()
	s, err := Open(dir, slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func must(t interface{ Fatal(...any) }, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func appendTo(s *Store, stream, body string) error {
	return s.Update(func(tx *Tx) error {
		tx.Append(stream, []byte(body))
		return nil
	})
}

// The values add up to many times what one Badger transaction holds, so batches must split.
func TestSharedTransactionsLoseNoChangeAndKeepNoFailedOne(t *testing.T) {
	dir := t.TempDir()
	s, padding := open(t, dir), strings.Repeat("x", valueThreshold-100)
	var writers sync.WaitGroup
	for i := range 200 {
		writers.Go(func() {
			err := s.Update(func(tx *Tx) error {
				count := 0
				tx.Get("count", &count)
				tx.Put("count", count+1)
				if tx.Append("log", fmt.Appendf(nil, "%d %s", count+1, padding)); i%4 == 0 {
					return errors.New("changed my mind")
				}
				return nil
			})
			if (err != nil) != (i%4 == 0) {
				t.Errorf("writer %d: %v", i, err)
			}
		})
	}
	writers.Wait()
	must(t, s.Close())
	must(t, open(t, dir).View(func(s *Snapshot) error {
		count := 0
		if s.Get("count", &count); count != 150 || s.Head("log").Seq != 150 {
			t.Errorf("count %d, head %d", count, s.Head("log").Seq)
		}
		for entry := range s.Entries("log", 0) {
			if !strings.HasPrefix(string(entry.Body), fmt.Sprint(entry.Seq, " ")) {
				t.Errorf("entry %d is %.10s", entry.Seq, entry.Body)
			}
		}
		return nil
	}))
}

func TestOneHugeChangeIsRefusedWhole(t *testing.T) {
	s := open(t, t.TempDir())
	err := s.Update(func(tx *Tx) error {
		for i := range 1000 {
			tx.Put(fmt.Sprint("big/", i), strings.Repeat("x", 3000))
		}
		return nil
	})
	if names, _ := s.Names("big/"); !errors.Is(err, errTooBig) || len(names) != 0 {
		t.Fatalf("got %v, and %d records", err, len(names))
	}
}

func TestTextOfAnySizeReadsBackAfterAReopening(t *testing.T) {
	dir, texts := t.TempDir(), map[string]string{}
	s := open(t, dir)
	for _, size := range []int{1, valueThreshold - 33, valueThreshold, 256 << 10, 3 << 20} {
		noise := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
		texts[fmt.Sprint("noise/", size)], texts[fmt.Sprint("plain/", size)] = string(noise), strings.Repeat("x", size)
	}
	must(t, s.Update(func(tx *Tx) error {
		for stream, text := range texts {
			tx.AppendText(stream, text)
		}
		return nil
	}))
	must(t, s.collect(t.Context()))
	must(t, s.Close())
	must(t, open(t, dir).View(func(s *Snapshot) error {
		for stream, text := range texts {
			if s.Text(stream, len(text)) != text {
				t.Errorf("%s has changed", stream)
			}
		}
		return nil
	}))
}

func TestNewerFormatIsRefusedUntouched(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "FORMAT"), fmt.Appendln(nil, Format+1), 0o600))
	_, err := Open(dir, slog.Default())
	if files, _ := os.ReadDir(dir); err == nil || !strings.Contains(err.Error(), "newer hubbub") || len(files) != 1 {
		t.Fatalf("got %v, and %d files", err, len(files))
	}
}

func TestEmptyLogsFromACrashDoNotBlockOpening(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir)
	must(t, errors.Join(appendTo(s, "log", "kept"), s.Close(),
		os.WriteFile(filepath.Join(dir, "00009.mem"), nil, 0o600), os.WriteFile(filepath.Join(dir, "000009.vlog"), nil, 0o600)))
	must(t, open(t, dir).View(func(s *Snapshot) error {
		if got := string(s.Entry("log", 1).GetBody()); got != "kept" {
			t.Errorf("got %q", got)
		}
		return nil
	}))
}

func TestPrefixResolvesOnlyWhenUnique(t *testing.T) {
	s := open(t, t.TempDir())
	must(t, s.Update(func(tx *Tx) error { tx.Put("run/ab1", 1); tx.Put("run/ab2", 1); return nil }))
	if id, err := s.Resolve("run", "AB2", "hubbub run list"); id != "ab2" || err != nil {
		t.Errorf("got %q, %v", id, err)
	}
	for typed, want := range map[string]refusal.Code{"ab": refusal.Invalid, "c": refusal.NotFound, "": refusal.NotFound} {
		if _, err := s.Resolve("run", typed, "hubbub run list"); refusal.CodeOf(err) != want {
			t.Errorf("%q: got %v", typed, err)
		}
	}
}

func TestPagesCoverAListOnceWhileItGrows(t *testing.T) {
	s := open(t, t.TempDir())
	for id := range strings.FieldsSeq("a b c d e") {
		must(t, appendTo(s, "list", id))
	}
	var all []string
	for page, more := (Page{Limit: 2}), true; more; more = page.Cursor != 0 {
		must(t, s.View(func(s *Snapshot) error {
			ids, next := s.Newest("list", page)
			all, page.Cursor = append(all, ids...), next
			return nil
		}))
		must(t, appendTo(s, "list", "new"))
	}
	if !slices.Equal(all, strings.Fields("e d c b a")) {
		t.Fatalf("got %v", all)
	}
}

// Whenever a follower looks, it gets every entry once, and a draft only whole so far and between its neighbours.
func TestFollowerAtAnyPaceSeesOneOrder(t *testing.T) {
	s := open(t, t.TempDir())
	rapid.Check(t, func(t *rapid.T) {
		stream, news := NewID(), background.NewSignal()
		var follower *Follower
		var written, read []string
		var draft *Draft
		var drafted, previewed string
		look := func() {
			if follower == nil {
				var err error
				follower, err = s.Follow(stream, 0, news)
				must(t, err)
			}
			for len(news) > 0 {
				<-news
				update, err := follower.Next()
				must(t, err)
				if p := update.Preview; p != nil {
					if p.Tag != uint64(len(read)) {
						t.Fatalf("the draft of entry %d came after %d entries", p.Tag+1, len(read))
					}
					if p.Fresh {
						previewed = ""
					}
					for _, piece := range p.Pieces {
						previewed += piece.Text
					}
				}
				for _, entry := range update.Entries {
					read = append(read, string(entry.Body))
				}
			}
			if !slices.Equal(read, written) || draft != nil && previewed != drafted {
				t.Fatalf("read %q and %q, of %q and %q", read, previewed, written, drafted)
			}
		}
		for _, action := range rapid.SliceOfN(rapid.IntRange(0, 4), 1, 20).Draw(t, "actions") {
			switch {
			case action == 0:
				look()
			case draft == nil:
				draft, _ = s.Draft(stream, uint64(len(written)))
				drafted = ""
			case action == 1:
				draft.End()
				must(t, appendTo(s, stream, drafted))
				draft, written = nil, append(written, drafted)
			default:
				draft.Write(uint32(action%2), fmt.Sprint(len(drafted), "é"))
				drafted += fmt.Sprint(len(drafted), "é")
			}
		}
		look()
		if follower.Close(); draft != nil {
			draft.End()
		}
		if len(s.live) != 0 {
			t.Fatal("a stream that nobody uses is still in memory")
		}
	})
}
