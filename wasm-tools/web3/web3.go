// Package web3 reads chains, and the services that quote, check and price their tokens. It holds no key, and signs and sends nothing.
package web3

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
	"github.com/hubbub/hubbub/wasm-tools/web3/evm"
	"github.com/hubbub/hubbub/wasm-tools/web3/solana"
)

// Plugin is the web3 tools.
var Plugin = sdk.Plugin{
	sdk.Tool("get_balances", "Gives an address's balance of its chain's coin, and of tokens.", balances).ReadOnly(),
	sdk.Tool("get_holdings", "Gives the balances of the addresses on the watchlist.", holdings).ReadOnly(),
	sdk.Tool("get_token_metadata", "Gives a token's kind, name, symbol, decimals and supply, as it tells them itself.", metadata).ReadOnly(),
	sdk.Tool("call_contract", "Calls a function of a contract on an EVM chain, without a transaction.", callContract).ReadOnly(),
	sdk.Tool("explain_transaction", "Gives a transaction's status, fee and transfers.", explain).ReadOnly(),
	sdk.Tool("get_recent_transfers", "Lists an address's latest transfers. Those of one transaction make up a trade.", recent).ReadOnly(),
	sdk.Tool("get_swap_quotes", "Ranks what 0x, ParaSwap and OpenOcean would give for a token on an EVM chain, with the security checks of both tokens. It makes no trade.", quotes).ReadOnly(),
	sdk.Tool("check_token_security", "Gives the risks that GoPlus finds in a token. What it could not check is unknown, and not safe.", tokenSecurity).ReadOnly(),
	sdk.Tool("check_address_risk", "Gives what GoPlus holds against an address, such as phishing or sanctions.", addressRisk).ReadOnly(),
	sdk.Tool("run_contract_risk_check", "Scores a token's risk from 0 to 100, by its security check and its market, with the reasons.", riskCheck).ReadOnly(),
	sdk.Tool("get_contract_market_data", "Gives a token's price, liquidity, volume and pairs, from DexScreener.", marketData).ReadOnly(),
	sdk.Tool("search_pairs", "Finds trading pairs by a name, a symbol or an address. Fakes share names, so check the address.", searchPairs).ReadOnly(),
	sdk.Tool("list_new_tokens", "Lists the tokens whose profiles are newest on DexScreener. Their makers wrote these, and nobody has checked them.", newTokens).ReadOnly(),
}

// target is what most tools are asked about.
type target struct {
	Chain   string `json:"chain" jsonschema:"ethereum, bsc, base, polygon, arbitrum or solana"`
	Address string `json:"address"`
}

func (t target) find() (c chain.Chain, address string, err error) {
	if c, err = chain.Find(t.Chain); err == nil {
		address, err = c.Address(t.Address)
	}
	return c, address, err
}

func setting(ctx context.Context, name string) string {
	all, _ := sdk.Settings[map[string]string](ctx) // The hub has checked them.
	return all[name]
}

// node is an EVM chain's, or Solana's.
type node interface {
	Verify(ctx context.Context) error
	Balances(ctx context.Context, owner string, tokens []string) ([]chain.Asset, error)
	Token(ctx context.Context, address string) (chain.Metadata, error)
	Transaction(ctx context.Context, id string) (chain.Transaction, error)
	Recent(ctx context.Context, address, before string, limit int) (chain.History, error)
}

// read gives what a chain's node says, once that has shown that it is that chain's.
func read[T any](ctx context.Context, c chain.Chain, ask func(node) (T, error)) (answer T, err error) {
	rpc := chain.RPC{Chain: c, URL: setting(ctx, c.Name+"_rpc")}
	var n node = evm.Node{RPC: rpc}
	if !c.EVM() {
		n = solana.Node{RPC: rpc}
	}
	err = chain.Together(func() error { return n.Verify(ctx) }, func() (err error) { answer, err = ask(n); return err })
	return answer, err
}

// service is one on the web, whose address is the setting of its name.
type service struct{ name, setting string }

// get asks a service. refusal reads what it says against the request, whatever the status.
func get[T any](ctx context.Context, s service, path string, query url.Values, refusal func(T) error, headers ...*sdk.Header) (T, error) {
	address := strings.TrimSuffix(strings.TrimSuffix(setting(ctx, s.setting), "/")+path+"?"+query.Encode(), "?")
	answer, err := chain.Ask(ctx, func(ctx context.Context) (T, error) {
		answer, err := sdk.FetchJSON[T](ctx, "GET", address, nil, headers...)
		status, failed := errors.AsType[*sdk.StatusError](err)
		switch {
		case err == nil:
			return answer, refusal(answer)
		case !failed || status.Status == chain.TooMany:
			return answer, err
		}
		var said struct{ Message, Error string }
		_ = json.Unmarshal([]byte(status.Text), &said) // A gateway's page says no more than its status.
		return answer, refused(status.Status, said.Error, said.Message)
	})
	if err != nil {
		err = fmt.Errorf("%s: %w", s.name, err)
	}
	return answer, err
}

// refused tells a service's code, and what words it had.
func refused(code int, words ...string) error {
	return errors.New(strings.TrimSuffix(fmt.Sprintf("it answered %d: %s", code, chain.Label(strings.Join(words, " "), 300)), ": "))
}
