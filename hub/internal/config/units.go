package config

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
)

// Size is a number of bytes, written like "4 MiB".
type Size int64

// UnmarshalText reads a size above zero.
func (s *Size) UnmarshalText(text []byte) error {
	size, err := humanize.ParseBytes(string(text))
	if err != nil || size == 0 || size > math.MaxInt64 {
		return fmt.Errorf("%q is not a size; write one like 512 KiB or 4 MiB", text)
	}
	*s = Size(size)
	return nil
}

// MarshalText writes a size that reads back as the same.
func (s Size) MarshalText() ([]byte, error) {
	if exact, err := humanize.ParseBytes(s.String()); err == nil && Size(exact) == s {
		return []byte(s.String()), nil
	}
	return fmt.Appendf(nil, "%d B", int64(s)), nil
}

func (s Size) String() string { return strings.Replace(humanize.IBytes(uint64(s)), ".0 ", " ", 1) }

// Duration is a length of time, written like "30s" or "2 weeks".
type Duration time.Duration

const day = 24 * time.Hour

// longUnits are those that Go does not read.
var longUnits = map[string]time.Duration{
	"second": time.Second, "min": time.Minute, "minute": time.Minute, "hour": time.Hour,
	"d": day, "day": day, "w": 7 * day, "week": 7 * day, "mo": 30 * day, "month": 30 * day, "y": 365 * day, "year": 365 * day,
}

// UnmarshalText reads a duration above zero.
func (d *Duration) UnmarshalText(text []byte) error {
	written := strings.ToLower(strings.ReplaceAll(string(text), " ", ""))
	unit := strings.TrimLeft(written, "0123456789.")
	count, _ := strconv.ParseFloat(strings.TrimSuffix(written, unit), 64) // If that fails, 0 is refused below.
	if long, known := longUnits[strings.TrimSuffix(unit, "s")]; known {
		written = fmt.Sprintf("%fs", count*long.Seconds())
	}
	duration, err := time.ParseDuration(written)
	if err != nil || duration <= 0 {
		return fmt.Errorf("%q is not a length of time; write one like 30s or 5m", text)
	}
	*d = Duration(duration)
	return nil
}

func (d Duration) String() string { return time.Duration(d).String() }
