// Package workflow runs workflows: steps that share a whiteboard, started by hand or by an event.
// It owns the executions' records and streams, and the cursors of their triggers.
package workflow

import (
	"context"
	"log/slog"
	"sync"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

// Workflows is all of a hub's executions.
type Workflows struct {
	store         *store.Store
	config        *config.Live
	agents        *agent.Runner
	conversations *conversation.Conversations
	documents     *document.Documents
	timers        *schedule.Timers
	log           *slog.Logger

	plans plans
	// busy has the executions that are running. One that waits is only in the store. Only transactions touch it, and they take turns.
	busy  map[string]*execution
	calls sync.Map // task's id → context.CancelFunc

	continued bool
	arming    sync.Mutex
	armed     *config.Config
	listeners map[string]context.CancelFunc // by trigger
	// passed is how far each of the triggers' streams was before the files were last read. A new trigger starts there.
	passed map[string]uint64

	// work starts nothing in a hub that is stopping. The next start takes that up.
	work    *background.Group
	suspend context.CancelCauseFunc
}

// New claims the steps' runs, questions and timers. Nothing runs until Continue.
func New(agents *agent.Runner, conversations *conversation.Conversations, documents *document.Documents, inbox *approval.Inbox, timers *schedule.Timers) *Workflows {
	w := &Workflows{
		store: agents.Store, config: agents.Config, log: agents.Log, agents: agents, conversations: conversations, documents: documents, timers: timers,
		busy: map[string]*execution{}, listeners: map[string]context.CancelFunc{},
	}
	life, suspend := context.WithCancelCause(context.Background())
	w.work, w.suspend = background.NewGroup(life), suspend
	agents.EndStep = w.endRun
	inbox.Own(w.decide, approval.Step, approval.CutOff)
	for kind, owner := range map[string]schedule.Owner{timeoutTimer: w.timeOut, retryTimer: w.tryAgain, haltTimer: w.halt, cronTimer: w.tick, goOnTimer: w.goOn} {
		timers.Own(kind, owner)
	}
	return w
}

// Recover takes up the executions that a restart cut short. It comes before any run goes on, so that all which is running in them is from before.
func (w *Workflows) Recover() error {
	ids, err := w.store.Names(runningPrefix)
	if err == nil {
		w.passed, err = w.heads()
	}
	for _, id := range ids {
		if err := w.store.Update(func(tx *store.Tx) error { return w.change(tx, id, w.recover) }); err != nil {
			w.log.Error("an execution cannot be taken up, and is tried again at the next start", "execution", id, "error", err)
		}
	}
	return err
}

// Continue arms the triggers, and waits for the outcomes of conversations.
func (w *Workflows) Continue() error {
	w.work.Go(func(ctx context.Context) { w.follow(ctx, conversation.EndedStream, outcomesCursor, w.outcome) })
	files, err := w.look()
	w.continued = true
	w.work.Go(func(ctx context.Context) {
		background.Persist(ctx, w.log, "a workflow cannot arm the triggers yet", func() error { return w.lookOut(ctx, files) })
	})
	return err
}

// Close interrupts the tool calls in flight, and waits for them.
func (w *Workflows) Close() {
	if w.continued { // A file may have just been saved.
		if _, err := w.look(); err != nil {
			w.log.Error("the triggers cannot be armed", "error", err)
		}
	}
	w.suspend(tool.ErrSuspended)
	w.work.Stop()
}
