// Package memory keeps what each agent has been told and has noted, and recalls what bears on a turn.
// It owns those records, their index and their vectors, and it calls models to reflect and to embed.
package memory

import (
	"context"
	"log/slog"
	"sync"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/memory/meaning"
	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/search"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Memories is what all of a hub's agents remember.
type Memories struct {
	store   *store.Store
	config  *config.Live
	agents  *agent.Runner
	timers  *schedule.Timers
	log     *slog.Logger
	words   *search.Index
	vectors *meaning.Index

	// reflecting is held by the one reflection that is under way, and due has those that timers have begun.
	reflecting chan struct{}
	due        *background.Group
	begun      sync.Map // the shelves of those
}

// Open keeps the index in a folder, has the runner's turns recall, and claims its timers and questions. Close it after the timers have stopped.
func Open(indexDir string, agents *agent.Runner, inbox *approval.Inbox, timers *schedule.Timers) *Memories {
	ms := &Memories{store: agents.Store, config: agents.Config, agents: agents, timers: timers, log: agents.Log, reflecting: make(chan struct{}, 1)}
	ms.due = background.NewGroup(context.Background())
	ms.words = search.Open(indexDir, ms.store, search.Source{Stream: changeStream, IDs: changedParts, Load: ms.searchable}, ms.log)
	ms.vectors = meaning.Open(ms.store, ms.config, agents.Models, meaning.Source{Stream: changeStream, ID: changedID, Load: embeddable}, ms.log)
	agents.Recall = ms.recall
	timers.Own(reminderTimer, ms.remind)
	timers.Own(reflectTimer, ms.reflectWhenDue)
	inbox.Own(inbox.Dismiss, approval.Reminder)
	return ms
}

// Close stops the work in the background, and waits for it.
func (ms *Memories) Close() {
	ms.due.Stop()
	ms.vectors.Close()
	ms.words.Close()
}
