package config

import (
	"testing"
	"time"
)

func TestShortUnitsAreReadInWordsAndExactly(t *testing.T) {
	for typed, want := range map[string]time.Duration{
		"1 second": time.Second, "10 Minutes": 10 * time.Minute, "1 min": time.Minute, "5m": 5 * time.Minute, "5ms": 5 * time.Millisecond,
	} {
		var d Duration
		if err := d.UnmarshalText([]byte(typed)); err != nil || d != Duration(want) {
			t.Errorf("%q: got %v, %v", typed, d, err)
		}
	}
}
