// Package chainwatch follows the addresses of a watchlist, and publishes an event for each transfer, once.
//
// A cursor moves only after its events are published, and the hub drops an event whose key it has had. So
// whatever is cut short is simply done again. A WebSocket only makes it look sooner.
package chainwatch

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

// Plugin is the watcher.
var Plugin = sdk.Plugin{sdk.Watcher("chainwatch", "Publishes the transfers of the addresses on the watchlist.", watch)}

// post is what the watching of one chain has, whatever its kind.
type post struct {
	chain.RPC
	socket   string
	poll     time.Duration
	settings map[string]any
	roster   atomic.Pointer[roster]
	ration   ration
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
		list, fault := chain.ReadWatchlist(ctx, text("watchlist"))
		err := fault
		for i := range posts {
			if fault == nil {
				err = errors.Join(err, posts[i].assign(ctx, rosterOf(posts[i].Chain, list)))
			} else if !errors.Is(fault, fs.ErrNotExist) && !errors.Is(fault, fs.ErrPermission) { // Those may be a person's way to stop it.
				err = errors.Join(err, posts[i].resume(ctx))
			}
		}
		if trouble.note(ctx, "the watchlist", err); !chain.Sleep(ctx, poll) {
			return nil
		}
	}
}

func (p *post) start(ctx context.Context) {
	if p.stop != nil {
		return
	}
	ctx, cancel := context.WithCancel(ctx)
	var work sync.WaitGroup
	for _, loop := range p.loops() {
		work.Go(func() { loop(ctx) })
	}
	p.stop = func() { cancel(); work.Wait() }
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

// verified does no work until the node has once shown that it is the chain's.
func verified(verify, work func(context.Context) error) func(context.Context) error {
	shown := false
	return func(ctx context.Context) error {
		if !shown {
			if err := verify(ctx); err != nil {
				return err
			}
			shown = true
		}
		return work(ctx)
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
