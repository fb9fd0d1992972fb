package web3

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

// sixDecimals is a node of a chain on which every token has those, and gas costs 2 gwei.
func sixDecimals(id string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		result := "0x"
		for asked, answer := range map[string]string{"eth_chainId": id, "eth_gasPrice": "0x77359400", "0x313ce567": fmt.Sprintf("0x%064x", 6)} {
			if strings.Contains(string(body), asked) {
				result = answer
			}
		}
		fmt.Fprintf(w, `{"jsonrpc": "2.0", "id": 1, "result": %q}`, result)
	}
}

// checked is GoPlus's answer for a token with every flag down, but for the changes. A nil leaves one out.
func checked(code int, changes object) answer {
	flags := object{"buy_tax": "0", "sell_tax": "0"}
	for name := range strings.FieldsSeq(`is_honeypot owner_change_balance cannot_sell_all hidden_owner selfdestruct personal_slippage_modifiable can_take_back_ownership
		cannot_buy is_mintable slippage_modifiable transfer_pausable is_proxy is_blacklisted external_call is_whitelisted trading_cooldown honeypot_with_same_creator`) {
		flags[name] = "0"
	}
	flags["is_open_source"] = "1"
	for name, value := range changes {
		if flags[name] = value; value == nil {
			delete(flags, name)
		}
	}
	body, _ := json.Marshal(object{"code": code, "message": "OK", "result": object{strings.ToLower(usdc): flags}})
	return answer{Body: string(body)}
}

func quoting(t *testing.T) *world {
	w := &world{t: t, evm: sixDecimals("0x1")}
	w.services.Say("0x", answer{Body: `{"liquidityAvailable": true, "buyAmount": "9007199254740993", "gas": "100000", "issues": {"allowance": null}}`})
	w.services.Say("paraswap", answer{Body: `{"priceRoute": {"destAmount": "9007199254740992", "gasCost": "150000", "destUSD": "1.5"}}`})
	w.services.Say("openocean", answer{Body: `{"code": 200, "data": {"outAmount": "` + most + `", "estimatedGas": 189000}}`})
	w.services.Say("token", checked(1, nil))
	return w
}

func swapping(amount string) object {
	return object{"chain": "ethereum", "sell": "ETH", "buy": usdc, "amount": amount}
}

func TestQuotesTakeAsLongAsTheSlowestAndAreRankedExactly(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w, began := quoting(t), time.Now()
		w.services.Hold = func(name string, _ *http.Request) {
			time.Sleep(time.Duration(map[string]int{"0x": 3, "paraswap": 2, "openocean": 1, "token": 2}[name]) * time.Second)
		}
		output := w.gives("get_swap_quotes", swapping(mostEth), `"base_units":"`+most, `"amount":"0.0002"`, `"failed":[]`, `"verdict":"no known risk"`)
		if took := time.Since(began); took != 3*time.Second {
			t.Errorf("it took %v", took)
		}
		if first, second, third := strings.Index(output, "OpenOcean"), strings.Index(output, `"0x"`), strings.Index(output, "ParaSwap"); first < 0 || first > second || second > third {
			t.Errorf("they are ranked so: %s", output)
		}
		for name, key := range map[string]string{"0x": "sellAmount", "paraswap": "amount", "openocean": "amountDecimals"} {
			if query := w.services.Asked[name].URL.Query(); query.Get(key) != most || !strings.Contains(query.Encode(), coinAddress) {
				t.Errorf("%s was asked %s", name, query)
			}
		}
		w.evm = sixDecimals("0x89")
		w.gives("get_swap_quotes", object{"chain": "polygon", "sell": usdc, "buy": "native", "amount": ".5"}, `"base_units":"500000"`)
		if asked := w.services.Asked["openocean"].URL; asked.Path != "/v4/137/quote" || !strings.HasSuffix(asked.Query().Get("outTokenAddress"), "1010") {
			t.Errorf("OpenOcean was asked %s", asked)
		}
	})
}

