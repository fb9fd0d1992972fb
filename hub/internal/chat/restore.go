package chat

import (
	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// EndUnremembered ends a turn in a store that no hub runs on. The agent keeps no memory of it.
func EndUnremembered(result agent.Result) func(*store.Tx) {
	return endTurn(result, func(*store.Tx, int, string) {})
}
