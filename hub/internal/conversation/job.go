package conversation

import (
	"context"
	"time"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// job is a goroutine that a driver owns. The zero job is not running.
type job struct {
	cancel context.CancelFunc
	done   chan struct{}
}

func (j *job) running() bool { return j.done != nil }

func (j *job) start(c *Conversations, id string, work func(context.Context) error) {
	ctx, cancel := context.WithCancel(c.work.Context())
	done := make(chan struct{})
	*j = job{cancel, done}
	go func() {
		defer close(done)
		if err := work(ctx); err != nil && ctx.Err() == nil { // The store failed. The driver will start the job again.
			if refusal.CodeOf(err) != refusal.DiskFull { // The store has said that once, for all.
				c.log.Error("a conversation cannot go on yet", "conversation", id, "error", err)
			}
			background.Sleep(ctx, 2*time.Second)
		}
	}()
}

func (j *job) halt() {
	if j.running() {
		j.cancel()
		<-j.done
		*j = job{}
	}
}
