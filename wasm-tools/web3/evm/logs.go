package evm

import (
	"bytes"
	"context"
	"fmt"
	"math/big"
	"slices"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
	"github.com/hubbub/hubbub/wasm-tools/web3/evm/abi"
)

// The first topics of the events that move tokens: Transfer, TransferSingle and TransferBatch.
var (
	transfer = topic("ddf252ad1be2c89b69c2b068fc378daa952ba7f163c4a11628f55a4df523b3ef")
	single   = topic("c3d58168c5ae7397731d063d5bbf3d657854427343f4c083240f7aacaa2d0f62")
	batch    = topic("4a39dc06d4c0dbc64b70af90fd698a233a518aa5d07e595d983b8c0526c8f7fb")
)

// topic also gives the one that an address fills.
func topic(digits string) (b Bytes) {
	_ = b.UnmarshalText([]byte(digits)) // Those in the code, and addresses, are hex.
	return append(make(Bytes, 32-len(b)), b...)
}

type log struct {
	Address, Data, TransactionHash Bytes
	Topics                         []Bytes
	BlockNumber, LogIndex          Quantity
	Removed                        bool
}

// transfersIn reads logs of which none is missing from its transaction, in their order.
func transfersIn(logs []log, wanted func(from, to Bytes) bool) (all []chain.Transfer) {
	places := map[string]int{}
	for _, l := range logs {
		kind, from, to := l.parties()
		if kind == "" {
			continue
		}
		if places[string(l.TransactionHash)]++; !wanted(from, to) {
			continue
		}
		for i, asset := range l.assets(chain.Token{Kind: kind, Address: l.Address.address()}) {
			all = append(all, chain.Transfer{
				Asset: asset, From: from.address(), To: to.address(), Transaction: l.TransactionHash.String(),
				Block: l.BlockNumber.Uint64(), Place: fmt.Sprintf("%d.%d", places[string(l.TransactionHash)], i),
			})
		}
	}
	return all
}

func anyone(_, _ Bytes) bool { return true }

func either(watched func(address []byte) bool) func(from, to Bytes) bool {
	return func(from, to Bytes) bool { return watched(from) || watched(to) }
}

// parties gives no kind for a log that moves nothing. ERC-20 and ERC-721 share an event, but for where its last value stands.
func (l *log) parties() (kind string, from, to Bytes) {
	if l.Removed || len(l.Topics) < 3 || slices.ContainsFunc(l.Topics, func(t Bytes) bool { return len(t) != 32 }) {
		return "", nil, nil
	}
	switch event := l.Topics[0]; {
	case bytes.Equal(event, transfer) && len(l.Topics) == 3 && len(l.Data) == 32:
		return chain.ERC20, l.Topics[1][12:], l.Topics[2][12:]
	case bytes.Equal(event, transfer) && len(l.Topics) == 4:
		return chain.ERC721, l.Topics[1][12:], l.Topics[2][12:]
	case (bytes.Equal(event, single) || bytes.Equal(event, batch)) && len(l.Topics) == 4:
		return chain.ERC1155, l.Topics[2][12:], l.Topics[3][12:]
	}
	return "", nil, nil
}

// assets leaves out an amount of 0, which anyone can send in anyone's name to plant a look-alike address.
func (l *log) assets(t chain.Token) (assets []chain.Asset) {
	var ids, amounts []any
	switch {
	case t.Kind == chain.ERC20:
		ids, amounts = []any{""}, []any{new(big.Int).SetBytes(l.Data).String()}
	case t.Kind == chain.ERC721:
		ids, amounts = []any{new(big.Int).SetBytes(l.Topics[3]).String()}, []any{"1"}
	case bytes.Equal(l.Topics[0], single):
		if values, err := abi.Must("f(uint256,uint256)").In.Decode(l.Data); err == nil {
			ids, amounts = values[:1], values[1:]
		}
	default:
		if values, err := abi.Must("f(uint256[],uint256[])").In.Decode(l.Data); err == nil {
			ids, amounts = values[0].([]any), values[1].([]any)
		}
	}
	for i := range min(len(ids), len(amounts)) {
		if amounts[i] != "0" {
			assets = append(assets, chain.Asset{Token: t, BaseUnits: amounts[i].(string), ID: ids[i].(string)})
		}
	}
	return assets
}

// Label gives transfers their tokens' symbols and decimals, and asks once for each token.
func Label(ctx context.Context, transfers []chain.Transfer, describe func(context.Context, chain.Token) (chain.Token, error)) error {
	var tokens []chain.Token
	place := map[chain.Token]int{}
	for _, t := range transfers {
		if _, known := place[t.Token]; !known && t.Kind != chain.Native {
			place[t.Token], tokens = len(tokens), append(tokens, t.Token)
		}
	}
	tokens, err := chain.Each(tokens, func(t chain.Token) (chain.Token, error) { return describe(ctx, t) })
	for i, t := range transfers {
		if t.Kind != chain.Native && err == nil {
			transfers[i].Asset = t.As(tokens[place[t.Token]])
		}
	}
	return err
}
