package chainwatch

import (
	"cmp"
	"context"

	"github.com/hubbub/hubbub/sdk"
)

// mark is the cursor of a Solana address.
type mark struct {
	// Slot is the last that was read.
	Slot uint64
	// Missed, unless it is 0, is the first that the node had already pruned by then.
	Missed uint64 `json:",omitempty"`
}

// enlist has new addresses watched from now on, and forgets those that are no longer on the list.
func (w *wallets) enlist(old map[string]mark, now uint64) (marks map[string]mark, changed bool) {
	marks = map[string]mark{}
	for address := range w.roster.Load().Labels {
		m, known := old[address]
		if marks[address] = m; !known {
			marks[address], changed = mark{Slot: now}, true
		}
		w.alert.follow(address)
	}
	return marks, changed
}

// save notes where a mark has passed over pruned slots since it was last saved, and takes one back that the node can now make up for.
func (w *wallets) save(ctx context.Context, marks map[string]mark) error {
	first, err := w.node.FirstSlot(ctx)
	if err != nil {
		return err
	}
	saved, _, err := sdk.Get[map[string]mark](ctx, w.Chain.Name)
	if err != nil {
		return err
	}
	gaps := 0
	for address, m := range marks {
		if was, known := saved[address]; known && was.Slot < m.Slot && was.Slot+1 < first {
			marks[address], gaps = mark{m.Slot, cmp.Or(m.Missed, was.Slot+1)}, gaps+1
		} else if m.Missed != 0 && m.Missed >= first {
			marks[address] = mark{Slot: m.Missed - 1}
		}
	}
	if gaps > 0 {
		sdk.Log(ctx, "the solana node has nothing before the slot %d, so %d addresses may have had transfers that are not published; "+
			"set solana_rpc to a node with a longer history, and they will be", first, gaps)
	}
	return sdk.Put(ctx, w.Chain.Name, marks)
}
