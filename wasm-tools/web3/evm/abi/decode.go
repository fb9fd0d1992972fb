package abi

import (
	"bytes"
	"encoding/hex"
	"fmt"
	"math/big"
	"strings"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

// Decode gives a tuple's values: a bool, a text for any other simple one, and a list for an array or a tuple.
func (t Type) Decode(data []byte) ([]any, error) {
	d := decoder{budget: len(data)}
	if values := d.all(t.parts, data); !d.failed {
		return values, nil
	}
	return nil, fmt.Errorf("%d bytes are not a value of the type %s", len(data), t)
}

// decoder reads no more than there is, so offsets that overlap cannot multiply a contract's answer.
type decoder struct {
	budget int
	failed bool
}

func (d *decoder) take(data []byte, size int) []byte {
	if d.budget -= size; size > len(data) || d.budget < 0 {
		d.failed = true
		return make([]byte, min(size, word))
	}
	return data[:size]
}

// count reads a length or an offset, which is never more than the data.
func (d *decoder) count(data []byte, most int) int {
	if n := new(big.Int).SetBytes(d.take(data, word)); n.IsInt64() && n.Int64() <= int64(most) {
		return int(n.Int64())
	}
	d.failed = true
	return 0
}

func (d *decoder) all(types []Type, data []byte) []any {
	values, rest := []any{}, data
	for _, t := range types {
		if d.failed = d.failed || t.head > len(rest); d.failed {
			break
		} else if t.dynamic {
			values = append(values, d.value(t, data[d.count(rest, len(data)):]))
		} else {
			values = append(values, d.value(t, rest))
		}
		rest = rest[t.head:]
	}
	return values
}

func (d *decoder) value(t Type, data []byte) any {
	size := t.size
	if t.dynamic && size == 0 && t.base != "tuple" {
		size = d.count(data, len(data))
		data = data[min(word, len(data)):]
	}
	switch t.base {
	case "array", "tuple":
		if d.failed = d.failed || size*word > d.budget; d.failed {
			return nil
		}
		return d.all(t.each(size), data)
	case "string":
		return strings.ToValidUTF8(string(d.take(data, size)), "\uFFFD")
	case "bytes":
		return "0x" + hex.EncodeToString(d.take(data, size))
	}
	raw := d.take(data, word)
	n := new(big.Int).SetBytes(raw)
	switch t.base {
	case "bool":
		d.failed = d.failed || n.BitLen() > 1
		return n.Sign() != 0
	case "address":
		d.failed = d.failed || len(bytes.TrimLeft(raw, "\x00")) > 20
		return chain.Checksummed(raw[word-20:])
	case "int":
		if n.Bit(255) == 1 {
			n.Sub(n, modulus)
		}
	}
	d.failed = d.failed || !t.holds(n)
	return n.String()
}
