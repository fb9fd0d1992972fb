package conversation

import (
	"strings"

	"github.com/hubbub/hubbub/hub/internal/store"
)

// Needs is an agent.Starter. Until a conversation ends, each turn is given the tool calls of the runs before it.
func Needs(s *store.Snapshot, origin string) bool {
	id, ours := strings.CutPrefix(origin, kind+" ")
	return ours && s.Has(busyPrefix+id)
}
