package hub

import "github.com/hubbub/hubbub/hub/internal/schedule"

// On gives a Config whose hub goes by a clock.
func (c Config) On(clock schedule.Clock) Config {
	c.clock = clock
	return c
}
