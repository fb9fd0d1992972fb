package evm

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

// Block is what one has of interest.
type Block struct {
	Hash, Parent string
	Number       uint64
	// Empty says that it has no transactions.
	Empty     bool
	Transfers []chain.Transfer
}

// Block gives a block's transfers from or to the watched, which are 20 bytes each. No request names one of them,
// so a block takes two requests, and a third if one of them has sent or been sent the coin.
func (n Node) Block(ctx context.Context, number uint64, watched func(address []byte) bool) (Block, error) {
	block, err := chain.Call[*struct {
		Hash, ParentHash Bytes
		Transactions     []*transaction
	}](ctx, n.RPC, "eth_getBlockByNumber", quantity(number), true)
	if err != nil {
		return Block{}, err
	} else if block == nil {
		return Block{}, fmt.Errorf("the %s node does not have the block %d", n.Chain.Name, number)
	}
	found := Block{Hash: block.Hash.String(), Parent: block.ParentHash.String(), Number: number, Empty: len(block.Transactions) == 0}
	wanted := either(watched)
	if found.Empty {
		return found, nil
	}
	logs, err := n.logsIn(ctx, block.Hash, len(block.Transactions))
	if err != nil {
		return found, err
	}
	payments := slices.DeleteFunc(block.Transactions, func(tx *transaction) bool { return tx == nil || tx.Value.Sign() == 0 || !wanted(tx.From, tx.To) })
	receipts, err := n.receipts(ctx, block.Hash, payments)
	for _, tx := range payments {
		at := slices.IndexFunc(receipts, func(r *receipt) bool { return r != nil && bytes.Equal(r.TransactionHash, tx.Hash) })
		if err == nil && at < 0 {
			err = fmt.Errorf("the %s node has no receipt for %s", n.Chain.Name, tx.Hash)
		}
		if err != nil {
			return found, err
		}
		found.Transfers = append(found.Transfers, n.paid(tx, receipts[at])...)
	}
	found.Transfers = append(found.Transfers, transfersIn(logs, wanted)...)
	return found, nil
}

// logsIn takes them from the receipts if the node refuses them: most cap their number, and one airdrop can pass that.
func (n Node) logsIn(ctx context.Context, block Bytes, transactions int) ([]log, error) {
	// By its hash, a node that lags or is on another branch fails, where for a range it would find nothing.
	logs, err := chain.Call[[]log](ctx, n.RPC, "eth_getLogs", map[string]any{"blockHash": block, "topics": []any{[]Bytes{transfer, single, batch}}})
	if _, refused := errors.AsType[*chain.Fault](err); !refused {
		return logs, err
	}
	receipts, failed := chain.Call[[]receipt](ctx, n.RPC, "eth_getBlockReceipts", block)
	if failed != nil || len(receipts) < transactions {
		return nil, err
	}
	for _, r := range receipts {
		logs = append(logs, r.Logs...)
	}
	return logs, nil
}

// receipts asks for each alone, which points at its parties, only if the node cannot give a block's.
func (n Node) receipts(ctx context.Context, block Bytes, of []*transaction) ([]*receipt, error) {
	if len(of) > 0 {
		receipts, err := chain.Call[[]*receipt](ctx, n.RPC, "eth_getBlockReceipts", block)
		if _, refused := errors.AsType[*chain.Fault](err); !refused {
			return receipts, err
		}
	}
	return chain.Each(of, func(tx *transaction) (*receipt, error) {
		return chain.Call[*receipt](ctx, n.RPC, "eth_getTransactionReceipt", tx.Hash)
	})
}
