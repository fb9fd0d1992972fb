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
)

// allowance bounds the memory that one peer's streams take together. A peer that uses it up holds up only itself.
type allowance struct {
	// frames has the bytes of the large ones that are being read or stored. The rest wait, unread.
	frames *semaphore.Weighted
	// drafts counts the bytes of its previews. One that would pass maxDrafts is dropped.
	drafts atomic.Int64
}

func newAllowance() *allowance { return &allowance{frames: semaphore.NewWeighted(2 * wire.MaxFrame)} }
