package solana

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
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
		PreTokenBalances, PostTokenBalances []struct {
			AccountIndex  int
			Mint, Owner   string
			UITokenAmount tokenAmount
		}
	}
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
		Lamports, Amount                                      *units
		TokenAmount                                           *tokenAmount
	}
}

const systemProgram = "11111111111111111111111111111111"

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

// Read is Transaction, with the token accounts that it names.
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
	t.Status, accounts = "succeeded", map[string]Holder{}
	decimals := map[string]*int{}
	for _, balance := range slices.Concat(tx.Meta.PostTokenBalances, tx.Meta.PreTokenBalances) {
		if at := balance.AccountIndex; at >= 0 && at < len(keys) {
			accounts[keys[at].Pubkey], decimals[balance.Mint] = Holder{balance.Owner, token(balance.Mint, balance.UITokenAmount.Decimals)}, &balance.UITokenAmount.Decimals
		}
	}
	for i, s := range tx.steps() {
		if s.Info.Owner != "" && s.Info.Mint != "" && s.Info.Account != "" { // An account that it makes and closes, as for wrapped SOL, is in neither list.
			accounts[s.Info.Account] = Holder{s.Info.Owner, chain.Token{Kind: chain.SPL, Address: s.Info.Mint, Decimals: decimals[s.Info.Mint]}}
		} else if moved, ok := n.moved(s, accounts); ok && moved.BaseUnits != "0" {
			moved.Transaction, moved.Block, moved.Place = signature, tx.Slot, strconv.Itoa(i)
			t.Transfers = append(t.Transfers, moved)
		}
	}
	return t, accounts, nil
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

// moved names the owners, and not their token accounts.
func (n Node) moved(s step, accounts map[string]Holder) (t chain.Transfer, ok bool) {
	info := s.Info
	from, to := info.Source, cmp.Or(info.Destination, info.NewAccount)
	switch s.Type {
	case "transfer", "transferWithSeed", "transferChecked", "transferCheckedWithFee", "createAccount", "createAccountWithSeed":
	case "mintTo", "mintToChecked":
		to = info.Account
	case "burn", "burnChecked":
		from = info.Account
	default:
		return t, false
	}
	if info.Lamports != nil {
		return chain.Transfer{Asset: n.Chain.Native().Of(&info.Lamports.Int), From: from, To: to}, true
	}
	of := accounts[from].token
	if of.Decimals == nil {
		of = cmp.Or(accounts[to].token, of, chain.Token{Kind: chain.SPL, Address: info.Mint})
	}
	if info.TokenAmount != nil {
		info.Amount, of.Decimals = &info.TokenAmount.Amount, &info.TokenAmount.Decimals
	}
	if info.Amount == nil {
		return t, false
	}
	return chain.Transfer{Asset: of.Of(&info.Amount.Int), From: cmp.Or(accounts[from].Owner, from), To: cmp.Or(accounts[to].Owner, to)}, true
}
