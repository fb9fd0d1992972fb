package task

import (
	"fmt"
	"log/slog"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/store"
)

// A task's record is spoilt, so that reading it fails the snapshot.
func TestListingReadsNoTaskThatItDoesNotGive(t *testing.T) {
	data, err := store.Open(t.TempDir(), slog.New(slog.DiscardHandler))
	if err != nil {
		t.Fatal(err)
	}
	defer data.Close()
	d := desk{Owner: "token", Agent: "Rep"}
	var all []*record
	for i, state := range []string{Completed, Asking, Failed, Completed} {
		r := &record{Task: Task{ID: fmt.Sprint("t", i), Context: fmt.Sprint("c", i%2)}, desk: d}
		all, err = append(all, r), data.Update(func(tx *store.Tx) error {
			r.enlist(tx)
			r.move(tx, Working, Entry{})
			if r.move(tx, state, Entry{}); i == 0 {
				tx.Put(recordPrefix+r.ID, "spoilt")
			}
			return nil
		})
		if err != nil {
			t.Fatal(err)
		}
	}
	err = data.View(func(s *store.Snapshot) error {
		for _, c := range []struct {
			wanted     Filter
			from, want string
		}{
			{Filter{}, "", "t3 of 4"},
			{Filter{}, all[1].place(), "t1 of 4"},
			{Filter{State: Completed}, "", "t3 of 2"},
			{Filter{State: Working}, "", "of 0"},
			{Filter{Since: all[2].Updated}, "", "t3 of 2"},
			{Filter{Context: "c1"}, all[1].place(), "t1 of 2"},
			{Filter{Context: "c1", State: Asking}, "", "t1 of 1"},
		} {
			l, got := d.list(s, c.wanted, c.from, 1), ""
			for _, task := range l.Tasks {
				got += task.ID + " "
			}
			if got += fmt.Sprint("of ", l.Total); got != c.want {
				t.Errorf("%+v: got %s, want %s", c.wanted, got, c.want)
			}
		}
		if open := fmt.Sprint(openOf(s, d.Owner)); open != "[t1]" {
			t.Errorf("the open tasks are %s", open)
		}
		return nil
	})
	if err != nil {
		t.Error(err)
	}
}