func TestASourceThatFailsCostsNothingElse(t *testing.T) {
	for _, c := range []struct {
		name    string
		answers []answer
		want    string
	}{
		{"0x", []answer{{Body: `{"liquidityAvailable": false, "zid": "0x1"}`}}, `["0x: it found no route with enough liquidity"]`},
		{"0x", []answer{{Status: 401, Body: `{"message": "No API key found in request"}`}}, `["0x: it answered 401: No API key found in request"]`},
		{"0x", []answer{{Status: 400, Body: `{"name": "INPUT_INVALID", "message": "The input is invalid", "data": {}}`}}, "400: The input is invalid"},
		{"0x", []answer{{Status: 429, RetryAfter: "3600"}, {Body: `{"buyAmount": "1"}`}}, `["0x: it is limiting the rate`},
		{"0x", []answer{{Status: 429, RetryAfter: "2"}, {Body: `{"buyAmount": "1"}`}}, `"failed":[]`},
		{"paraswap", []answer{{Status: 404, Body: `{"error": "No routes found with enough liquidity"}`}}, "ParaSwap: it answered 404: No routes found"},
		{"paraswap", []answer{{Body: `{"error": "ESTIMATED_LOSS_GREATER_THAN_MAX_IMPACT", "priceRoute": {"destAmount": "5"}}`}}, "ParaSwap: ESTIMATED_LOSS"},
		{"paraswap", []answer{{Status: 429}}, "ParaSwap: it is limiting"},
		{"paraswap", nil, `["ParaSwap: it answered 503"]`},
		{"openocean", []answer{{Body: `{"code": 500, "error": "token is not supported"}`}}, "OpenOcean: it answered 500: token is not supported"},
		{"openocean", []answer{{Body: `{"code": 429}`}}, "OpenOcean: it is limiting"},
		{"openocean", []answer{{Body: `{"code": 200, "data": {"outAmount": "0"}}`}}, "OpenOcean: it found no route"},
		{"openocean", []answer{{Body: `<html>Just a moment</html>`}}, `"failed":["OpenOcean: the answer of`},
		{"token", []answer{{Body: `{"code": 4029, "message": "too many requests"}`}}, `"verdict":"unknown","score":null`},
		{"hang", nil, `["OpenOcean: it did not answer in time"]`},
	} {
		synctest.Test(t, func(t *testing.T) {
			w := quoting(t)
			w.services.Say(c.name, c.answers...)
			w.services.Hold = func(name string, r *http.Request) {
				if c.name == "hang" && name == "openocean" {
					<-r.Context().Done()
				}
			}
			if output := w.gives("get_swap_quotes", swapping("1"), c.want); strings.Count(output, `"source"`) < 2 {
				t.Errorf("%s has cost the others: %s", c.name, output)
			}
		})
	}
}

func TestAnAmountIsNeverRoundedOrGuessed(t *testing.T) {
	w := quoting(t)
	for amount, want := range map[string]string{
		"1,000": "with no commas", "1e18": "is not an amount", "-1": "is not an amount", "0": "is over 0",
		"0.0000000000000000001": "more than the token's 18 decimals", "1" + mostEth: "fits 256 bits",
	} {
		w.gives("get_swap_quotes", swapping(amount), "error: ", want)
	}
	w.gives("get_swap_quotes", object{"chain": "ethereum", "sell": "USDC", "buy": "eth", "amount": "1"}, `error: "USDC" is not an address`)
	w.gives("get_swap_quotes", object{"chain": "solana", "sell": "SOL", "buy": solanaUSDC, "amount": "1"}, "only for the EVM chains")
}

