package chainwatch

import (
	"context"
	"sync"
	"time"

	"golang.org/x/time/rate"
)

// pace spreads requests evenly, as Solana's public nodes count them: in all, and for each method.
type pace struct {
	all     *rate.Limiter
	methods sync.Map // name → *rate.Limiter
}

func newPace(inTenSeconds int) *pace {
	return &pace{all: rate.NewLimiter(rate.Every(10*time.Second/time.Duration(inTenSeconds)), 1)}
}

// wait takes the method's turn last, which would otherwise bunch up while it waits for the other.
func (p *pace) wait(ctx context.Context, method string) error {
	one, _ := p.methods.LoadOrStore(method, rate.NewLimiter(0.4*p.all.Limit(), 1))
	if err := p.all.Wait(ctx); err != nil {
		return err
	}
	return one.(*rate.Limiter).Wait(ctx)
}
