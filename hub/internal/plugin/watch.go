package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/hubbub/hubbub/protocol/contract"
)

const (
	firstRetry = 100 * time.Millisecond
	lastRetry  = time.Minute
)

// Watch starts the watchers, and from now on those of plugins that are installed.
func (h *Host) Watch() {
	h.changing.Lock()
	defer h.changing.Unlock()
	h.watching = true
	for _, l := range h.plugins {
		h.startWatchers(l)
	}
}

func (h *Host) startWatchers(l *loaded) {
	if s := l.now(); !h.watching || s.Bundled() && len(s.Grant.Each()) == 0 { // Nobody has asked for that one.
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	for _, part := range l.now().Parts {
		if part.Kind == Watcher {
			running.Go(func() { h.keepWatching(ctx, l, part.Name) })
		}
	}
	l.stopWatchers = func() {
		cancel()
		running.Wait()
	}
}

func (h *Host) keepWatching(ctx context.Context, l *loaded, name string) {
	for delay := firstRetry; ; delay = min(2*delay, lastRetry) {
		started := time.Now()
		err := l.prepare(ctx)
		if err == nil {
			_, err = l.answer(ctx, &contract.Call{Name: name, Work: &contract.Call_Watch{Watch: &contract.Watch{}}}, h.hub.Session(ctx, &l.holder))
		}
		if ctx.Err() != nil {
			return
		} else if time.Since(started) > lastRetry { // It ran well for a while.
			delay = firstRetry
		}
		l.log.add(fmt.Sprintf("the watcher %s starts again in %s: %v", name, delay, cmp.Or(err, errors.New("it returned"))))
		select {
		case <-time.After(delay):
		case <-ctx.Done():
			return
		}
	}
}
