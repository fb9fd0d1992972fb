package config

import (
	"fmt"
	"math"
	"strings"
	"testing"
	"time"
)

func TestPeriodIsReadAsTypedAndNeverGuessed(t *testing.T) {
	for typed, want := range map[string]time.Duration{
		"90d": 90 * day, "90 Days": 90 * day, "1 day": day, "1.5d": 36 * time.Hour, "2w": 14 * day, "6 months": 180 * day, "1y": 365 * day,
		"12 hours": 12 * time.Hour, "1h30m": 90 * time.Minute, "Forever": math.MaxInt64, "": 90 * day,
		"90": 0, "0": 0, "0d": 0, "-1d": 0, "6m": 0, "d": 0, "1.2.3d": 0, "never": 0, "false": 0, "1000y": 0,
	} {
		s, err := parseSettings([]byte("retention:\n  runs: " + typed))
		if want == 0 {
			if got := fmt.Sprint(err); !strings.HasPrefix(got, "hubbub.yaml:2: retention.runs") || !strings.HasSuffix(got, "or forever") {
				t.Errorf("%q: %s", typed, got)
			}
		} else if err != nil || s.Retention != (Retention{Runs: Period(want), Logs: Period(30 * day)}) {
			t.Errorf("%q: got %v, %v", typed, s, err)
		}
	}
}
