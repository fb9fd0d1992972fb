// Package chainwatch follows the addresses of a watchlist, and publishes an event for each transfer, once.
//
// A cursor moves only after its events are published, and the hub drops an event whose key it has had. So
// whatever is cut short is simply done again. A WebSocket only makes it look sooner.
package chainwatch

import (
	"cmp"
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

// Plugin is the watcher.
var Plugin = sdk.Plugin{sdk.Watcher("chainwatch", "Publishes the transfers of the addresses on the watchlist.", watch)}

const topic = "chainwatch.transfer"

// post is what the watching of one chain has, whatever its kind.
type post struct {
	chain.RPC
	socket   string
	poll     time.Duration
	settings map[string]any
	watched  atomic.Pointer[map[string]chain.Watched] // by address
	listed   atomic.Pointer[map[string]bool]          // the tokens that any of its rows names
	stop     func()
}

func watch(ctx context.Context) error {
	settings, err := sdk.Settings[map[string]any](ctx)
	if err != nil {
		return err
	}
	text := func(name string) string { value, _ := settings[name].(string); return value }
	poll := time.Duration(settings["poll_seconds"].(float64) * float64(time.Second))
	posts := make([]post, len(chain.All))
	for i, c := range chain.All {
		p := &posts[i]
		p.Chain, p.URL, p.poll, p.settings = c, text(c.Name+"_rpc"), poll, settings
		p.socket = cmp.Or(text(c.Name+"_ws"), p.URL)
		defer p.halt()
	}
	for trouble := new(complaint); ; {
		list, err := chain.ReadWatchlist(ctx, text("watchlist"))
		for i := 0; i < len(posts) && err == nil; i++ { // With a fault in the file, the last good list is still watched.
			err = posts[i].assign(ctx, list)
		}
		if trouble.note(ctx, "the watchlist", err); !chain.Sleep(ctx, poll) {
			return nil
		}
	}
}

// assign gives the post its chain's addresses. It works only while there are some, and then begins anew from that moment.
func (p *post) assign(ctx context.Context, list []chain.Watched) error {
	watched, listed := map[string]chain.Watched{}, map[string]bool{}
	for _, w := range list {
		if w.Chain.Name == p.Chain.Name {
			watched[w.Address] = w
			for _, token := range w.Tokens {
				listed[token] = true
			}
		}
	}
	p.listed.Store(&listed)
	before := p.watched.Swap(&watched)
	if len(watched) == 0 && (before == nil || len(*before) > 0) {
		p.halt()
		return sdk.Delete(ctx, p.Chain.Name)
	} else if len(watched) > 0 && p.stop == nil {
		ctx, cancel := context.WithCancel(ctx)
		var work sync.WaitGroup
		for _, loop := range p.loops() {
			work.Go(func() { loop(ctx) })
		}
		p.stop = func() { cancel(); work.Wait() }
	}
	return nil
}

func (p *post) loops() []func(context.Context) {
	if p.Chain.EVM() {
		return newBlocks(p).loops()
	}
	return newWallets(p).loops()
}

func (p *post) halt() {
	if p.stop != nil {
		p.stop()
		p.stop = nil
	}
}

func (p *post) number(setting string) int { return int(p.settings[setting].(float64)) }

// repeat works, and again after each pause or wake. After a failure it only waits, and longer each time.
func (p *post) repeat(what string, wake <-chan struct{}, work func(context.Context) error) func(context.Context) {
	return func(ctx context.Context) {
		for trouble, failures := new(complaint), 0; ctx.Err() == nil; {
			began := time.Now()
			err := work(ctx)
			if trouble.note(ctx, p.Chain.Name+"'s "+what, err); err == nil || time.Since(began) > time.Minute {
				failures = 0
			}
			if err != nil {
				throttled, _ := errors.AsType[chain.Throttled](err)
				chain.Sleep(ctx, max(min(min(p.poll, time.Second)<<failures, 20*p.poll), min(throttled.Wait, time.Hour)))
				failures = min(failures+1, 12)
				continue
			}
			select {
			case <-wake:
			case <-time.After(p.poll):
			case <-ctx.Done():
			}
		}
	}
}

// complaint logs a trouble when it begins, changes and ends.
type complaint struct{ last string }

func (c *complaint) note(ctx context.Context, what string, err error) {
	switch {
	case ctx.Err() != nil:
	case err != nil && err.Error() != c.last:
		c.last = err.Error()
		sdk.Log(ctx, "%s will be tried again: %v", what, err)
	case err == nil && c.last != "":
		c.last = ""
		sdk.Log(ctx, "%s can be read again", what)
	}
}

// event is a transfer, seen from the watchlist. One between two of its addresses is still one event.
type event struct {
	Chain string `json:"chain"`
	chain.Transfer
	// Direction is "in", "out" or, if both sides are watched, "between".
	Direction string `json:"direction"`
	// Listed says that it is of the coin, or of a token on the watchlist. Any other may be forged, with its symbol and its sender.
	Listed    bool   `json:"listed"`
	FromLabel string `json:"from_label,omitempty"`
	ToLabel   string `json:"to_label,omitempty"`
}

func (p *post) publish(ctx context.Context, transfers []chain.Transfer) error {
	watched, listed := *p.watched.Load(), *p.listed.Load()
	for _, t := range transfers {
		from, sends := watched[t.From]
		to, receives := watched[t.To]
		direction := map[[2]bool]string{{false, true}: "in", {true, false}: "out", {true, true}: "between"}[[2]bool{sends, receives}]
		if direction == "" {
			continue
		}
		e := event{p.Chain.Name, t, direction, t.Kind == chain.Native || listed[t.Address], from.Label, to.Label}
		if err := sdk.Publish(ctx, topic, p.Chain.Name+"/"+t.Transaction+"/"+t.Place, e); err != nil {
			return err
		}
	}
	return nil
}