func TestWhatWasNotCheckedIsNeverSafe(t *testing.T) {
	w := &world{t: t}
	for want, says := range map[string]answer{
		`"verdict":"no known risk","score":0`:                                         checked(1, nil),
		`"verdict":"dangerous","score":100,"risks":[{"reason":"it is a honeypot`:      checked(1, object{"is_mintable": "1", "is_honeypot": "1"}),
		`"verdict":"risky","score":26,"risks":[{"reason":"selling is taxed at 12.5%`:  checked(1, object{"sell_tax": "0.125"}),
		`"verdict":"dangerous","score":100,"risks":[{"reason":"it imitates`:           checked(1, object{"fake_token": object{"value": 1}}),
		`"verdict":"unknown","score":null,"risks":[],"unknown":["whether it is a ho`:  checked(1, object{"is_honeypot": nil}),
		`"verdict":"unknown","score":null,"risks":[],"unknown":["the tax on buying"`:  checked(1, object{"buy_tax": ""}),
		`"verdict":"unknown","score":null,"risks":[],"unknown":["whether its creator`: checked(1, object{"honeypot_with_same_creator": nil}),
		`"unknown":[],"no_evidence_either_way":["whether it is an airdrop scam"]`:     checked(1, object{"is_true_token": "1", "fake_token": object{"value": 0}}),
		`"verdict":"risky","score":40`:                                                checked(1, object{"is_open_source": "0", "hidden_owner": nil}),
		`"unknown":["what GoPlus is still working on`:                                 checked(2, nil),
		`"unknown":["everything: GoPlus has nothing`:                                  {Body: `{"code": 1, "message": "OK", "result": {}}`},
		`"unknown":["everything: GoPlus: it is limiting`:                              {Body: `{"code": 4029, "message": "too many requests", "result": null}`},
		`"unknown":["everything: GoPlus: it answered 2020: Non-contract address"]`:    {Body: `{"code": 2020, "message": "Non-contract address"}`},
		`"unknown":["everything: GoPlus: it answered 502"]`:                           {Status: 502},
	} {
		w.services.Say("token", says)
		w.gives("check_token_security", at("base", usdc), want)
	}
	if asked := w.services.Asked["token"].URL.Path; asked != "/api/v1/token_security/8453" {
		t.Errorf("it asked for %s", asked)
	}
	w.services.Say("solana", answer{Body: `{"code": 1, "result": {"` + solanaUSDC + `": {"freezable": {"status": "1", "authority": []}, "mintable": {"status": "0"},
		"default_account_state": "1", "non_transferable": "0", "transfer_hook": [], "transfer_fee": {"current_fee_rate": {"fee_rate": "0.02"}}}}}`})
	w.gives("check_token_security", at("solana", solanaUSDC), `"verdict":"risky","score":29`, "a holder can be frozen", "each transfer is taxed at 2%", "whether its mint can be closed", "!be minted", "!are frozen")
	for fee, want := range map[string]string{`"transfer_fee": {}`: "!the tax on", `"transfer_hook": []`: "the tax on each transfer"} {
		w.services.Say("solana", answer{Body: `{"code": 1, "result": {"` + solanaUSDC + `": {` + fee + `}}}`})
		w.gives("check_token_security", at("solana", solanaUSDC), want)
	}
	w.services.Say("address", answer{Body: `{"code": 1, "result": {"sanctioned": "0", "number_of_malicious_contracts_created": "3", "data_source": "x"}}`})
	w.gives("check_address_risk", at("bsc", ada), `"verdict":"dangerous"`, "created malicious contracts", "whether it is tied to phishing", "whether it can be deployed again", "!no_evidence", "!sanctioned")
}

func TestASolanaTokensMakersAndComingFeeAreWeighed(t *testing.T) {
	w, clean := &world{t: t}, `"creators": [], "non_transferable": "0", "default_account_state": "1", "transfer_hook": [], "transfer_fee": {}`
	for name := range strings.FieldsSeq("balance_mutable_authority freezable closable mintable transfer_fee_upgradable transfer_hook_upgradable default_account_state_upgradable metadata_mutable") {
		clean += fmt.Sprintf(`, %q: {"status": "0", "authority": []}`, name)
	}
	fees := func(current, scheduled string) string {
		return fmt.Sprintf(`"transfer_fee": {"current_fee_rate": {"fee_rate": %q}, "scheduled_fee_rate": %s}`, current, scheduled)
	}
	for change, want := range map[string]string{
		`"creators": [{"address": "a", "malicious_address": 0}]`:           `"verdict":"no known risk"`,
		`"creators": [{"malicious_address": 0}, {"malicious_address": 1}]`: `"dangerous","score":60,"risks":[{"reason":"its creator`,
		`"creator": [{"malicious_address": "1"}]`:                          `"dangerous","score":60,"risks":[{"reason":"its creator`,
		`"creators": null`: `"unknown":["whether its creator`,
		`"mintable": {"status": "1", "authority": [{"malicious_address": 1}]}`: `"dangerous","score":75,"risks":[{"reason":"someone with power`,
		fees("0", `[{"epoch": "900", "fee_rate": "0.5"}]`):                     `"dangerous","score":100,"risks":[{"reason":"each transfer is scheduled to be taxed at 50%`,
		fees("0", `{"epoch": "900", "fee_rate": "1500"}`):                      `"risky","score":30,"risks":[{"reason":"each transfer is scheduled to be taxed at 15%`,
		fees("200", `[{"fee_rate": "200"}]`):                                   `"score":4,"risks":[{"reason":"each transfer is taxed at 2%`,
		fees("0", `[{"epoch": "900"}]`):                                        `"unknown":["a tax that is scheduled"]`,
	} {
		w.services.Say("solana", answer{Body: `{"code": 1, "result": {"` + solanaUSDC + `": {` + clean + ", " + change + `}}}`}) // Of two equal keys, the last counts.
		w.gives("check_token_security", at("solana", solanaUSDC), want)
	}
}

func listed(base, quote, figures string) string {
	return fmt.Sprintf(`{"chainId": "base", "dexId": "uniswap", "pairAddress": "0xpair", "baseToken": {"address": %q, "symbol": "B"}, "quoteToken": {"address": %q, "symbol": "Q"}, %s}`, base, quote, figures)
}

