package background

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

func TestNothingOutlivesOrFollowsAStop(t *testing.T) {
	g, ended := NewGroup(t.Context()), false
	g.Go(func(ctx context.Context) {
		<-ctx.Done()
		ended = !g.Go(func(context.Context) { t.Error("work started in a stopped group") })
	})
	if g.Stop(); !ended {
		t.Error("Stop did not wait")
	}
}

func TestPersistOutlastsAFullDiskInSilence(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var log strings.Builder
		left := []error{refusal.DiskFull.Errorf("full"), errors.New("broken"), nil}
		Persist(t.Context(), slog.New(slog.NewTextHandler(&log, nil)), "not yet", func() (err error) {
			err, left = left[0], left[1:]
			return err
		})
		if len(left) > 0 || strings.Contains(log.String(), "full") || !strings.Contains(log.String(), "broken") {
			t.Errorf("%d tries were left, and it logged %q", len(left), &log)
		}
	})
}

func TestBackOffStartsOverAfterALongLife(t *testing.T) {
	b := BackOff{First: time.Second, Last: 3 * time.Second}
	if got := fmt.Sprint(b.After(0), b.After(0), b.After(0), b.After(time.Minute)); got != "1s 2s 3s 1s" {
		t.Error(got)
	}
}
