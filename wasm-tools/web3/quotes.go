package web3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
	"github.com/hubbub/hubbub/wasm-tools/web3/evm"
)

type swapOf struct {
	Chain  string `json:"chain" jsonschema:"ethereum, bsc, base, polygon or arbitrum"`
	Sell   string `json:"sell" jsonschema:"A token's address, or native for the chain's coin"`
	Buy    string `json:"buy" jsonschema:"Likewise"`
	Amount string `json:"amount" jsonschema:"How many whole tokens to sell, as a text such as 1.5"`
}

// swap is what each aggregator is asked about.
type swap struct {
	chain           chain.Chain
	sell, buy       chain.Token
	units, gasPrice *big.Int
}

type quote struct {
	Source string      `json:"source"`
	Buy    chain.Asset `json:"buy"`
	// Fee is the source's estimate of the gas, at the node's price. It is not taken off what is bought.
	Fee   *chain.Asset `json:"network_fee,omitempty"`
	units *big.Int
}

type comparison struct {
	Sell chain.Asset `json:"sell"`
	// Quotes come with the most first.
	Quotes   []quote  `json:"quotes"`
	Failed   []string `json:"failed"`
	Security []report `json:"security"`
}

func quotes(ctx context.Context, in swapOf) (out comparison, err error) {
	s, err := in.resolve(ctx)
	if err != nil {
		return out, err
	}
	checked := slices.DeleteFunc([]string{s.buy.Address, s.sell.Address}, func(address string) bool { return address == "" })
	out = comparison{Sell: s.sell.Of(s.units), Quotes: []quote{}, Failed: []string{}}
	offers, failures := make([]quote, len(aggregators)), make([]error, len(aggregators))
	works := []func() error{func() (err error) {
		out.Security, err = chain.Each(checked, func(token string) (report, error) { return inspect(ctx, s.chain, token).judged(), nil })
		return err
	}}
	for i, a := range aggregators {
		works = append(works, func() error { offers[i], failures[i] = a.quote(ctx, s); return nil })
	}
	err = chain.Together(works...)
	for i, offer := range offers {
		if failures[i] != nil {
			out.Failed = append(out.Failed, failures[i].Error())
		} else {
			out.Quotes = append(out.Quotes, offer)
		}
	}
	slices.SortStableFunc(out.Quotes, func(a, b quote) int { return b.units.Cmp(a.units) })
	return out, err
}

func (a aggregator) quote(ctx context.Context, s swap) (quote, error) {
	bought, gas, err := a.ask(ctx, a.service, s)
	units, ok := new(big.Int).SetString(bought.String(), 10)
	if err != nil {
		return quote{}, err
	} else if !ok || units.Sign() <= 0 {
		return quote{}, fmt.Errorf("%s: it found no route with enough liquidity", a.name)
	}
	q := quote{Source: a.name, Buy: s.buy.Of(units), units: units}
	if fee, ok := new(big.Int).SetString(gas.String(), 10); ok {
		q.Fee = new(s.chain.Native().Of(fee.Mul(fee, s.gasPrice)))
	}
	return q, nil
}

func (in swapOf) resolve(ctx context.Context) (s swap, err error) {
	if s.chain, err = chain.Find(in.Chain); err != nil {
		return s, err
	} else if !s.chain.EVM() {
		return s, errors.New("there are quotes only for the EVM chains")
	}
	var sellErr, buyErr error
	s.sell, sellErr = tokenOf(s.chain, in.Sell)
	s.buy, buyErr = tokenOf(s.chain, in.Buy)
	if err = cmp.Or(sellErr, buyErr); err != nil {
		return s, err
	} else if s.sell.Address == s.buy.Address {
		return s, errors.New("sell and buy are the same token")
	}
	s.gasPrice, err = read(ctx, s.chain, func(asked node) (price *big.Int, err error) {
		n := asked.(evm.Node)
		describe := func(t *chain.Token) func() error {
			return func() (err error) {
				if t.Kind != chain.Native {
					*t, err = n.Describe(ctx, *t)
				}
				if err == nil && t.Decimals == nil {
					err = fmt.Errorf("%s is not a token with decimals on %s", t.Address, s.chain.Name)
				}
				return err
			}
		}
		err = chain.Together(describe(&s.sell), describe(&s.buy), func() (err error) { price, err = n.GasPrice(ctx); return err })
		return price, err
	})
	if err == nil {
		s.units, err = s.sell.Units(in.Amount)
	}
	return s, err
}

// tokenOf takes no symbol but the coin's, since any token can have any.
func tokenOf(c chain.Chain, typed string) (chain.Token, error) {
	if slices.ContainsFunc([]string{chain.Native, c.Coin, coinAddress}, func(name string) bool { return strings.EqualFold(name, strings.TrimSpace(typed)) }) {
		return c.Native(), nil
	}
	address, err := c.Address(typed)
	return chain.Token{Kind: chain.ERC20, Address: address}, err
}
