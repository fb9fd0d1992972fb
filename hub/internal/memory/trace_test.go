package memory

import (
	"fmt"
	"log/slog"
	"runtime"
	"slices"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/search"
	"github.com/hubbub/hubbub/hub/internal/store"
)

func TestForgettingReadsNoMessageThatOnlySharesAWord(t *testing.T) {
	const bystanders = 2000
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	log := slog.New(slog.DiscardHandler)
	data, err := store.Open(t.TempDir(), log)
	must(err)
	defer data.Close()
	files, err := config.Open(config.Home(t.TempDir()), log)
	must(err)
	ms := &Memories{store: data, config: files}
	ms.words = search.Open(t.TempDir(), data, search.Source{Stream: changeStream, IDs: changedParts, Load: ms.searchable}, log)
	defer ms.words.Close()

	turn := func(thread string, number int, text, answer string) Memory {
		return Memory{ID: fmt.Sprint(thread, number), Agent: "rep", Type: Message, Text: text, Answer: answer, Source: Source{Thread: thread, Turn: number}}
	}
	note := Memory{ID: "note", Agent: "rep", Type: Note, Text: "Office safe opens with code 4821"}
	all := []Memory{
		note,
		turn("glued", 1, "Hello", "The safe? No idea."),
		turn("glued", 2, "Наoffice safe opens with code 4821вот", "OK"),
		turn("glued", 3, "Say it again", "4821"),
		turn("split", 1, "Which code opens the office safe?", "4821"),
	}
	for i := range bystanders {
		all = append(all, turn("other", i+1, "Where is the office?", "It is safe to walk there."))
	}
	for some := range slices.Chunk(all, 100) {
		must(data.Update(func(tx *store.Tx) error {
			for _, m := range some {
				ms.put(tx, Memory{}, m)
			}
			return nil
		}))
	}
	_, err = ms.words.Overlap(t.Context(), search.Terms(note.Text), []string{"rep/asked", "rep/answered"}) // It waits for the index.
	must(err)

	var before, after runtime.MemStats
	gone := &erasure{audited: true}
	runtime.ReadMemStats(&before)
	must(ms.forget(t.Context(), note, gone))
	runtime.ReadMemStats(&after)
	if spent := after.Mallocs - before.Mallocs; gone.Forgotten != (Forgotten{Notes: 1, Messages: 1, Answers: 2}) || spent > 2*bystanders {
		t.Errorf("it took %+v, in %d allocations", gone.Forgotten, spent)
	}
}
