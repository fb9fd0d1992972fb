package config

import (
	"fmt"
	"math"
	"strings"
	"time"
)

// Retention says how long the by-products of a hub's work are kept.
type Retention struct {
	Runs Period `yaml:"runs"`
	Logs Period `yaml:"logs"`
}

var defaultRetention = Retention{Runs: Period(90 * day), Logs: Period(30 * day)}

// Period is a Duration for which something is kept, or "forever".
type Period Duration

// UnmarshalText refuses less than an hour, as whoever writes 6m means months.
func (p *Period) UnmarshalText(text []byte) error {
	if strings.EqualFold(string(text), "forever") {
		*p = math.MaxInt64
	} else if (*Duration)(p).UnmarshalText(text) != nil || *p < Period(time.Hour) {
		return fmt.Errorf("%q is not a period of an hour or more; write one like 12h, 90d or 6 months, or forever", text)
	}
	return nil
}
