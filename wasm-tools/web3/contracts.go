package web3

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
	"github.com/hubbub/hubbub/wasm-tools/web3/evm"
	"github.com/hubbub/hubbub/wasm-tools/web3/evm/abi"
)

func metadata(ctx context.Context, in target) (chain.Metadata, error) {
	c, address, err := in.find()
	if err != nil {
		return chain.Metadata{}, err
	}
	return read(ctx, c, func(n node) (chain.Metadata, error) { return n.Token(ctx, address) })
}

type call struct {
	target
	Function  string   `json:"function" jsonschema:"Its signature, as in: balanceOf(address) returns (uint256)"`
	Arguments []string `json:"arguments,omitempty" jsonschema:"Each as a text, numbers too. An array or a tuple is a JSON array in a text"`
}

// returned has the values if the signature gives their types, and otherwise the bytes.
type returned struct {
	Values []any  `json:"values,omitempty"`
	Data   string `json:"data,omitempty"`
}

func callContract(ctx context.Context, in call) (out returned, err error) {
	c, address, err := in.find()
	f, signatureErr := abi.Parse(in.Function)
	if err = cmp.Or(err, signatureErr); err != nil {
		return out, err
	} else if !c.EVM() {
		return out, errors.New("solana's programs have no functions that can be called to read")
	}
	data, err := read(ctx, c, func(n node) (evm.Bytes, error) { return n.(evm.Node).Call(ctx, address, 0, f, in.Arguments...) })
	switch {
	case err != nil || !f.Returns():
		return returned{Data: data.String()}, err
	case len(data) == 0:
		return out, fmt.Errorf("%s gave nothing: on %s it is no contract, or has no such function", address, c.Name)
	}
	out.Values, err = f.Out.Decode(data)
	return out, err
}

type transactionOf struct {
	Chain       string `json:"chain" jsonschema:"ethereum, bsc, base, polygon, arbitrum or solana"`
	Transaction string `json:"transaction" jsonschema:"Its hash or, on Solana, its signature"`
}

func explain(ctx context.Context, in transactionOf) (chain.Transaction, error) {
	c, err := chain.Find(in.Chain)
	id, idErr := c.Transaction(in.Transaction)
	if err = cmp.Or(err, idErr); err != nil {
		return chain.Transaction{}, err
	}
	return read(ctx, c, func(n node) (chain.Transaction, error) { return n.Transaction(ctx, id) })
}

type historyOf struct {
	target
	Limit  uint8  `json:"limit,omitempty" jsonschema:"About how many, by default 25"`
	Before string `json:"before,omitempty" jsonschema:"The before of a page, for older ones"`
}

func recent(ctx context.Context, in historyOf) (chain.History, error) {
	c, address, err := in.find()
	if err != nil {
		return chain.History{}, err
	}
	return read(ctx, c, func(n node) (chain.History, error) {
		return n.Recent(ctx, address, in.Before, int(cmp.Or(in.Limit, 25)))
	})
}
