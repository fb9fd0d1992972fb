// Package evm reads a chain that speaks Ethereum's JSON-RPC. It has no way to sign or to send.
package evm

import (
	"context"
	"encoding/hex"
	"fmt"
	"math/big"
	"strings"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

// Node is one chain's.
type Node struct{ chain.RPC }

// Verify keeps a node of one chain from answering for another.
func (n Node) Verify(ctx context.Context) error {
	id, err := chain.Call[Quantity](ctx, n.RPC, "eth_chainId")
	if err == nil && id.Uint64() != n.Chain.ID {
		err = fmt.Errorf("the setting %s_rpc leads to the chain %d, and %[1]s is %[3]d", n.Chain.Name, id.Uint64(), n.Chain.ID)
	}
	return err
}

// Head gives the number of the newest block.
func (n Node) Head(ctx context.Context) (uint64, error) {
	head, err := chain.Call[Quantity](ctx, n.RPC, "eth_blockNumber")
	return head.Uint64(), err
}

// GasPrice is in wei.
func (n Node) GasPrice(ctx context.Context) (*big.Int, error) {
	price, err := chain.Call[Quantity](ctx, n.RPC, "eth_gasPrice")
	return &price.Int, err
}

// Quantity is a number as a node writes it.
type Quantity struct{ big.Int }

// UnmarshalJSON stands in for that of big.Int.
func (q *Quantity) UnmarshalJSON(text []byte) error {
	digits, prefixed := strings.CutPrefix(strings.Trim(string(text), `"`), "0x")
	if string(text) == "null" {
		return nil
	} else if len(digits) <= 64 && prefixed {
		if _, ok := q.SetString("0"+digits, 16); ok {
			return nil
		}
	}
	return fmt.Errorf("%.80s is not a quantity", text)
}

func quantity(n uint64) string { return fmt.Sprintf("%#x", n) }

// Bytes are data, an address or a hash as a node writes them.
type Bytes []byte

// UnmarshalText reads hex.
func (b *Bytes) UnmarshalText(text []byte) (err error) {
	*b, err = hex.DecodeString(strings.TrimPrefix(string(text), "0x"))
	return err
}

// MarshalText writes hex.
func (b Bytes) MarshalText() ([]byte, error) { return []byte(b.String()), nil }

func (b Bytes) String() string { return "0x" + hex.EncodeToString(b) }

// address reads one that may fill a topic. None, and the zero address, give "".
func (b Bytes) address() string {
	if len(b) < 20 || new(big.Int).SetBytes(b).Sign() == 0 {
		return ""
	}
	return chain.Checksummed(b[len(b)-20:])
}
