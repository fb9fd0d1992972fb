// Package chat holds a person's threads with local agents, and tells their runs
// as events. It owns the threads' records and streams.
package chat

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/words"
)

const (
	kind         = "thread"
	threadPrefix = kind + "/" // id → Thread; also the thread's stream of turns
	listStream   = "threads"  // every id, in order
	defaultAgent = "main"
)

// Chats is all of a hub's threads.
type Chats struct {
	store    *store.Store
	config   *config.Live
	agents   *agent.Runner
	memories *memory.Memories
}

// New makes it the keeper of the runner's threads.
func New(agents *agent.Runner, memories *memory.Memories) *Chats {
	c := &Chats{agents.Store, agents.Config, agents, memories}
	agents.Threads = agent.Threads{History: c.history, End: c.end}
	return c
}

// Thread is a person's chat with one agent.
type Thread struct {
	ID         string    `json:"id"`
	Agent      string    `json:"agent"`
	Space      string    `json:"space_id,omitempty" doc:"Its agent can read this space's documents, and do nothing else"`
	Title      string    `json:"title" doc:"The start of its first message"`
	Turns      int       `json:"turns" doc:"How many have ended"`
	Running    string    `json:"running,omitempty" doc:"The id of the run that is under way"`
	Last       string    `json:"last_run,omitempty" doc:"The id of the last that has ended"`
	Tainted    bool      `json:"has_read_peer,omitempty" doc:"Its agent has read a peer's text, and so asks before it writes or reaches the network"`
	Summary    string    `json:"summary,omitempty" doc:"What its agent is given in place of its first turns. Left out of a list"`
	Summarized int       `json:"summarized_turns,omitempty" doc:"How many those are"`
	Created    time.Time `json:"created"`
	Updated    time.Time `json:"updated"`
}

// Message is what a person says.
type Message struct {
	_      struct{} `additionalProperties:"true"`
	Text   string   `json:"message"`
	Thread string   `json:"thread_id,omitempty" nullable:"true" doc:"An id that no thread has starts one"`
	Agent  string   `json:"agent,omitempty" nullable:"true" doc:"By default the thread's, or main"`
	Space  string   `json:"space_id,omitempty" nullable:"true" doc:"Confines a new thread to reading this space's documents"`
}

// Send starts the run that answers a message. It goes on whether or not anyone follows it.
func (c *Chats) Send(who auth.Caller, message Message) (started agent.Run, err error) {
	files := c.config.Recent()
	switch err := who.May(auth.Admin); {
	case err != nil:
		return started, err
	case strings.TrimSpace(message.Text) == "":
		return started, refusal.Invalid.Errorf("the message is empty")
	case len(message.Text) > int(files.Limits.Message):
		return started, refusal.TooLarge.Errorf("the message is over %s (limits.message)", files.Limits.Message)
	case message.Thread != "" && !config.ValidWord(message.Thread):
		return started, refusal.Invalid.Errorf("a thread's id has %s", config.WordRule)
	}
	thread := Thread{ID: cmp.Or(strings.ToLower(message.Thread), store.NewID())}
	err = c.store.Update(func(tx *store.Tx) error {
		known := message.Thread != "" && tx.Get(threadPrefix+thread.ID, &thread)
		speaker, err := agent.Find(files, cmp.Or(message.Agent, thread.Agent, defaultAgent))
		switch {
		case err != nil:
			return err
		case thread.Running != "":
			return refusal.Conflict.Errorf("the thread's last message is still being answered; wait, or `hubbub run cancel %.8s`", thread.Running)
		case known && !strings.EqualFold(speaker.Name, thread.Agent):
			return refusal.Conflict.Errorf("thread %s is with %s, and not with %s", thread.ID, thread.Agent, speaker.Name)
		}
		if !known {
			thread.Space = message.Space
		}
		started = c.agents.Start(tx, agent.Request{Agent: speaker.Name, Text: message.Text, Thread: thread.ID, Space: thread.Space, Tainted: thread.Tainted})
		if thread.Running, thread.Updated = started.ID, started.Started; !known {
			thread.Agent, thread.Created = speaker.Name, started.Started
			opening, _, _ := strings.Cut(strings.TrimLeft(message.Text, "` \t\r\n"), "\n\n")
			thread.Title = words.OneLine(fmt.Sprintf("%.80s", opening))
			tx.Append(listStream, []byte(thread.ID))
		}
		tx.Put(threadPrefix+thread.ID, thread)
		return nil
	})
	return started, err
}

// List gives a page of threads, newest first.
func (c *Chats) List(who auth.Caller, page store.Page) (threads []Thread, next uint64, err error) {
	if err := who.May(auth.Read); err != nil {
		return nil, 0, err
	}
	return store.GetNewest[Thread](c.store, listStream, threadPrefix, page)
}

// Show gives the thread with an id, or else the one whose id starts so.
func (c *Chats) Show(who auth.Caller, typed string) (thread Thread, err error) {
	if err := who.May(auth.Read); err != nil {
		return thread, err
	}
	read := func(id string) error {
		return c.store.View(func(s *store.Snapshot) error {
			s.Get(threadPrefix+id, &thread)
			folded := summaryOf(s, id, memory.LossesOf(s, id))
			thread.Summary, thread.Summarized = folded.Text, folded.Turns
			return nil
		})
	}
	if err = read(strings.ToLower(typed)); err == nil && thread.ID == "" {
		if typed, err = c.store.Resolve(kind, typed, "hubbub thread list"); err == nil {
			err = read(typed)
		}
	}
	return thread, err
}
