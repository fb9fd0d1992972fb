package peer

import (
	"sync/atomic"

	"golang.org/x/sync/semaphore"

	"github.com/hubbub/hubbub/protocol/wire"
)

const (
	// smallFrame is the largest that is read with no share of an allowance. All of a connection's streams can hold 32 MiB so.
	smallFrame = 16 << 10
	maxDrafts  = 32 << 20
	maxChanges = 128
)

// allowance bounds the memory and the store's time that one peer's streams take together. A peer that uses it up holds up only itself.
type allowance struct {
	// frames has the bytes of the large ones that are being read or stored. The rest wait, unread.
	frames *semaphore.Weighted
	// drafts counts the bytes of its previews. One that would pass maxDrafts is dropped.
	drafts atomic.Int64
	// changes has those that wait for the store, so that another peer's never wait behind more.
	changes chan struct{}
}

func newAllowance() *allowance {
	return &allowance{frames: semaphore.NewWeighted(2 * wire.MaxFrame), changes: make(chan struct{}, maxChanges)}
}

// change makes one in its turn.
func (a *allowance) change(do func()) {
	a.changes <- struct{}{}
	defer func() { <-a.changes }()
	do()
}
