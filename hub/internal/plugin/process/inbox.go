package process

import (
	"cmp"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/protocol/contract"
	"github.com/hubbub/hubbub/protocol/goplugin"
)

const (
	// maxBacklog is how many bytes of host calls may wait for one call before the stream waits too.
	maxBacklog = 4 << 20
	// maxStall is how long that may hold up other calls.
	maxStall = time.Second
)

var errFlood = errors.New("it made host calls faster than the hub could take them, and held up its other calls")

// inbox holds the frames that have come for one call.
type inbox struct {
	id              uint64
	filled, emptied background.Signal
	ended           chan struct{} // closed when the result has come
	settled         chan struct{} // closed when a cancelled call has ended, or its child is retired
	dropped         atomic.Bool   // Nobody will take its frames.

	mu     sync.Mutex
	frames []*contract.Frame
	weight int
}

func newInbox(id uint64) *inbox {
	return &inbox{id: id, filled: background.NewSignal(), emptied: background.NewSignal(), ended: make(chan struct{}), settled: make(chan struct{})}
}

// route hands each frame to its call, until the stream ends.
func (c *child) route(process *goplugin.Child) error {
	for {
		frame, err := process.Receive()
		if err != nil {
			return err
		}
		c.mu.Lock()
		in := cmp.Or(c.calls[frame.CallId], c.overdue[frame.CallId])
		c.mu.Unlock()
		switch {
		case in == nil || closed(in.ended):
		case frame.GetResult() != nil:
			close(in.ended)
			in.put(frame)
		case frame.GetHostCall() != nil:
			c.awaitRoom(in)
			in.put(frame)
		}
	}
}

// awaitRoom slows a plugin to the pace of one call, for as long as no other pays for it.
func (c *child) awaitRoom(in *inbox) {
	for in.full() {
		select {
		case <-in.emptied:
		case <-c.ctx.Done():
			in.drop()
		case <-time.After(maxStall):
			c.mu.Lock()
			if len(c.calls) > 1 {
				in.drop()
			}
			c.mu.Unlock()
		}
	}
}

func (in *inbox) full() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.weight > maxBacklog
}

func (in *inbox) put(frame *contract.Frame) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if !in.dropped.Load() {
		const perMessage = 128 // about what one takes beyond its encoding
		call := frame.GetHostCall()
		in.weight += frame.SizeVT() + perMessage*(2+len(call.GetFetch().GetHeaders())+len(call.GetDial().GetHeaders()))
		in.frames = append(in.frames, frame)
	}
	in.filled.Raise()
}

func (in *inbox) take() (frames []*contract.Frame) {
	in.mu.Lock()
	defer in.mu.Unlock()
	frames, in.frames, in.weight = in.frames, nil, 0
	in.emptied.Raise()
	return frames
}

func (in *inbox) drop() {
	in.dropped.Store(true)
	in.take()
}

func closed(event <-chan struct{}) bool {
	select {
	case <-event:
		return true
	default:
		return false
	}
}
