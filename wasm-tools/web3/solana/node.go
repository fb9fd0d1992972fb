// Package solana reads Solana by its JSON-RPC, and only what is finalized. It has no way to sign or to send.
package solana

import (
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

// The programs that keep tokens: the first, and Token-2022.
var tokenPrograms = []string{"TokenkegQfeZyiNwAJbNbGKPFXCWuBvf9Ss623VQ5DA", "TokenzQdBNbLqP5VEhdkAS6EPFLC1PHnBqCXEpPxuEb"}

// Node is one of Solana's.
type Node struct{ chain.RPC }

type options = map[string]any

var (
	finalized = options{"commitment": "finalized"}
	parsed    = options{"commitment": "finalized", "encoding": "jsonParsed"}
)

// valued is an answer that comes with its slot.
type valued[T any] struct{ Value T }

// units is an amount of tokens or of lamports, in quotes or not.
type units struct{ big.Int }

func (u *units) UnmarshalJSON(text []byte) error {
	if len(text) > 2 && text[0] == '"' {
		text = text[1 : len(text)-1]
	}
	return u.Int.UnmarshalJSON(text)
}

type tokenAmount struct {
	Amount   units
	Decimals int
}

func token(mint string, decimals int) chain.Token {
	return chain.Token{Kind: chain.SPL, Address: mint, Decimals: &decimals}
}

// mainnet is the hash of the real chain's first block.
const mainnet = "5eykt4UsFv8P8NJdTREpY1vzqKqZKvdpKuc147dw2N9d"

// Verify keeps a node of a network for tests from answering for the real one.
func (n Node) Verify(ctx context.Context) error {
	genesis, err := chain.Call[string](ctx, n.RPC, "getGenesisHash")
	if err == nil && genesis != mainnet {
		err = fmt.Errorf("the setting solana_rpc leads to a network other than mainnet, whose first block is %.44q", genesis)
	}
	return err
}

// FirstSlot gives the oldest that the node still has. What is older it leaves out of its answers, with no error.
func (n Node) FirstSlot(ctx context.Context) (uint64, error) {
	return chain.Call[uint64](ctx, n.RPC, "getFirstAvailableBlock")
}

// Slot gives the newest.
func (n Node) Slot(ctx context.Context) (uint64, error) {
	return chain.Call[uint64](ctx, n.RPC, "getSlot", finalized)
}

// Account holds one owner's units of one token.
type Account struct {
	Pubkey  string
	Account struct {
		Data struct {
			Parsed struct {
				Info struct {
					Mint        string
					TokenAmount tokenAmount
				}
			}
		}
	}
}

// Accounts lists those of an owner.
func (n Node) Accounts(ctx context.Context, owner string) ([]Account, error) {
	all, err := chain.Each(tokenPrograms, func(program string) ([]Account, error) {
		found, err := chain.Call[valued[[]Account]](ctx, n.RPC, "getTokenAccountsByOwner", owner, options{"programId": program}, parsed)
		return found.Value, err
	})
	return slices.Concat(all...), err
}

// Balances gives the coin's, and those of the tokens that are named or, with none named, of all that the owner has.
func (n Node) Balances(ctx context.Context, owner string, mints []string) ([]chain.Asset, error) {
	var lamports valued[units]
	var accounts []Account
	err := chain.Together(
		func() (err error) {
			lamports, err = chain.Call[valued[units]](ctx, n.RPC, "getBalance", owner, finalized)
			return err
		},
		func() (err error) { accounts, err = n.Accounts(ctx, owner); return err })
	if err != nil {
		return nil, err
	}
	held, all := map[string]*tokenAmount{}, len(mints) == 0
	for _, account := range accounts {
		info := &account.Account.Data.Parsed.Info
		if sum := held[info.Mint]; sum != nil {
			sum.Amount.Add(&sum.Amount.Int, &info.TokenAmount.Amount.Int)
		} else if info.TokenAmount.Amount.Sign() != 0 {
			if held[info.Mint] = &info.TokenAmount; all {
				mints = append(mints, info.Mint)
			}
		}
	}
	tokens, err := chain.Each(mints, func(mint string) (chain.Asset, error) {
		if sum := held[mint]; sum != nil {
			return token(mint, sum.Decimals).Of(&sum.Amount.Int), nil
		}
		m, err := n.Token(ctx, mint) // So a mistaken address is not a balance of 0.
		return m.Of(new(big.Int)), err
	})
	return append([]chain.Asset{n.Chain.Native().Of(&lamports.Value.Int)}, tokens...), err
}

// Signature is a transaction that names an account.
type Signature struct {
	Signature string
	Slot      uint64
	// Err is nil unless it has failed.
	Err any
}

// Signatures lists those before one, newest first. A node that has not reached a slot refuses.
func (n Node) Signatures(ctx context.Context, account, before string, limit int, reached uint64) ([]Signature, error) {
	asked := options{"commitment": "finalized", "limit": limit, "minContextSlot": reached}
	if before != "" {
		asked["before"] = before
	}
	return chain.Call[[]Signature](ctx, n.RPC, "getSignaturesForAddress", account, asked)
}

// maxRecent keeps a page within the public nodes' 40 calls of one method in 10 s.
const maxRecent = 25

// Recent gives the transfers from and to an address, in the latest transactions that name it.
func (n Node) Recent(ctx context.Context, address, before string, limit int) (h chain.History, err error) {
	if _, err := n.Chain.Transaction(before); before != "" && err != nil {
		return h, fmt.Errorf("`before` takes what an earlier page gave: %w", err)
	}
	limit = min(limit, maxRecent)
	signatures, err := n.Signatures(ctx, address, before, limit, 0)
	if err != nil {
		return h, err
	} else if len(signatures) == limit {
		h.Before = signatures[limit-1].Signature
	}
	h.Covers = fmt.Sprintf("%d transactions that name the address. Tokens that others sent to one of its existing accounts do not name it. "+
		"SOL that a program moves by itself is no transfer, so a trade may show only one side; explain_transaction has each change of a balance", len(signatures))
	found, err := chain.Each(slices.DeleteFunc(signatures, func(s Signature) bool { return s.Err != nil }), func(s Signature) ([]chain.Transfer, error) {
		t, err := n.Transaction(ctx, s.Signature)
		return slices.DeleteFunc(t.Transfers, func(t chain.Transfer) bool { return t.From != address && t.To != address }), err
	})
	h.Transfers = append([]chain.Transfer{}, slices.Concat(found...)...)
	return h, err
}
