// Package retention deletes the by-products of a hub's work once they are old, and has the store give
// their room back. It knows only how old each entry is; a stream's owner says what may go.
package retention

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// A sweep comes soon after the start, and then every so often. An edit brings on none:
// a file that is caught half saved would have the default periods.
const first, every = time.Minute, time.Hour

// Rule says how a stream is pruned, and with it those that are named after it with a slash.
type Rule struct {
	Stream string
	Period func(config.Retention) config.Period
	// Read, if it is set, gives the last entry that all of the stream's cursors have passed.
	Read func(*store.Snapshot) uint64
	// Expire, if it is set, deletes what an entry from before the cutoff stands for, or reports false to keep both for now.
	Expire func(tx *store.Tx, body string, cutoff time.Time) bool
}

// Runs is the Period of runs and executions.
func Runs(r config.Retention) config.Period { return r.Runs }

// Logs is the Period of what only tells that something has happened.
func Logs(r config.Retention) config.Period { return r.Logs }

type sweeper struct {
	store  *store.Store
	config *config.Live
	rules  []Rule
}

// Start applies the rules in their order, until stop is called.
func Start(s *store.Store, files *config.Live, clock schedule.Clock, log *slog.Logger, rules ...Rule) (stop func()) {
	due := clock.At(clock.Now().Add(first))
	return background.Start(func(ctx context.Context) {
		for {
			select {
			case <-due:
			case <-ctx.Done():
				return
			}
			if err := (sweeper{s, files, rules}).sweep(ctx, clock); err != nil && ctx.Err() == nil {
				log.Warn("what is past retention cannot be deleted yet", "error", err)
			}
			due = clock.At(clock.Now().Add(every))
		}
	})
}

func (w sweeper) sweep(ctx context.Context, clock schedule.Clock) (err error) {
	for _, rule := range w.rules {
		streams, listErr := store.Read(w.store, func(s *store.Snapshot) ([]string, error) { return s.Family(rule.Stream), nil })
		err = errors.Join(err, listErr)
		for _, stream := range streams {
			err = errors.Join(err, w.prune(ctx, rule, stream, clock.Now()))
		}
	}
	return errors.Join(err, w.store.Reclaim(ctx))
}

func (w sweeper) prune(ctx context.Context, rule Rule, stream string, now time.Time) error {
	cutoff := now.Add(-time.Duration(rule.Period(w.config.Now().Retention)))
	old, err := w.age(ctx, stream, now, cutoff)
	if err == nil && rule.Read != nil {
		old, err = store.Read(w.store, func(s *store.Snapshot) (uint64, error) { return min(old, rule.Read(s)), nil })
	}
	if err != nil {
		return err
	} else if rule.Expire == nil {
		return w.store.Prune(ctx, stream, old, nil)
	}
	return w.store.Prune(ctx, stream, old, func(tx *store.Tx, body []byte) bool { return rule.Expire(tx, string(body), cutoff) })
}

// Explain adds to a NotFound that what was looked for may have gone by its age, if anything that the stream lists has.
func Explain(s *store.Store, stream string, err error) error {
	if refusal.CodeOf(err) != refusal.NotFound {
		return err
	} else if pruned, _ := store.Read(s, func(s *store.Snapshot) (uint64, error) { return s.Pruned(stream), nil }); pruned == 0 {
		return err
	}
	return refusal.NotFound.Errorf("%v. If it was an old one, it is past retention and has been deleted (retention.runs)", err)
}
