package chainwatch

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/hubbub/hubbub/sdk"
)

// These are a day's. On all chains together, they come to under half of a hub's default quota of events.
const tokenRation, chainRation = 1000, 5000

// ration keeps a chain's cheap events from using up that quota, which would hold up all the others.
type ration struct {
	mu  sync.Mutex
	day string
	// admitted has what each event mutes, by its key, so that one that is read twice counts once.
	admitted map[string]string
	byToken  map[string]int
}

// admit reports whether an event may be published, and marks the last that may.
func (r *ration) admit(ctx context.Context, key string, e *event) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if today := time.Now().UTC().Format(time.DateOnly); r.day != today {
		r.day, r.admitted, r.byToken = today, map[string]string{}, map[string]int{}
	}
	var again bool
	if e.Mutes, again = r.admitted[key]; again || len(r.admitted) == chainRation || r.byToken[e.Address] == tokenRation {
		return again
	}
	switch r.byToken[e.Address]++; {
	case len(r.admitted)+1 == chainRation:
		e.Mutes = "chain"
		sdk.Log(ctx, "%s has had %d transfers that are unlisted or dust, and more of those are left out until midnight UTC", e.Chain, chainRation)
	case r.byToken[e.Address] == tokenRation:
		e.Mutes = "token"
		sdk.Log(ctx, "%s on %s has had %d transfers that are unlisted or dust, and more of those are left out until midnight UTC", cmp.Or(e.Address, e.Symbol), e.Chain, tokenRation)
	}
	r.admitted[key] = e.Mutes
	return true
}
