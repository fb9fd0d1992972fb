package conformance

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/hubbub/hubbub/conformance/rawhost"
	"github.com/hubbub/hubbub/protocol/contract"
)

const (
	// cancelTime is what X3 allows.
	cancelTime = 500 * time.Millisecond
	// watchTime is how long a watcher gets to make its first host call.
	watchTime = 200 * time.Millisecond
)

// begunCall is a call that has been sent.
type begunCall struct {
	*rawhost.Exchange
	label string
	lasts bool // It is a watcher's, which ends only when it is cancelled.
}

func (f *folder) begin(o order, part pluginPart, work string) (begunCall, error) {
	b := begunCall{label: part.String(), lasts: work == "watcher" && part.kind == work && f.manifest.Runtime == contract.RuntimeProcess}
	if work == "describe" {
		b.label = work
	} else if work != part.kind {
		b.label += ", given " + work + " work"
	}
	call, err := o.call(part, work)
	if err != nil {
		return b, err
	}
	instance, err := f.instance()
	if err != nil {
		return b, err
	}
	if call.Settings = f.settings(); work != "watcher" {
		call.Deadline = time.Now().Add(f.callTime).UnixMilli()
	}
	if o.Hold {
		b.Exchange = instance.(*rawhost.Process).Hold(call)
	} else {
		b.Exchange = instance.Begin(call)
	}
	return b, nil
}

func (b begunCall) wait(ctx context.Context, limit time.Duration) (*contract.Result, error) {
	result, err := b.Wait(ctx, limit)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", b.label, err)
	}
	return result, nil
}

// end waits for the Result, and cancels a watcher once it has had time to work.
func (f *folder) end(ctx context.Context, b begunCall) (*contract.Result, error) {
	if b.lasts {
		_, _ = b.Wait(ctx, watchTime) // A fault shows below.
		b.Cancel()
	}
	return b.wait(ctx, f.callTime)
}

// forCalls begins each call of a step, and hands it on.
func (r *run) forCalls(s step, o *order, take func(begunCall) error) error {
	if err := decode(s.Value, o); err != nil {
		return err
	} else if o.Copies > 0 && r.folder.fresh() {
		return Skip("with `instance: fresh` its calls share no process")
	}
	parts, err := r.folder.targets(r.ctx, *o)
	for _, part := range parts {
		for _, work := range slices.Repeat(o.works(part), max(o.Copies, 1)) {
			call, err := r.folder.begin(*o, part, work)
			if err == nil {
				err = take(call)
			}
			if err != nil {
				return err
			}
		}
	}
	return err
}

func (r *run) callParts(_ context.Context, s step) error {
	var o order
	seen := map[string]bool{"": true}
	err := r.forCalls(s, &o, func(call begunCall) error {
		result, err := r.folder.end(r.ctx, call)
		if err != nil {
			return err
		}
		kind := rawhost.Kind(result)
		seen[kind], seen["denial"] = true, seen["denial"] || call.Denials() > 0
		if err := r.match(s.Want, map[string]any{"result": kind}); err != nil {
			return fmt.Errorf("%s: %w", call.label, err)
		}
		return nil
	})
	if err == nil && !seen[o.Needs] {
		return Skip("with made-up input and no grant, no call came to any " + o.Needs)
	}
	return err
}

func (r *run) beginCalls(_ context.Context, s step) error {
	var o order
	f, waiting := r.folder, false
	err := r.forCalls(s, &o, func(call begunCall) error {
		if f.begun = append(f.begun, call); call.lasts {
			call.Settle(r.ctx, watchTime)
		} else if o.Hold {
			if call.Settle(r.ctx, f.callTime); !call.Ended() && call.Denials() == 0 {
				return fmt.Errorf("%s: it gave no Result and asked for no reply within %v", call.label, f.callTime)
			}
		}
		if waiting = waiting || !call.Ended(); call.Ended() {
			_, err := call.wait(r.ctx, 0)
			return err
		}
		return nil
	})
	if err == nil && o.Hold && !waiting {
		return Skip("with made-up input, no call waits for the host")
	}
	return err
}

func (r *run) finishCalls(context.Context, step) error {
	for _, call := range slices.Backward(r.folder.begun) { // G2 lets replies come in any order.
		call.Release()
		if _, err := r.folder.end(r.ctx, call); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) cancelCalls(context.Context, step) error {
	for _, call := range r.folder.begun {
		call.Cancel()
		if _, err := call.wait(r.ctx, cancelTime); err != nil {
			return fmt.Errorf("after its cancel, %w", err)
		}
	}
	return nil
}
