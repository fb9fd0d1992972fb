package evm

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"time"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

type transaction struct {
	Hash, From, To Bytes
	Value          Quantity
}

type receipt struct {
	TransactionHash, ContractAddress Bytes
	// Status is missing from those before Byzantium.
	Status                                         *Quantity
	BlockNumber, GasUsed, EffectiveGasPrice, L1Fee Quantity
	BlobGasUsed, BlobGasPrice                      Quantity
	Logs                                           []log
}

func (r *receipt) succeeded() bool { return r.Status == nil || r.Status.Sign() != 0 }

func (r *receipt) fee() *big.Int {
	fee := new(big.Int).Mul(&r.GasUsed.Int, &r.EffectiveGasPrice.Int)
	return fee.Add(fee, &r.L1Fee.Int).Add(fee, new(big.Int).Mul(&r.BlobGasUsed.Int, &r.BlobGasPrice.Int))
}

// paid gives the coin that a transaction itself carries, if it has arrived. What contracts then pass on leaves no trace in a receipt.
func (n Node) paid(tx *transaction, r *receipt) []chain.Transfer {
	if tx.Value.Sign() == 0 || !r.succeeded() {
		return nil
	}
	to := tx.To
	if to == nil {
		to = r.ContractAddress
	}
	return []chain.Transfer{{
		Asset: n.Chain.Native().Of(&tx.Value.Int), From: tx.From.address(), To: to.address(),
		Transaction: tx.Hash.String(), Block: r.BlockNumber.Uint64(), Place: "0",
	}}
}

// Transaction explains one.
func (n Node) Transaction(ctx context.Context, hash string) (t chain.Transaction, err error) {
	type call struct {
		transaction
		Input Bytes
	}
	var tx *call
	var r *receipt
	err = chain.Together(
		func() (err error) {
			tx, err = chain.Call[*call](ctx, n.RPC, "eth_getTransactionByHash", hash)
			return err
		},
		func() (err error) {
			r, err = chain.Call[*receipt](ctx, n.RPC, "eth_getTransactionReceipt", hash)
			return err
		})
	if err != nil {
		return t, err
	} else if tx == nil {
		return t, fmt.Errorf("the %s node knows no transaction %s; it may be on another chain, or too old for that node", n.Chain.Name, hash)
	}
	t = chain.Transaction{ID: hash, Status: "pending", From: tx.From.address(), To: tx.To.address(), Transfers: []chain.Transfer{}}
	if len(tx.Input) >= 4 && tx.To != nil {
		t.Selector = tx.Input[:4].String()
	}
	if r == nil {
		return t, nil
	}
	t.Status, t.Block, t.Fee = "failed", r.BlockNumber.Uint64(), new(n.Chain.Native().Of(r.fee()))
	if r.succeeded() {
		t.Status, t.Created = "succeeded", r.ContractAddress.address()
	}
	return t, chain.Together(func() (err error) {
		if r.succeeded() {
			t.Transfers, t.Covers, err = n.transfers(ctx, &tx.transaction, r)
		}
		return err
	}, func() error {
		header, err := chain.Call[*struct{ Timestamp Quantity }](ctx, n.RPC, "eth_getBlockByNumber", quantity(t.Block), false)
		if header != nil {
			t.Time = time.Unix(header.Timestamp.Int64(), 0).UTC()
		}
		return err
	})
}

// transfers gives those of a transaction that has succeeded, and says what they cover. Many nodes give no trace.
func (n Node) transfers(ctx context.Context, tx *transaction, r *receipt) (all []chain.Transfer, covers string, err error) {
	tokens := transfersIn(r.Logs, anyone)
	var passed []chain.Transfer
	var untraced error
	err = chain.Together(func() error { return Label(ctx, tokens, n.Describe) }, func() error {
		passed, untraced = n.passedOnIn(ctx, tx.Hash.String(), r.BlockNumber.Uint64())
		return nil
	})
	covers = fmt.Sprintf("the tokens that log their transfers, and all %s but the fee", n.Chain.Coin)
	if untraced != nil {
		covers = fmt.Sprintf("the tokens that log their transfers, and the %s that the sender paid in. Any that a contract passed on, "+
			"such as a sale's proceeds or a refund, is missing: %v", n.Chain.Coin, untraced)
	}
	return append([]chain.Transfer{}, slices.Concat(n.paid(tx, r), passed, tokens)...), covers, err
}
