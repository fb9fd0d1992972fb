package solana

import (
	"context"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"time"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

type transaction struct {
	Slot        uint64
	BlockTime   *int64
	Transaction struct {
		Message struct {
			// AccountKeys has those of its look-up tables too.
			AccountKeys  []struct{ Pubkey string }
			Instructions []instruction
		}
	}
	Meta *struct {
		Err               any
		Fee               units
		InnerInstructions []struct {
			Index        int
			Instructions []instruction
		}
		// These are in lamports, for each of the keys.
		PreBalances, PostBalances           []units
		PreTokenBalances, PostTokenBalances []tokenBalance
	}
}

type tokenBalance struct {
	AccountIndex  int
	Mint, Owner   string
	UITokenAmount tokenAmount
}

func (b *tokenBalance) holder() Holder {
	return Holder{b.Owner, token(b.Mint, b.UITokenAmount.Decimals)}
}

type instruction struct {
	ProgramID string
	// Parsed is the node's reading, whose form is each program's own.
	Parsed json.RawMessage
}

// step is an instruction of the system program or of a token program.
type step struct {
	Type string
	Info struct {
		Source, Destination, NewAccount, Account, Mint, Owner string
		AuthorityType, NewAuthority                           string
		Lamports, Amount                                      *units
		TokenAmount                                           *tokenAmount
	}
}

const systemProgram = "11111111111111111111111111111111"

const covers = "transfers has those of the system and token programs. SOL that a program moves by itself, or that a closed account gives back, " +
	"is only in balance_changes, which has every change, the fee too"

// Holder is what a transaction tells of a token account.
type Holder struct {
	Owner string
	token chain.Token
}

// Transaction explains one.
func (n Node) Transaction(ctx context.Context, signature string) (chain.Transaction, error) {
	t, _, err := n.Read(ctx, signature)
	return t, err
}

// Read is Transaction, with the token accounts that it names, each under the owner that it had first.
func (n Node) Read(ctx context.Context, signature string) (t chain.Transaction, accounts map[string]Holder, err error) {
	tx, err := chain.Call[*transaction](ctx, n.RPC, "getTransaction", signature, options{"commitment": "finalized", "encoding": "jsonParsed", "maxSupportedTransactionVersion": 1})
	if err != nil {
		return t, nil, err
	} else if tx == nil || tx.Meta == nil || len(tx.Transaction.Message.AccountKeys) == 0 {
		return t, nil, fmt.Errorf("the solana node knows no transaction %s; it may not be finalized yet, or be too old for that node", signature)
	}
	keys := tx.Transaction.Message.AccountKeys
	t = chain.Transaction{ID: signature, Status: "failed", Block: tx.Slot, From: keys[0].Pubkey, Fee: new(n.Chain.Native().Of(&tx.Meta.Fee.Int)), Transfers: []chain.Transfer{}}
	if tx.BlockTime != nil {
		t.Time = time.Unix(*tx.BlockTime, 0).UTC()
	}
	if tx.Meta.Err != nil {
		return t, nil, nil
	}
	t.Status, t.Changes, t.Covers = "succeeded", tx.changes(n.Chain.Native()), covers
	l := newLedger(tx, n.Chain.Native())
	for i, s := range tx.steps() {
		if moved, ok := l.apply(s); ok && moved.BaseUnits != "0" {
			moved.Transaction, moved.Block, moved.Place = signature, tx.Slot, strconv.Itoa(i)
			t.Transfers = append(t.Transfers, moved)
		}
	}
	return t, l.accounts, nil
}

// steps gives them in the order in which they ran. A program is told by its address, since any can take a name.
func (tx *transaction) steps() (steps []step) {
	for i, outer := range tx.Transaction.Message.Instructions {
		run := []instruction{outer}
		for _, inner := range tx.Meta.InnerInstructions {
			if inner.Index == i {
				run = append(run, inner.Instructions...)
			}
		}
		for _, one := range run {
			var s step
			if (one.ProgramID == systemProgram || slices.Contains(tokenPrograms, one.ProgramID)) && json.Unmarshal(one.Parsed, &s) == nil {
				steps = append(steps, s)
			}
		}
	}
	return steps
}

// changes compares the balances before and after: the coin's by account, and the tokens' by owner.
func (tx *transaction) changes(coin chain.Token) (changes []chain.Change) {
	note := func(owner string, t chain.Token, gain *big.Int) {
		if gain.Sign() != 0 {
			changes = append(changes, chain.Change{Owner: owner, Asset: t.Of(gain)})
		}
	}
	keys, before, after := tx.Transaction.Message.AccountKeys, tx.Meta.PreBalances, tx.Meta.PostBalances
	for i := range min(len(keys), len(before), len(after)) {
		note(keys[i].Pubkey, coin, new(big.Int).Sub(&after[i].Int, &before[i].Int))
	}
	total := func(balances []tokenBalance, like *tokenBalance) *big.Int {
		sum := new(big.Int)
		for _, b := range balances {
			if b.Owner == like.Owner && b.Mint == like.Mint {
				sum.Add(sum, &b.UITokenAmount.Amount.Int)
			}
		}
		return sum
	}
	noted := map[[2]string]bool{}
	for _, b := range slices.Concat(tx.Meta.PreTokenBalances, tx.Meta.PostTokenBalances) {
		if key := [2]string{b.Owner, b.Mint}; !noted[key] {
			noted[key] = true
			note(b.Owner, b.holder().token, new(big.Int).Sub(total(tx.Meta.PostTokenBalances, &b), total(tx.Meta.PreTokenBalances, &b)))
		}
	}
	return changes
}
