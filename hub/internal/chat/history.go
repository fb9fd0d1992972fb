package chat

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/model"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/hub/internal/words"
	"github.com/hubbub/hubbub/protocol/contract"
)

const (
	// window is how many messages of a thread its agent is given, rounded up to whole turns.
	window = 20
	// maxRecalled bounds what later turns are given of a tool's arguments or result. The run keeps all of it.
	maxRecalled = 64 << 10
	// maxWork bounds all of those together, so that a thread does not outgrow its model.
	maxWork = 96 << 10
	// maxUnanswered bounds what they are given of a message that the run failed on, maybe for its size.
	maxUnanswered = 4000
)

// Turn is a message, and what came of it.
type Turn struct {
	Run       string    `json:"run_id"`
	Time      time.Time `json:"time"`
	Message   string    `json:"message"`
	Answer    string    `json:"answer"`
	Verdict   string    `json:"verdict,omitempty" doc:"Of the answer's last review"`
	State     string    `json:"state" enum:"completed,failed,cancelled"`
	Error     string    `json:"error,omitempty"`
	Forgotten string    `json:"forgotten,omitempty" enum:"answer,all" doc:"What of it no model is given any more"`
}

// entry is a turn in its thread's stream.
type entry struct {
	Turn
	// Work is the tool calls and results between the message and the answer, as far as they are recalled.
	Work   []model.Message `json:"work,omitempty"`
	Writes string          `json:"writes,omitempty"`
	Origin string          `json:"origin,omitempty"`
}

func (c *Chats) end(result agent.Result) func(*store.Tx) {
	return endTurn(result, c.memories.Keep(result))
}

func endTurn(result agent.Result, keep func(tx *store.Tx, turn int, before string)) func(*store.Tx) {
	body := store.JSON(entry{
		Turn{Run: result.ID, Time: result.Started, Message: result.Request.Text, Answer: result.Answer.Text, Verdict: result.Answer.Verdict, State: result.State, Error: result.Error},
		recalled(result.Messages), result.Writes, result.Origin,
	})
	return func(tx *store.Tx) {
		var thread Thread
		tx.Get(threadPrefix+result.Thread, &thread)
		before := thread.Last
		thread.Running, thread.Last, thread.Tainted, thread.Updated = "", result.ID, result.Tainted, result.Ended
		thread.Turns++
		tx.Put(threadPrefix+thread.ID, thread)
		tx.Append(threadPrefix+thread.ID, body)
		keep(tx, thread.Turns, before)
	}
}

// recalled keeps the last calls that fit the window, and never a result without its call.
func recalled(messages []model.Message) (work []model.Message) {
	work = slices.DeleteFunc(slices.Clone(messages), func(m model.Message) bool { return m.Role != model.ToolRole && len(m.Calls) == 0 })
	for len(work) > window-2 || len(work) > 0 && work[0].Role == model.ToolRole {
		work = work[1:]
	}
	fromMemory := map[string]bool{} // by call. A person may delete what those gave.
	for i, m := range work {
		if fromMemory[m.CallID] {
			work[i].Text = "[no longer at hand]"
		} else if m.Role == model.ToolRole && len(m.Text) > maxRecalled {
			work[i].Text = words.Cut(m.Text, maxRecalled) + "\n[the rest is no longer at hand]"
		}
		work[i].Calls = slices.Clone(m.Calls)
		for j, call := range m.Calls {
			if fromMemory[call.ID] = tool.Recalls(call.Name); len(call.Arguments) > maxRecalled {
				work[i].Calls[j].Arguments = "{}"
			}
		}
	}
	return work
}

// turnOf gives a turn without what has been forgotten of it.
func turnOf(s *store.Snapshot, thread string, seq int, losses memory.Losses) (turn entry) {
	_ = json.Unmarshal(s.Entry(threadPrefix+thread, uint64(seq)).GetBody(), &turn) // A failed read fails the snapshot.
	if losses.Runs[turn.Run] == memory.LostAll {
		turn.Message = ""
	}
	if losses.Runs[turn.Run] != 0 {
		turn.Answer, turn.Error = "", ""
	}
	if !turn.Time.After(losses.Last) {
		turn.Work, turn.Writes = nil, ""
	}
	return turn
}

// history is the runner's History. It first folds the turns that have left the window into the summary.
func (c *Chats) history(ctx context.Context, id string) (h agent.History, err error) {
	var folded summary
	var material *contract.Transcript
	var thread Thread
	var through int
	err = c.store.View(func(s *store.Snapshot) error {
		if s.Get(threadPrefix+id, &thread); thread.Turns == 0 {
			return nil
		}
		losses := memory.LossesOf(s, id)
		h, folded = recent(s, thread, losses), summaryOf(s, id, losses)
		if outside := thread.Turns - len(h.Runs); outside > folded.Turns {
			through = min(outside+foldAhead, thread.Turns)
			material = folded.material(s, thread, losses, through)
		}
		return nil
	})
	if material != nil && err == nil {
		if folded, err = c.fold(ctx, thread, folded, material, through); folded.Turns == through {
			h.Folded = through
		}
	}
	h.Summary = folded.Text
	return h, err
}

// forgotten stands in a model's context for what a person has deleted.
const forgotten = "(forgotten)"

// recent reads back from the end only as far as the window goes, so a turn costs the same in any thread.
func recent(s *store.Snapshot, thread Thread, losses memory.Losses) (h agent.History) {
	room := maxWork
	for seq := thread.Turns; seq > 0 && len(h.Messages) < window; seq-- {
		turn := turnOf(s, thread.ID, seq, losses)
		h.Runs, h.Origin = append(h.Runs, turn.Run), cmp.Or(h.Origin, turn.Origin)
		for _, m := range turn.Work {
			room -= len(m.Text) + len(m.Thinking)
			for _, call := range m.Calls {
				room -= len(call.Arguments)
			}
		}
		if turn.State == agent.Failed { // The model may have refused what it was given, and must not be given the same for ever.
			room, turn.Message = -1, fmt.Sprintf("%.*s", maxUnanswered, turn.Message)
		}
		if room < 0 {
			turn.Work = nil
		}
		if losses.Runs[turn.Run] != 0 { // Many servers insist that the roles alternate.
			turn.Message, turn.Answer = cmp.Or(turn.Message, forgotten), forgotten
		} else if turn.Answer == "" {
			turn.Answer = "(I gave no answer: " + turn.Error + ")" + turn.Writes
		}
		h.Messages = slices.Concat([]model.Message{{Role: model.User, Origin: contract.OriginPerson, Text: turn.Message}},
			turn.Work, []model.Message{{Role: model.Assistant, Text: turn.Answer}}, h.Messages)
	}
	return h
}

// Turns gives a page of a thread's turns that have ended, newest first.
func (c *Chats) Turns(who auth.Caller, typed string, page store.Page) (turns []Turn, next uint64, err error) {
	thread, err := c.Show(who, typed)
	if err != nil {
		return nil, 0, err
	}
	err = c.store.View(func(s *store.Snapshot) error {
		turns, next = store.DecodeNewest[Turn](s, threadPrefix+thread.ID, page)
		losses := memory.LossesOf(s, thread.ID)
		for i, turn := range turns {
			turns[i].Forgotten = map[memory.Loss]string{memory.LostAnswer: "answer", memory.LostAll: "all"}[losses.Runs[turn.Run]]
		}
		return nil
	})
	return turns, next, err
}
