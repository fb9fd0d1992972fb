package approval

import (
	"cmp"
	"context"
	"log/slog"
	"time"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// channel is one way to reach the person.
type channel struct {
	name string
	// send tells of some or all of the questions, and says how many are dealt with.
	send func(context.Context, *config.Settings, []Approval) (sent int, err error)
	// rest is the least time between sends.
	rest time.Duration
}

// Notify tells the person of each new question, until stop is called. Each
// channel reads the inbox from a cursor of its own, so it misses nothing across
// a restart, and one that is down holds up no other.
func (i *Inbox) Notify(live *config.Live, log *slog.Logger) (stop func()) {
	readers := background.NewGroup(context.Background())
	for _, c := range []channel{
		{name: "log", send: func(_ context.Context, _ *config.Settings, questions []Approval) (int, error) {
			for _, question := range questions {
				log.Info(question.Title+"; see `hubbub approval list`", "approval", question.ID)
			}
			return len(questions), nil
		}},
		{name: "desktop", send: desktop(log), rest: 3 * time.Second},
		{name: "webhook", send: webhook(live, log)},
	} {
		readers.Go(func(ctx context.Context) {
			retry := background.BackOff{First: time.Second, Last: time.Minute}
			for ctx.Err() == nil {
				began := time.Now()
				if err := i.follow(ctx, c, live); ctx.Err() == nil {
					log.Warn("a notification failed, and will be tried again", "by", c.name, "error", err)
				}
				background.Sleep(ctx, retry.After(time.Since(began)))
			}
		})
	}
	return readers.Stop
}

// follow sends what still waits after the channel's cursor, until that fails.
func (i *Inbox) follow(ctx context.Context, c channel, live *config.Live) error {
	cursor, seq := "inbox-cursor/"+c.name, uint64(0)
	if _, err := i.store.Get(cursor, &seq); err != nil {
		return err
	}
	for update, err := range i.store.Updates(ctx, askedStream, seq) {
		var ids []string
		for _, entry := range update.Entries {
			ids = append(ids, string(entry.Body))
		}
		questions, readErr := i.waiting(ids...)
		if err := cmp.Or(err, readErr); err != nil {
			return err
		}
		for len(questions) > 0 {
			sent, err := c.send(ctx, live.Now().Settings, questions)
			if err == nil {
				err = i.store.Update(func(tx *store.Tx) error { tx.Put(cursor, questions[sent-1].Seq); return nil })
			}
			if err != nil {
				return err
			}
			questions = questions[sent:]
			background.Sleep(ctx, c.rest)
		}
	}
	return nil
}
