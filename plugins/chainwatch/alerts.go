package chainwatch

import (
	"context"
	"iter"
	"sync"
)

// maxFollowed bounds the subscriptions, and maxRaised the news that waits. The sweep finds what is past either.
const maxFollowed, maxRaised = 20_000, 1000

// alerts holds the accounts that are worth a subscription, and the transactions that those have told of.
type alerts struct {
	signatures chan string

	mu       sync.Mutex
	known    map[string]bool
	accounts []string
	more     chan struct{} // closed when there are
}

func newAlerts() *alerts {
	return &alerts{signatures: make(chan string, maxRaised), known: map[string]bool{}, more: make(chan struct{})}
}

func (a *alerts) follow(account string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if !a.known[account] && len(a.accounts) < maxFollowed {
		close(a.more)
		a.known[account], a.accounts, a.more = true, append(a.accounts, account), make(chan struct{})
	}
}

// followed yields every account, and then each new one, for as long as ctx lasts.
func (a *alerts) followed(ctx context.Context) iter.Seq[string] {
	return func(yield func(string) bool) {
		for done := 0; ctx.Err() == nil; {
			a.mu.Lock()
			fresh, more := a.accounts[done:], a.more
			a.mu.Unlock()
			for _, account := range fresh {
				if done++; !yield(account) {
					return
				}
			}
			select {
			case <-more:
			case <-ctx.Done():
			}
		}
	}
}

func (a *alerts) raise(signature string) {
	select {
	case a.signatures <- signature:
	default:
	}
}

// raised yields a transaction once, though each of its accounts tells of it.
func (a *alerts) raised(ctx context.Context) iter.Seq[string] {
	return func(yield func(string) bool) {
		for last := ""; ; {
			select {
			case signature := <-a.signatures:
				if signature != last && !yield(signature) {
					return
				}
				last = signature
			case <-ctx.Done():
				return
			}
		}
	}
}
