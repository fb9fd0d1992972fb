package chain

import (
	"fmt"
	"math/big"
	"regexp"
	"strings"
	"time"
	"unicode"

	"github.com/shopspring/decimal"
)

// The kinds of a Token.
const (
	Native  = "native"
	ERC20   = "erc20"
	ERC721  = "erc721"
	ERC1155 = "erc1155"
	SPL     = "spl"
)

// Token is what an amount is of. Its symbol is its maker's choice, so only its address tells it from a fake.
type Token struct {
	Kind    string `json:"kind"`
	Address string `json:"token,omitempty"`
	Symbol  string `json:"symbol,omitempty"`
	// Decimals is nil if the token does not say.
	Decimals *int `json:"decimals"`
}

// Native gives the chain's own coin.
func (c Chain) Native() Token { return Token{Kind: Native, Symbol: c.Coin, Decimals: &c.Decimals} }

// Asset is an amount of a token. Its numbers are texts, since JSON's would lose digits.
type Asset struct {
	Token
	BaseUnits string `json:"base_units"`
	// Amount is in whole tokens, where the decimals are known.
	Amount string `json:"amount,omitempty"`
	// ID is an NFT's.
	ID string `json:"token_id,omitempty"`
}

// Of gives so many of a token's base units.
func (t Token) Of(units *big.Int) Asset {
	asset := Asset{Token: t, BaseUnits: units.String()}
	if t.Decimals != nil {
		asset.Amount = decimal.NewFromBigInt(units, -int32(*t.Decimals)).String()
	}
	return asset
}

// As gives the asset with what has since been learned of its token.
func (a Asset) As(t Token) Asset {
	units, _ := new(big.Int).SetString(a.BaseUnits, 10)
	known := t.Of(units)
	known.ID = a.ID
	return known
}

var plainNumber = regexp.MustCompile(`^(\d{1,80}\.?\d{0,255}|\.\d{1,255})$`)

// Units reads an amount of whole tokens, and never rounds.
func (t Token) Units(typed string) (*big.Int, error) {
	if typed = strings.TrimSpace(typed); !plainNumber.MatchString(typed) {
		return nil, fmt.Errorf(`%.40q is not an amount; write one like "1500.25", with no commas, sign or unit`, typed)
	} else if t.Decimals == nil {
		return nil, fmt.Errorf("the token %s does not say how many decimals it has", t.Address)
	}
	units := decimal.RequireFromString("0" + strings.TrimSuffix(typed, ".")).Shift(int32(*t.Decimals))
	switch {
	case !units.IsInteger():
		return nil, fmt.Errorf("%s has more than the token's %d decimals", typed, *t.Decimals)
	case units.IsZero() || units.BigInt().BitLen() > 256:
		return nil, fmt.Errorf("an amount is over 0, and in base units fits 256 bits")
	}
	return units.BigInt(), nil
}

// Metadata is what a token says of itself.
type Metadata struct {
	Token
	Name   string `json:"name,omitempty"`
	Supply *Asset `json:"total_supply,omitempty"`
	// On Solana, those who can still mint it, and freeze an account of it.
	MintAuthority   string `json:"mint_authority,omitempty"`
	FreezeAuthority string `json:"freeze_authority,omitempty"`
}

// Label makes a short line of a text that anyone could have written.
func Label(text string, most int) string {
	visible := strings.Map(func(r rune) rune {
		if !unicode.IsGraphic(r) {
			return ' '
		}
		return r
	}, text)
	return fmt.Sprintf("%.*s", most, strings.Join(strings.Fields(visible), " "))
}

// Transfer is one movement of an asset. With no From it was minted, and with no To burned.
type Transfer struct {
	Asset
	From        string `json:"from"`
	To          string `json:"to"`
	Transaction string `json:"transaction"`
	// Block is a slot on Solana.
	Block uint64 `json:"block"`
	// Place tells it from the others of its transaction, in whatever block that ends up.
	Place string `json:"-"`
}

// Transaction is one, explained.
type Transaction struct {
	ID string `json:"transaction"`
	// Status is "succeeded", "failed" or "pending". Only the first has transfers.
	Status string    `json:"status"`
	Block  uint64    `json:"block,omitempty"`
	Time   time.Time `json:"time,omitzero"`
	From   string    `json:"from"`
	To     string    `json:"to,omitempty"`
	// Created is the contract that it has made, and Selector that of the function that it called.
	Created   string     `json:"created,omitempty"`
	Selector  string     `json:"selector,omitempty"`
	Fee       *Asset     `json:"fee,omitempty"`
	Transfers []Transfer `json:"transfers"`
	// Changes are known only on Solana.
	Changes []Change `json:"balance_changes,omitempty"`
	// Covers says what the transfers of one that has succeeded leave out.
	Covers string `json:"covers,omitempty"`
}

// Change is what a transaction has added to an owner's balance. A loss is negative.
type Change struct {
	Owner string `json:"owner"`
	Asset
}

// History is a page of an address's transfers, newest first.
type History struct {
	Transfers []Transfer `json:"transfers"`
	// Covers says what was searched, and what such a search cannot see.
	Covers string `json:"covers"`
	// Before continues with older ones, unless there are none.
	Before string `json:"before,omitempty"`
}
