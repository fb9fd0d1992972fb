package abi

import (
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

// Encode gives the data of a call. Each argument is a text, and an array or a tuple is a JSON array in one.
func (f Function) Encode(arguments ...string) ([]byte, error) {
	data, err := f.In.encodeAll(arguments)
	return append(f.Hash()[:4], data...), err
}

func (t Type) encodeAll(texts []string) (head []byte, err error) {
	types := t.each(len(texts))
	if len(types) != len(texts) || t.size != 0 && t.size != len(texts) {
		return nil, fmt.Errorf("%s takes %d values, and not %d", t, max(t.size, len(t.parts)), len(texts))
	}
	var tail []byte
	start := 0
	for _, part := range types {
		start += part.head
	}
	for i, part := range types {
		data, err := part.encode(texts[i])
		if err != nil {
			return nil, err
		} else if part.dynamic {
			data, tail = count(start+len(tail)), append(tail, data...)
		}
		head = append(head, data...)
	}
	return append(head, tail...), nil
}

func count(n int) []byte { return big.NewInt(int64(n)).FillBytes(make([]byte, word)) }

func padded(data []byte) []byte { return append(data, make([]byte, -len(data)&(word-1))...) }

func (t Type) encode(text string) ([]byte, error) {
	switch trimmed := strings.TrimSpace(text); t.base {
	case "array", "tuple":
		if items, ok := itemsOf(text); ok {
			data, err := t.encodeAll(items)
			if t.base == "array" && t.size == 0 {
				data = append(count(len(items)), data...)
			}
			return data, err
		}
	case "string":
		return append(count(len(text)), padded([]byte(text))...), nil
	case "bytes":
		raw, err := hex.DecodeString(strings.TrimPrefix(trimmed, "0x"))
		if err == nil && t.dynamic {
			return append(count(len(raw)), padded(raw)...), nil
		} else if err == nil && len(raw) == t.size {
			return padded(raw), nil
		}
	case "bool":
		if value := slices.Index([]string{"false", "true"}, strings.ToLower(trimmed)); value >= 0 {
			return count(value), nil
		}
	case "address":
		address, err := chain.All[0].Address(text)
		raw, _ := hex.DecodeString(strings.TrimPrefix(address, "0x"))
		return append(make([]byte, word-len(raw)), raw...), err
	default:
		if n, ok := number(trimmed); ok && t.holds(n) {
			return n.Mod(n, modulus).FillBytes(make([]byte, word)), nil
		}
	}
	return nil, fmt.Errorf("%.80q is not a value of the type %s", text, t)
}

var modulus = new(big.Int).Lsh(big.NewInt(1), 256)

// number reads a leading 0 as people mean it, and not as octal.
func number(text string) (*big.Int, bool) {
	if digits, isHex := strings.CutPrefix(text, "0x"); len(text) > 80 {
		return nil, false
	} else if isHex {
		return new(big.Int).SetString(digits, 16)
	}
	return new(big.Int).SetString(text, 10)
}

func (t Type) holds(n *big.Int) bool {
	if t.base == "uint" {
		return n.Sign() >= 0 && n.BitLen() <= t.size
	} else if n.Sign() < 0 {
		n = new(big.Int).Not(n)
	}
	return n.BitLen() < t.size
}

// itemsOf keeps every digit of a number.
func itemsOf(text string) (items []string, ok bool) {
	var raw []json.RawMessage
	err := json.Unmarshal([]byte(text), &raw)
	for _, value := range raw {
		item := string(value)
		_ = json.Unmarshal(value, &item) // What is not a string stays as it is written.
		items = append(items, item)
	}
	return items, err == nil && raw != nil
}
