package solana

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/big"
	"slices"

	"github.com/mr-tron/base58"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

// metaplex keeps the names of tokens that have none in their own account.
const metaplex = "metaqbxxUerdq28cj1RbAWkYQm3ybzjb6a8bt518x1s"

type account struct {
	Owner string
	// Data is the node's reading or, if it has none, a text and its encoding.
	Data json.RawMessage
}

// Token reads a mint.
func (n Node) Token(ctx context.Context, mint string) (m chain.Metadata, err error) {
	found, err := chain.Call[valued[[]*account]](ctx, n.RPC, "getMultipleAccounts", []string{mint, metadataOf(mint)}, parsed)
	var data struct {
		Parsed struct {
			Type string
			Info struct {
				Decimals                       int
				Supply                         units
				MintAuthority, FreezeAuthority string
				Extensions                     []struct {
					Extension string
					State     struct{ Name, Symbol string }
				}
			}
		}
	}
	if err != nil {
		return m, err
	} else if len(found.Value) != 2 || found.Value[0] == nil || json.Unmarshal(found.Value[0].Data, &data) != nil || data.Parsed.Type != "mint" {
		return m, fmt.Errorf("%s is not a token's mint on solana", mint)
	}
	info := &data.Parsed.Info
	m = chain.Metadata{Token: token(mint, info.Decimals), MintAuthority: info.MintAuthority, FreezeAuthority: info.FreezeAuthority}
	m.Name, m.Symbol = namesIn(found.Value[1])
	for _, extension := range info.Extensions {
		if extension.Extension == "tokenMetadata" {
			m.Name, m.Symbol = extension.State.Name, extension.State.Symbol
		}
	}
	m.Name, m.Symbol = chain.Label(m.Name, 100), chain.Label(m.Symbol, 32)
	m.Supply = new(m.Of(&info.Supply.Int))
	return m, nil
}

// namesIn reads Metaplex's account: a byte, two keys, and then each text after its length.
func namesIn(a *account) (name, symbol string) {
	var encoded [2]string
	if a == nil || a.Owner != metaplex || json.Unmarshal(a.Data, &encoded) != nil {
		return "", ""
	}
	data, _ := base64.StdEncoding.DecodeString(encoded[0]) // What does not decode has no names.
	var texts [2]string
	for i, rest := 0, data[min(1+32+32, len(data)):]; i < len(texts) && len(rest) >= 4; i++ {
		end := min(4+uint64(binary.LittleEndian.Uint32(rest)), uint64(len(rest)))
		texts[i], rest = string(rest[4:end]), rest[end:]
	}
	return texts[0], texts[1]
}

// metadataOf derives the address of that account: the first hash, counting a byte down, that no key can have.
func metadataOf(mint string) string {
	program, _ := base58.Decode(metaplex)
	key, _ := base58.Decode(mint) // It has been checked.
	for bump := byte(255); ; bump-- {
		if sum := sha256.Sum256(slices.Concat([]byte("metadata"), program, key, []byte{bump}, program, []byte("ProgramDerivedAddress"))); !onCurve(sum) {
			return base58.Encode(sum[:])
		}
	}
}

// onCurve reports whether Ed25519 has a point with this y: whether (y²-1) / (1 - y²·121665/121666) is a square.
func onCurve(encoded [32]byte) bool {
	encoded[31] &= 0x7f
	slices.Reverse(encoded[:])
	y := new(big.Int).SetBytes(encoded[:])
	y2, p := y.Mul(y, y), new(big.Int).Sub(new(big.Int).Lsh(big.NewInt(1), 255), big.NewInt(19))
	u, v := new(big.Int).Sub(y2, big.NewInt(1)), new(big.Int).Sub(big.NewInt(121666), new(big.Int).Mul(y2, big.NewInt(121665)))
	return big.Jacobi(u.Mul(u, v).Mul(u, big.NewInt(121666)).Mod(u, p), p) >= 0
}
