package web3

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

// coinAddress stands for a chain's coin, which has no contract.
const coinAddress = "0xEeeeeEeeeEeEeeEeEeEeeEEEeeeeEeeeeeeeEEeE"

// aggregator says how many base units a swap would buy, or none, and how much gas it would take.
type aggregator struct {
	service
	ask func(context.Context, service, swap) (bought, gas json.Number, err error)
}

var aggregators = []aggregator{
	{service{"0x", "zerox_url"}, zeroX},
	{service{"ParaSwap", "paraswap_url"}, paraSwap},
	{service{"OpenOcean", "openocean_url"}, openOcean},
}

func addressOf(t chain.Token) []string { return []string{cmp.Or(t.Address, coinAddress)} }

func one(value any) []string { return []string{fmt.Sprint(value)} }

func never[T any](T) error { return nil }

// zeroX gives no amounts where it has no liquidity. The hub adds the key.
func zeroX(ctx context.Context, at service, s swap) (bought, gas json.Number, err error) {
	type price struct{ BuyAmount, Gas json.Number }
	query := url.Values{"chainId": one(s.chain.ID), "sellToken": addressOf(s.sell), "buyToken": addressOf(s.buy), "sellAmount": one(s.units)}
	answer, err := get(ctx, at, "/swap/allowance-holder/price", query, never[price], &sdk.Header{Name: "0x-version", Value: "v2"})
	return answer.BuyAmount, answer.Gas, err
}

func paraSwap(ctx context.Context, at service, s swap) (bought, gas json.Number, err error) {
	type prices struct {
		PriceRoute struct{ DestAmount, DestAmountAfterFee, GasCost json.Number }
		Error      string
	}
	query := url.Values{
		"network": one(s.chain.ID), "version": {"6.2"}, "side": {"SELL"}, "amount": one(s.units),
		"srcToken": addressOf(s.sell), "srcDecimals": one(*s.sell.Decimals), "destToken": addressOf(s.buy), "destDecimals": one(*s.buy.Decimals),
	}
	answer, err := get(ctx, at, "/prices", query, func(answer prices) error {
		if answer.Error != "" {
			return errors.New(chain.Label(answer.Error, 300))
		}
		return nil
	})
	return cmp.Or(answer.PriceRoute.DestAmountAfterFee, answer.PriceRoute.DestAmount), answer.PriceRoute.GasCost, err
}

// openOcean is given amountDecimals, which is in base units. Its amount is in whole tokens.
func openOcean(ctx context.Context, at service, s swap) (bought, gas json.Number, err error) {
	type quoted struct {
		Code                     int
		Error, ErrorMsg, Message string
		Data                     struct{ OutAmount, EstimatedGas json.Number }
	}
	if s.chain.Name == "polygon" { // Its coin has a contract there.
		const coin = "0x0000000000000000000000000000000000001010"
		s.sell.Address, s.buy.Address = cmp.Or(s.sell.Address, coin), cmp.Or(s.buy.Address, coin)
	}
	query := url.Values{"inTokenAddress": addressOf(s.sell), "outTokenAddress": addressOf(s.buy), "amountDecimals": one(s.units), "gasPriceDecimals": one(s.gasPrice)}
	answer, err := get(ctx, at, fmt.Sprintf("/v4/%d/quote", s.chain.ID), query, func(answer quoted) error {
		switch answer.Code {
		case 200:
			return nil
		case chain.TooMany:
			return chain.ErrThrottled
		}
		return refused(answer.Code, cmp.Or(answer.Error, answer.ErrorMsg, answer.Message))
	})
	return answer.Data.OutAmount, answer.Data.EstimatedGas, err
}
