package chat

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/contract"
)

const (
	// SummaryOrigin and a thread's id are the origin of a run that writes its summary.
	SummaryOrigin = "the summary of thread "
	summaryPrefix = "summary/" // a thread's id → summary
	// foldAhead is how many turns of the window a new summary takes in too, so that not every turn waits for one.
	foldAhead = 4
	// A summarizer is given at most maxFolded bytes of turns, the newest, and a summary has at most maxSummary characters.
	maxFolded, maxSummary = 48 << 10, 4000
	person                = "the person"
)

// summary stands for a thread's first turns.
type summary struct {
	Text  string
	Turns int
	// Losses is the count of the thread's when it was written.
	Losses int
}

// summaryOf gives none if something of the thread has been forgotten since, so that the next is written without that.
func summaryOf(s *store.Snapshot, thread string, losses memory.Losses) summary {
	var stored summary
	if s.Get(summaryPrefix+thread, &stored); stored.Losses != losses.Count {
		return summary{Losses: losses.Count}
	}
	return stored
}

// material gives a summary's lines, and the turns that follow it up to one.
func (old summary) material(s *store.Snapshot, thread Thread, losses memory.Losses, through int) *contract.Transcript {
	var messages []*contract.Message // newest first
	say := func(from, text string) {
		if text != "" {
			messages = append(messages, &contract.Message{From: from, Type: contract.TypeMessage, Text: text})
		}
	}
	for seq, room := through, maxFolded; seq > old.Turns && room > 0; seq-- {
		turn := turnOf(s, thread.ID, seq, losses)
		message, answer := fmt.Sprintf("%.*s", maxUnanswered, turn.Message), fmt.Sprintf("%.*s", maxUnanswered, turn.Answer)
		say(thread.Agent, answer)
		say(person, message)
		room -= len(message) + len(answer) + 100
	}
	for _, line := range slices.Backward(strings.Split(old.Text, "\n")) {
		if from, text, _ := strings.Cut(line, ": "); from == person || from == thread.Agent { // A summarizer that quotes names its speakers so.
			say(from, text)
		} else {
			say("the summary so far", line)
		}
	}
	slices.Reverse(messages)
	return &contract.Transcript{Messages: messages}
}

// fold writes the next summary. If that fails, the turn goes on with the old one, and the next tries again.
func (c *Chats) fold(ctx context.Context, thread Thread, old summary, material *contract.Transcript, through int) (_ summary, err error) {
	next := summary{Turns: through, Losses: old.Losses}
	if len(material.Messages) > 0 {
		next.Text, err = c.agents.Fold(ctx, thread.Agent, agent.Origin{What: SummaryOrigin + thread.ID}, material)
	}
	if err != nil {
		if ctx.Err() == nil {
			c.agents.Log.Warn("a thread's summary was not written", "thread", thread.ID, "error", err)
		}
		return old, nil
	}
	next.Text = fmt.Sprintf("%.*s", maxSummary, next.Text)
	return next, c.store.Update(func(tx *store.Tx) error { tx.Put(summaryPrefix+thread.ID, next); return nil })
}
