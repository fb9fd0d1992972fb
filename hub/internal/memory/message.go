package memory

import (
	"slices"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/memory/prose"
	"github.com/hubbub/hubbub/hub/internal/model"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const lossesPrefix = "memory-losses/" // a thread's id → Losses

// Loss is how much of a turn has been forgotten.
type Loss int

// The losses. The answer includes the work that led to it.
const (
	LostAnswer Loss = iota + 1
	LostAll
)

// Losses is what no model may be given again of a thread.
type Losses struct {
	Runs map[string]Loss
	// Last is when the last was lost. The tool calls of any turn until then may have had it.
	Last time.Time
	// Count grows with every deletion, so a summary that was written at another is stale.
	Count int
}

// LossesOf gives a thread's.
func LossesOf(s *store.Snapshot, thread string) Losses {
	losses := Losses{Runs: map[string]Loss{}}
	s.Get(lossesPrefix+thread, &losses)
	return losses
}

func lose(tx *store.Tx, thread string, more map[string]Loss) {
	losses := LossesOf(&tx.Snapshot, thread)
	for run, loss := range more {
		losses.Runs[run] = max(losses.Runs[run], loss)
	}
	losses.Last, losses.Count = time.Now().UTC(), losses.Count+1
	tx.Put(lossesPrefix+thread, losses)
}

// Gone reports whether one of some memories has been deleted.
func Gone(s *store.Snapshot, ids []string) bool {
	return slices.ContainsFunc(ids, func(id string) bool { return !s.Has(recordPrefix + id) })
}

// Keep gives the part of a transaction in which an agent remembers a turn of a chat. That is told the turn's number, and the run before it.
func (ms *Memories) Keep(result agent.Result) func(tx *store.Tx, turn int, before string) {
	if speaker, err := ms.config.Now().Agent(result.Agent); err != nil || !speaker.Memory || result.Request.Space != "" {
		return func(*store.Tx, int, string) {}
	}
	m := Memory{
		ID: result.ID, Agent: result.Agent, Type: Message, Text: result.Request.Text, Answer: result.Answer.Text, Origin: result.Origin,
		Time: ms.timers.Now().UTC(), Source: Source{How: Chat, Run: result.ID, Thread: result.Thread, Memories: repeated(result)},
	}
	return func(tx *store.Tx, turn int, before string) {
		// A person may have deleted, while the run was under way, a note that it had made or a memory that it repeats.
		if LossesOf(&tx.Snapshot, result.Thread).Runs[m.ID] == LostAll {
			return
		} else if Gone(&tx.Snapshot, m.Source.Memories) {
			m.Answer, m.Source.Memories = "", nil
			lose(tx, result.Thread, map[string]Loss{m.ID: LostAnswer})
		}
		m.Source.Turn, m.Source.After = turn, before
		ms.put(tx, Memory{}, m)
		ms.planReflection(tx, m.Agent)
	}
}

// repeated gives the memories that a run may have repeated, in anything that it wrote.
func repeated(result agent.Result) (ids []string) {
	if result.Given == nil {
		return nil
	}
	var written []string
	for _, m := range result.Messages {
		if m.Role == model.Assistant {
			written = append(written, m.Text, m.Thinking)
		}
		for _, call := range m.Calls {
			written = append(written, call.Arguments)
		}
	}
	fresh := prose.MarksOf(strings.Join(written, "\n")).Without(prose.MarksOf(result.Request.Text))
	for _, given := range result.Given {
		if (given.Text == "" || fresh.Shared(prose.MarksOf(given.Text)) > 0) && !slices.Contains(ids, given.ID) {
			ids = append(ids, given.ID)
		}
	}
	return ids
}