func TestAPriceIsNeverThatOfAShallowPair(t *testing.T) {
	w := &world{t: t}
	w.services.Say("pairs", answer{Body: "[" + strings.Join([]string{
		listed(usdc, bob, `"priceUsd": "0.9", "liquidity": {"usd": 10.25}, "pairCreatedAt": 1600000000000`),
		listed(ada, usdc, `"priceUsd": "3000", "priceNative": "3001", "marketCap": 5, "liquidity": {"usd": 9000000}, "txns": {"h24": {"buys": 5, "sells": 7}}`),
		listed(usdc, ada, `"priceUsd": "0.00000000123456789012345", "liquidity": {"usd": 500.5}, "volume": {"h24": 12}, "txns": {"h24": {"buys": 1, "sells": 0}}`),
		listed(usdc, ada, `"priceUsd": null, "liquidity": null`),
	}, ",") + "]"})
	w.gives("get_contract_market_data", at("base", strings.ToLower(usdc)), `{"price_usd":"0.99967"`, `"base_price_usd":"0.00000000123456789012345"`, `"market_cap_usd":null,"liquidity_usd":"9000510.75","volume_24h_usd":"12","buys_24h":8,"sells_24h":5,"traded_since":"2020-09-13`)
	w.services.Say("token", checked(1, nil))
	w.gives("run_contract_risk_check", at("base", usdc), `"verdict":"no known risk"`, `"market":{`)

	w.services.Say("pairs", answer{Body: "[" + listed(usdc, ada, fmt.Sprintf(`"liquidity": {"usd": 900}, "txns": {"h24": {"buys": 50, "sells": 0}}, "pairCreatedAt": %d`, time.Now().UnixMilli())) + "]"})
	w.gives("run_contract_risk_check", at("base", usdc), `"verdict":"dangerous","score":85`, "nobody has sold", "under $10,000", "less than a week")
	for pairs, want := range map[string]string{
		listed(usdc, ada, `"priceUsd": "0.0000000012345678", "marketCap": 5`):                                      `{"price_usd":"0.0000000012345678","price_change_24h_percent":null,"market_cap_usd":"5"`,
		listed(ada, usdc, `"priceUsd": "1", "priceNative": "3000000000000000"`):                                    `{"price_usd":"0.00000000000000033333"`,
		listed(ada, usdc, `"priceUsd": "3", "liquidity": {"usd": 9}`) + "," + listed(usdc, ada, `"priceUsd": "7"`): `{"price_usd":null`,
	} {
		w.services.Say("pairs", answer{Body: "[" + pairs + "]"})
		w.gives("get_contract_market_data", at("base", usdc), want)
	}
	w.services.Say("pairs", answer{Body: "[]"})
	w.gives("get_contract_market_data", at("base", usdc), `"price_usd":null`, `"deepest_pairs":[]`)
	w.gives("run_contract_risk_check", at("base", usdc), `"verdict":"risky"`, "lists no pair")
	w.services.Say("pairs", answer{Status: chain.TooMany, RetryAfter: "60"})
	w.gives("get_contract_market_data", at("base", usdc), "error: DexScreener: it is limiting")
	w.gives("run_contract_risk_check", at("base", usdc), `"verdict":"unknown"`, "its market: DexScreener")
}

func TestSearchesAndNewTokens(t *testing.T) {
	w := &world{t: t}
	w.services.Say("search", answer{Body: `{"schemaVersion": "1.0.0", "pairs": [` + listed(usdc, ada, `"priceUsd": "1"`) + `]}`}, answer{Body: `{"schemaVersion": "1.0.0", "pairs": null}`})
	w.gives("search_pairs", object{"query": "a&b #c", "chain": "Base"}, `"base":{"address":"`+usdc, `"liquidity_usd":null`)
	if asked := w.services.Asked["search"].URL.Query().Get("q"); asked != "a&b #c" {
		t.Errorf("it searched for %q", asked)
	}
	w.gives("search_pairs", object{"query": "nothing"}, "[]")
	w.services.Say("profiles", answer{Body: `[{"chainId": "solana", "tokenAddress": "So1", "description": "To the\nmoon\u202e"}, {"chainId": "base", "tokenAddress": "0xb", "description": null}]`})
	w.gives("list_new_tokens", object{"chain": "solana"}, `[{"chain":"solana","address":"So1","description":"To the moon"}]`)
	w.gives("list_new_tokens", object{"chain": "bsc"}, "[]")
	w.gives("list_new_tokens", object{"chain": "tron"}, `error: there is no chain "tron"`)
}
