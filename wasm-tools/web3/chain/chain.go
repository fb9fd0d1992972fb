// Package chain holds what the web3 tools and chainwatch share: the chains, their
// addresses, exact amounts, the watchlist, and the manners of asking a service.
package chain

import (
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/mr-tron/base58"
	"golang.org/x/crypto/sha3"
)

// Chain is one that the plugins know.
type Chain struct {
	// Name is also DexScreener's for it, and starts those of its settings.
	Name string
	// ID is 0 for Solana.
	ID       uint64
	Coin     string
	Decimals int
	aliases  []string
}

// Solana is the one chain that is not an EVM's.
var Solana = Chain{"solana", 0, "SOL", 9, []string{"sol"}}

// All are the chains.
var All = []Chain{
	{"ethereum", 1, "ETH", 18, []string{"eth", "mainnet", "ethereummainnet"}},
	{"bsc", 56, "BNB", 18, []string{"bnb", "bnbchain", "bnbsmartchain", "binancesmartchain"}},
	{"base", 8453, "ETH", 18, nil},
	{"polygon", 137, "POL", 18, []string{"matic", "polygonpos"}},
	{"arbitrum", 42161, "ETH", 18, []string{"arb", "arbitrumone"}},
	Solana,
}

// plain is a name without its case, spaces and dashes.
func plain(name string) string {
	return strings.NewReplacer(" ", "", "-", "", "_", "").Replace(strings.ToLower(strings.TrimSpace(name)))
}

// Find gives a chain by its name, one that people also call it, or its id.
func Find(typed string) (Chain, error) {
	var names []string
	for _, c := range All {
		if name := plain(typed); name == c.Name || slices.Contains(c.aliases, name) || c.EVM() && name == fmt.Sprint(c.ID) {
			return c, nil
		}
		names = append(names, c.Name)
	}
	return Chain{}, fmt.Errorf("there is no chain %.40q; choose from %s", typed, strings.Join(names, ", "))
}

// EVM reports whether the chain speaks Ethereum's JSON-RPC.
func (c Chain) EVM() bool { return c.ID != 0 }

// Address checks one, and gives its one spelling. An error never repeats what may be a pasted private key.
func (c Chain) Address(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	if !c.EVM() {
		if !isBase58(typed, 32) {
			return "", fmt.Errorf("%s is not an address on solana, which has 32 to 44 characters of base58", quoted(typed))
		}
		return typed, nil
	}
	raw, ok := unhex(typed, 20)
	switch digits := typed[min(2, len(typed)):]; {
	case !ok && strings.Contains(typed, "."):
		return "", fmt.Errorf("%s is a name, and names are not looked up; give the address", quoted(typed))
	case !ok:
		return "", fmt.Errorf("%s is not an address on %s, which is 0x and 40 hex digits", quoted(typed), c.Name)
	case digits != strings.ToLower(digits) && digits != strings.ToUpper(digits) && digits != Checksummed(raw)[2:]:
		return "", fmt.Errorf("%s fails its checksum, so a character is wrong; copy it again", typed)
	}
	return Checksummed(raw), nil
}

// Transaction checks a transaction's hash or, on Solana, its signature.
func (c Chain) Transaction(typed string) (string, error) {
	typed = strings.TrimSpace(typed)
	if _, ok := unhex(typed, 32); ok && c.EVM() {
		return strings.ToLower(typed), nil
	} else if c.EVM() {
		return "", fmt.Errorf("%s is not a transaction's hash on %s, which is 0x and 64 hex digits", quoted(typed), c.Name)
	} else if !isBase58(typed, 64) {
		return "", fmt.Errorf("%s is not a transaction's signature on solana, which has about 88 characters of base58", quoted(typed))
	}
	return typed, nil
}

func quoted(typed string) string {
	if len(typed) > 50 {
		return fmt.Sprintf("a text of %d characters", len(typed))
	}
	return fmt.Sprintf("%q", typed)
}

func isBase58(text string, size int) bool {
	if len(text) > 2*size { // Decoding takes the square of the length.
		return false
	}
	raw, err := base58.Decode(text)
	return err == nil && len(raw) == size
}

func unhex(text string, size int) ([]byte, bool) {
	digits, prefixed := strings.CutPrefix(strings.ToLower(text), "0x")
	raw, err := hex.DecodeString(digits)
	return raw, prefixed && err == nil && len(raw) == size
}

// Keccak is Ethereum's hash.
func Keccak(text string) []byte {
	hash := sha3.NewLegacyKeccak256()
	_, _ = hash.Write([]byte(text)) // A hash takes every write.
	return hash.Sum(nil)
}

// Checksummed writes an EVM address with the capitals of EIP-55.
func Checksummed(address []byte) string {
	digits := []byte(hex.EncodeToString(address))
	for i, mark := range hex.EncodeToString(Keccak(string(digits)))[:len(digits)] {
		if mark >= '8' && digits[i] >= 'a' {
			digits[i] -= 'a' - 'A'
		}
	}
	return "0x" + string(digits)
}
