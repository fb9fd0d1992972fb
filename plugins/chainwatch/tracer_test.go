package chainwatch

import (
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
	"github.com/hubbub/hubbub/wasm-tools/web3/evm"
)

func TestOnlyATraceThatMayYetSucceedHoldsUpTheWatching(t *testing.T) {
	for err, want := range map[error]bool{
		errors.New("connection reset"):           true,
		chain.Throttled{Wait: time.Second}:       true,
		chain.Throttled{Wait: time.Hour}:         false,
		evm.ErrPartlyTraced:                      false,
		json.Unmarshal([]byte("{}"), new([]int)): false,
	} {
		if mayPass(fmt.Errorf("the node: %w", err)) != want {
			t.Errorf("%v: want %v", err, want)
		}
	}
}
