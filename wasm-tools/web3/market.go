package web3

import (
	"context"
	"errors"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/shopspring/decimal"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

var dexScreener = service{"DexScreener", "dexscreener_url"}

// shownPairs are the deepest of a token's. Its totals count them all.
const shownPairs = 5

type side struct {
	Address string `json:"address"`
	Symbol  string `json:"symbol"`
}

// listing is a pair as DexScreener gives it. Any figure may be missing.
type listing struct {
	ChainID, DexID, PairAddress string
	BaseToken, QuoteToken       side
	// These are the base's, and PriceNative is in the quote.
	PriceUSD, PriceNative, MarketCap *decimal.Decimal
	Liquidity                        struct{ USD *decimal.Decimal }
	Volume, PriceChange              struct{ H24 *decimal.Decimal }
	Txns                             struct{ H24 struct{ Buys, Sells int } }
	PairCreatedAt                    int64
}

type pair struct {
	Chain   string `json:"chain"`
	Dex     string `json:"dex"`
	Address string `json:"pair"`
	Base    side   `json:"base"`
	Quote   side   `json:"quote"`
	// PriceUSD is the base's.
	PriceUSD     *decimal.Decimal `json:"base_price_usd"`
	LiquidityUSD *decimal.Decimal `json:"liquidity_usd"`
	VolumeUSD    *decimal.Decimal `json:"volume_24h_usd"`
	Created      time.Time        `json:"created,omitzero"`
}

func (l listing) pair() pair {
	p := pair{l.ChainID, l.DexID, l.PairAddress, l.BaseToken, l.QuoteToken, l.PriceUSD, l.Liquidity.USD, l.Volume.H24, time.Time{}}
	p.Base.Symbol, p.Quote.Symbol = chain.Label(p.Base.Symbol, 32), chain.Label(p.Quote.Symbol, 32)
	if l.PairCreatedAt > 0 {
		p.Created = time.UnixMilli(l.PairCreatedAt).UTC()
	}
	return p
}

// quotePrice gives the quote's in dollars, to five digits, as DexScreener rounds the two that it comes from.
func (l listing) quotePrice() *decimal.Decimal {
	if l.PriceUSD == nil || !orZero(l.PriceNative).IsPositive() {
		return nil
	}
	price := l.PriceUSD.DivRound(*l.PriceNative, 40)
	return new(price.Round(5 - int32(price.NumDigits()) - price.Exponent()))
}

func deepestFirst(listings []listing) {
	slices.SortStableFunc(listings, func(a, b listing) int { return orZero(b.Liquidity.USD).Cmp(orZero(a.Liquidity.USD)) })
}

func orZero(figure *decimal.Decimal) decimal.Decimal {
	if figure == nil {
		return decimal.Zero
	}
	return *figure
}

// plus is unknown only if both are.
func plus(sum, more *decimal.Decimal) *decimal.Decimal {
	if more == nil {
		return sum
	}
	return new(orZero(sum).Add(*more))
}

// market is a token's, in which null is unknown.
type market struct {
	PriceUSD     *decimal.Decimal `json:"price_usd"`
	Change       *decimal.Decimal `json:"price_change_24h_percent"`
	MarketCapUSD *decimal.Decimal `json:"market_cap_usd"`
	LiquidityUSD *decimal.Decimal `json:"liquidity_usd"`
	VolumeUSD    *decimal.Decimal `json:"volume_24h_usd"`
	Buys         int              `json:"buys_24h"`
	Sells        int              `json:"sells_24h"`
	Since        time.Time        `json:"traded_since,omitzero"`
	Count        int              `json:"pairs_listed"`
	Pairs        []pair           `json:"deepest_pairs"`
}

func marketData(ctx context.Context, in target) (market, error) {
	c, token, err := in.find()
	if err != nil {
		return market{}, err
	}
	return marketOf(ctx, c, token)
}

func marketOf(ctx context.Context, c chain.Chain, token string) (market, error) {
	listings, err := get(ctx, dexScreener, "/token-pairs/v1/"+c.Name+"/"+token, nil, never[[]listing])
	deepestFirst(listings)
	m := market{Count: len(listings), Pairs: []pair{}}
	for i, l := range listings {
		p, trades := l.pair(), l.Txns.H24
		if i < shownPairs {
			m.Pairs = append(m.Pairs, p)
		}
		price, change, worth := l.PriceUSD, l.PriceChange.H24, l.MarketCap
		if !strings.EqualFold(l.BaseToken.Address, token) { // A pair's figures, and its buys, are its base's.
			price, change, worth = l.quotePrice(), nil, nil
			trades.Buys, trades.Sells = trades.Sells, trades.Buys
		}
		if i == 0 { // Anyone can set the price of a shallow one.
			m.PriceUSD, m.Change, m.MarketCapUSD = price, change, worth
		}
		m.LiquidityUSD, m.VolumeUSD = plus(m.LiquidityUSD, p.LiquidityUSD), plus(m.VolumeUSD, p.VolumeUSD)
		m.Buys, m.Sells = m.Buys+trades.Buys, m.Sells+trades.Sells
		if !p.Created.IsZero() && (m.Since.IsZero() || p.Created.Before(m.Since)) {
			m.Since = p.Created
		}
	}
	return m, err
}

type onChain struct {
	Chain string `json:"chain,omitempty" jsonschema:"Only on this one"`
}

// filter gives the test for the name of a chain that is wanted.
func (in onChain) filter() (func(string) bool, error) {
	if in.Chain == "" {
		return func(string) bool { return true }, nil
	}
	c, err := chain.Find(in.Chain)
	return func(name string) bool { return name == c.Name }, err
}

type search struct {
	Query string `json:"query"`
	onChain
}

func searchPairs(ctx context.Context, in search) ([]pair, error) {
	wanted, err := in.filter()
	if err != nil {
		return nil, err
	} else if in.Query = strings.TrimSpace(in.Query); in.Query == "" {
		return nil, errors.New("give a name, a symbol or an address to search for")
	}
	type results struct{ Pairs []listing }
	found, err := get(ctx, dexScreener, "/latest/dex/search", url.Values{"q": {in.Query}}, never[results])
	deepestFirst(found.Pairs)
	pairs := []pair{}
	for _, l := range found.Pairs {
		if wanted(l.ChainID) {
			pairs = append(pairs, l.pair())
		}
	}
	return pairs, err
}

type newToken struct {
	Chain       string `json:"chain"`
	Address     string `json:"address"`
	Description string `json:"description,omitempty"`
}

func newTokens(ctx context.Context, in onChain) ([]newToken, error) {
	wanted, err := in.filter()
	if err != nil {
		return nil, err
	}
	type profile struct{ ChainID, TokenAddress, Description string }
	profiles, err := get(ctx, dexScreener, "/token-profiles/latest/v1", nil, never[[]profile])
	tokens := []newToken{}
	for _, p := range profiles {
		if wanted(p.ChainID) {
			tokens = append(tokens, newToken{p.ChainID, p.TokenAddress, chain.Label(p.Description, 200)})
		}
	}
	return tokens, err
}
