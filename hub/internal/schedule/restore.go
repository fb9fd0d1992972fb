package schedule

import (
	"slices"
	"time"

	"github.com/hubbub/hubbub/hub/internal/store"
)

// Due gives the timers of a kind whose time has come.
func Due(s *store.Snapshot, kind string, now time.Time) []Timer {
	return slices.DeleteFunc(store.All[Timer](s, timerPrefix+kind+"/"), func(t Timer) bool { return t.At.After(now) })
}
