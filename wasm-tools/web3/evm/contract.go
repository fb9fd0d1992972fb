package evm

import (
	"context"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strconv"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
	"github.com/hubbub/hubbub/wasm-tools/web3/evm/abi"
)

// errReverted is a contract's refusal of a call.
var errReverted = errors.New("the contract refused the call")

// Only geth's heirs give the code 3, and only to a revert that has data.
var contractsFault = regexp.MustCompile(`(?i)revert|opcode|out of gas|invalid jump|stack (under|over|limit)|evm error|vm execution`)

// Call runs a function without a transaction, and gives what it returns. Gas, unless it is 0, bounds that.
func (n Node) Call(ctx context.Context, contract string, gas uint64, f abi.Function, arguments ...string) (Bytes, error) {
	data, err := f.Encode(arguments...)
	if err != nil {
		return nil, err
	}
	call := map[string]any{"to": contract, "data": Bytes(data)}
	if gas != 0 {
		call["gas"] = quantity(gas)
	}
	result, err := chain.Call[Bytes](ctx, n.RPC, "eth_call", call, "latest")
	if fault, ok := errors.AsType[*chain.Fault](err); ok && (fault.Code == 3 || contractsFault.MatchString(fault.Message)) {
		err = fmt.Errorf("%w: %v", errReverted, fault.Error())
	}
	return result, err
}

// tokenGas is plenty for a getter, and too little to answer with megabytes.
const tokenGas = 1_000_000

// get gives a getter's one value, or "" if the contract has no such getter.
func (n Node) get(ctx context.Context, contract, signature string, arguments ...string) (string, error) {
	f := abi.Must(signature)
	data, err := n.Call(ctx, contract, tokenGas, f, arguments...)
	if values, unlike := f.Out.Decode(data); err == nil && unlike == nil {
		return fmt.Sprint(values[0]), nil
	} else if err == nil && len(data) == 32 && f.Out.String() == "(string)" { // Early tokens have a bytes32 for their name.
		return string(data), nil
	} else if errors.Is(err, errReverted) {
		err = nil
	}
	return "", err
}

func (n Node) into(ctx context.Context, value *string, contract, signature string, arguments ...string) func() error {
	return func() (err error) {
		*value, err = n.get(ctx, contract, signature, arguments...)
		return err
	}
}

// Describe adds a token's symbol and decimals, as far as it tells them.
func (n Node) Describe(ctx context.Context, t chain.Token) (chain.Token, error) {
	decimals, getters := "0", []func() error{n.into(ctx, &t.Symbol, t.Address, "symbol()(string)")}
	if t.Kind == chain.ERC20 {
		getters = append(getters, n.into(ctx, &decimals, t.Address, "decimals()(uint8)"))
	}
	err := chain.Together(getters...)
	if places, unknown := strconv.Atoi(decimals); unknown == nil {
		t.Decimals = &places
	}
	t.Symbol = chain.Label(t.Symbol, 32)
	return t, err
}

// Token reads what a token says of itself.
func (n Node) Token(ctx context.Context, address string) (m chain.Metadata, err error) {
	const supports = "supportsInterface(bytes4)(bool)"
	var supply, is721, is1155 string
	var code Bytes
	err = chain.Together(
		func() (err error) {
			code, err = chain.Call[Bytes](ctx, n.RPC, "eth_getCode", address, "latest")
			return err
		},
		func() (err error) {
			m.Token, err = n.Describe(ctx, chain.Token{Kind: chain.ERC20, Address: address})
			return err
		},
		n.into(ctx, &m.Name, address, "name()(string)"), n.into(ctx, &supply, address, "totalSupply()(uint256)"),
		n.into(ctx, &is721, address, supports, "0x80ac58cd"), n.into(ctx, &is1155, address, supports, "0xd9b67a26"))
	switch m.Name = chain.Label(m.Name, 100); {
	case err != nil:
		return m, err
	case len(code) == 0:
		return m, fmt.Errorf("there is no contract at %s on %s", address, n.Chain.Name)
	case is721 == "true":
		m.Kind, m.Decimals = chain.ERC721, new(0)
	case is1155 == "true":
		m.Kind, m.Decimals = chain.ERC1155, new(0)
	case supply == "":
		return m, fmt.Errorf("the contract at %s is not a token: it has no totalSupply", address)
	}
	if units, ok := new(big.Int).SetString(supply, 10); ok {
		m.Supply = new(m.Of(units))
	}
	return m, nil
}

// Balances gives the coin's, and those of the tokens that are named: a node cannot list an address's.
func (n Node) Balances(ctx context.Context, owner string, tokens []string) ([]chain.Asset, error) {
	return chain.Each(slices.Concat([]string{""}, tokens), func(token string) (chain.Asset, error) {
		if token == "" {
			wei, err := chain.Call[Quantity](ctx, n.RPC, "eth_getBalance", owner, "latest")
			return n.Chain.Native().Of(&wei.Int), err
		}
		var balance string
		t := chain.Token{Kind: chain.ERC20, Address: token}
		err := chain.Together(n.into(ctx, &balance, token, "balanceOf(address)(uint256)", owner), func() (err error) { t, err = n.Describe(ctx, t); return err })
		if err == nil && balance != "" && t.Decimals == nil { // Most likely it counts NFTs.
			var m chain.Metadata
			m, err = n.Token(ctx, token)
			t = m.Token
		}
		units, ok := new(big.Int).SetString(balance, 10)
		if err == nil && !ok {
			err = fmt.Errorf("%s is not a token with balances on %s", token, n.Chain.Name)
		}
		if err != nil {
			return chain.Asset{}, err
		}
		return t.Of(units), nil
	})
}
