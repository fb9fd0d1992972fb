package background

import (
	"context"
	"log/slog"
	"time"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// Sleep reports whether the time passed before ctx ended.
func Sleep(ctx context.Context, d time.Duration) bool {
	select {
	case <-time.After(d):
		return ctx.Err() == nil
	case <-ctx.Done():
		return false
	}
}

// Persist tries until it works or ctx ends, as after a full disk has room again. It logs each failure as trouble.
func Persist(ctx context.Context, log *slog.Logger, trouble string, try func() error) {
	for err := try(); err != nil && ctx.Err() == nil; err = try() {
		if refusal.CodeOf(err) != refusal.DiskFull { // The store has said that once, for all.
			log.Error(trouble, "error", err)
		}
		if !Sleep(ctx, 2*time.Second) {
			return
		}
	}
}

// BackOff spaces out the tries of something that keeps failing.
type BackOff struct {
	First, Last time.Duration
	pause       time.Duration
}

// After gives the pause that follows a try. It doubles each time, and starts over after a try that outlasted the longest.
func (b *BackOff) After(lasted time.Duration) time.Duration {
	if lasted > b.Last {
		b.pause = 0
	}
	b.pause = min(max(2*b.pause, b.First), b.Last)
	return b.pause
}
