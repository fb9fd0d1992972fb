package agent

import (
	"maps"
	"sync"

	"github.com/hubbub/hubbub/hub/internal/store"
)

// Tally is what runs have done since the hub started.
type Tally struct {
	// Ended counts them by their state.
	Ended              map[string]int
	ModelCalls, Tokens int
}

type tally struct {
	sync.Mutex
	Tally
}

func (t *tally) ask(tokens int) {
	t.Lock()
	defer t.Unlock()
	t.ModelCalls, t.Tokens = t.ModelCalls+1, t.Tokens+max(tokens, 0)
}

func (t *tally) end(tx *store.Tx, state string) {
	tx.Then(func() {
		t.Lock()
		defer t.Unlock()
		if t.Ended == nil {
			t.Ended = map[string]int{}
		}
		t.Ended[state]++
	})
}

// Tally gives the counts so far.
func (r *Runner) Tally() Tally {
	r.tally.Lock()
	defer r.tally.Unlock()
	return Tally{maps.Clone(r.tally.Ended), r.tally.ModelCalls, r.tally.Tokens}
}

// Unfinished counts the runs that work or wait.
func Unfinished(s *store.Snapshot) int { return len(s.Names(runningPrefix)) }
