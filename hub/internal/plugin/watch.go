package plugin

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/protocol/contract"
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
	watchers := background.NewGroup(context.Background())
	for _, part := range l.now().Parts {
		if part.Kind == Watcher {
			watchers.Go(func(ctx context.Context) { h.keepWatching(ctx, l, part.Name) })
		}
	}
	l.stopWatchers = watchers.Stop
}

func (h *Host) keepWatching(ctx context.Context, l *loaded, name string) {
	retries := background.BackOff{First: 100 * time.Millisecond, Last: time.Minute}
	for ctx.Err() == nil {
		started := time.Now()
		err := l.prepare(ctx)
		if err == nil {
			_, err = l.answer(ctx, &contract.Call{Name: name, Work: &contract.Call_Watch{Watch: &contract.Watch{}}}, h.hub.Session(ctx, &l.holder))
		}
		if ctx.Err() != nil {
			return
		}
		delay := retries.After(time.Since(started))
		l.log.add(fmt.Sprintf("the watcher %s starts again in %s: %v", name, delay, cmp.Or(err, errors.New("it returned"))))
		background.Sleep(ctx, delay)
	}
}
