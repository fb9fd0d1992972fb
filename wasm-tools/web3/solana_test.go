package web3

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"testing/synctest"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
	"github.com/hubbub/hubbub/wasm-tools/web3/web3test"
)

const solanaUSDC = "EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v"

var owner, pool, newer = web3test.Key("owner"), web3test.Key("pool"), web3test.Key("newer mint")

func holding(name, of, mint, amount string) web3test.TokenAccount {
	return web3test.TokenAccount{Address: web3test.Key(name), Owner: of, Mint: mint, Amount: amount, Decimals: 6}
}

func mint(program string, info object) object {
	return object{"owner": program, "data": object{"parsed": object{"type": "mint", "info": info}}}
}

func TestSolanasBalancesAndTokens(t *testing.T) {
	w, extended := &world{t: t}, holding("c", owner, newer, "5")
	extended.Program = web3test.Token2022
	w.solana.Lamports = map[string]uint64{owner: math.MaxUint64}
	w.solana.Tokens = []web3test.TokenAccount{holding("a", owner, solanaUSDC, "18446744073709551615"), holding("b", owner, solanaUSDC, "1"), holding("empty", owner, pool, "0"), extended}
	names := strings.Repeat("\x04", 65) + "\x0a\x00\x00\x00USD Coin\x00\x00" + "\x04\x00\x00\x00USDC"
	w.solana.Accounts = map[string]object{
		solanaUSDC: mint(web3test.TokenProgram, object{"decimals": 6, "supply": "9007199254740993", "mintAuthority": pool, "freezeAuthority": nil}),
		// This is where the real chain has USDC's names.
		"5x38Kp4hvdomTCnCrAny4UtMUt5rQBdB6px2K1Ui45Wq": {"owner": "metaqbxxUerdq28cj1RbAWkYQm3ybzjb6a8bt518x1s", "data": []string{base64.StdEncoding.EncodeToString([]byte(names)), "base64"}},
		newer: mint(web3test.Token2022, object{"decimals": 6, "supply": "5", "extensions": []object{{"extension": "tokenMetadata", "state": object{"name": "New", "symbol": "NEW"}}}}),
		owner: {"owner": web3test.System, "data": []string{"", "base64"}},
	}
	w.gives("get_balances", at("solana", owner), `"amount":"18446744073.709551615"`, `"amount":"18446744073709.551616"`, `"amount":"0.000005"`, "!"+pool)
	w.gives("get_balances", at("SOL", pool), `[{"kind":"native","symbol":"SOL","decimals":9,"base_units":"0","amount":"0"}]`)
	w.gives("get_balances", at("solana", pool, "tokens", []string{solanaUSDC}), `"symbol":"USDC","decimals":6,"base_units":"0"`)
	w.gives("get_balances", at("solana", owner, "tokens", []string{pool}), "error: "+pool+" is not a token's mint")
	w.gives("get_token_metadata", at("solana", solanaUSDC), `"symbol":"USDC","decimals":6,"name":"USD Coin"`, `"amount":"9007199254.740993"`, `"mint_authority":"`+pool, "!freeze")
	w.gives("get_token_metadata", at("solana", newer), `"symbol":"NEW"`)
	w.gives("get_token_metadata", at("solana", owner), "is not a token's mint")
	w.solana.Fail = func(method string) object {
		return map[string]object{"getBalance": {"code": -32005, "message": "Node is behind by 42 slots"}}[method]
	}
	w.gives("get_balances", at("solana", owner), "error: the solana node, at getBalance: Node is behind by 42 slots")
}

func TestASolanaTradeIsToldByOwners(t *testing.T) {
	w, wrapped := &world{t: t}, web3test.Key("wrapped SOL")
	mine, theirs, theirSOL, passing := holding("a", owner, solanaUSDC, "0"), holding("b", pool, solanaUSDC, "9"), holding("c", pool, wrapped, "0"), web3test.Key("passing")
	trade := web3test.Tx{
		Payer: owner, Accounts: []web3test.TokenAccount{mine, theirs, theirSOL},
		Outer: []object{{"programId": pool, "data": "3Bxs"}, {"programId": pool, "parsed": "a memo"}, web3test.Instruction(pool, "transfer", object{"source": pool, "destination": owner, "lamports": 666})},
		Inner: []object{
			web3test.Instruction(web3test.TokenProgram, "initializeAccount3", object{"account": passing, "mint": wrapped, "owner": owner}),
			web3test.Instruction(web3test.TokenProgram, "transfer", object{"source": passing, "destination": theirSOL.Address, "amount": "2000000"}),
			web3test.Instruction(web3test.TokenProgram, "transferChecked", object{"source": theirs.Address, "destination": mine.Address, "mint": solanaUSDC, "tokenAmount": object{"amount": "310500000", "decimals": 6}}),
		},
	}
	explain := func(signature string, wanted ...string) {
		t.Helper()
		w.gives("explain_transaction", object{"chain": "solana", "transaction": signature}, wanted...)
	}
	explain(w.solana.Add(trade), `"status":"succeeded"`, `"amount":"0.000005"`, `"amount":"2","from":"`+owner+`","to":"`+pool, `"amount":"310.5","from":"`+pool+`","to":"`+owner, `!"666"`)
	trade.Failed = true
	explain(w.solana.Add(trade), `"status":"failed"`, `"transfers":[]`)
	explain(strings.Repeat("1", 64), "error: the solana node knows no transaction")
	explain(owner, "is not a transaction's signature")
}

func TestSolanasHistoryIsPagedAndItsThrottlingIsTold(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		w := &world{t: t}
		w.gives("get_recent_transfers", at("solana", owner), `"transfers":[]`, "!before")
		for i := range 60 {
			w.solana.Add(web3test.Payment(owner, pool, uint64(i+1)))
		}
		var page chain.History
		if err := json.Unmarshal([]byte(w.gives("get_recent_transfers", at("solana", owner, "limit", 100), `[{"kind":"native","symbol":"SOL","decimals":9,"base_units":"60"`)), &page); err != nil {
			t.Fatal(err)
		}
		older := at("solana", owner, "before", page.Before)
		w.gives("get_recent_transfers", older, "error: the solana node, at getTransaction: it is limiting the rate of requests")
		chain.Sleep(t.Context(), 11e9)
		w.gives("get_recent_transfers", older, `[{"kind":"native","symbol":"SOL","decimals":9,"base_units":"35"`, `"base_units":"11"`, `!"base_units":"10"`)
	})
}

func TestHoldingsLeaveToTheNextPageWhatIsPastSolanasLimit(t *testing.T) {
	list := []byte("chain,address\n")
	for i := range 60 {
		list = fmt.Appendf(list, "solana,%s\n", web3test.Key(fmt.Sprint(i)))
	}
	w := &world{t: t, files: fstest.MapFS{"watchlist.csv": {Data: list}}}
	w.gives("get_holdings", nil, `"unread":40,"next":20`, "!error")
}

func TestADevnetsBalancesAreNotGivenAsReal(t *testing.T) {
	w := &world{t: t}
	w.solana.Devnet = true
	w.gives("get_balances", at("solana", owner), "error: the setting solana_rpc leads to a network other than mainnet")
}

func TestHandingOverATokenAccountIsATransferOfWhatItHoldsByThen(t *testing.T) {
	w, thief := &world{t: t}, web3test.Key("thief")
	mine, theirs := holding("a", owner, solanaUSDC, "9000000"), holding("b", pool, solanaUSDC, "0")
	explain := func(tx web3test.Tx, wanted ...string) {
		t.Helper()
		w.gives("explain_transaction", object{"chain": "solana", "transaction": w.solana.Add(tx)}, wanted...)
	}
	moved := func(amount, from, to string) string {
		return fmt.Sprintf(`"amount":%q,"from":%q,"to":%q`, amount, from, to)
	}
	drain := web3test.HandOver(mine, thief)
	explain(drain, moved("9", owner, thief), `"amount":"-9"`)

	drain.Accounts, drain.After = append(drain.Accounts, theirs), append(drain.After, theirs)
	drain.Outer = slices.Concat(web3test.TokenPayment(mine, theirs, "2000000").Outer, drain.Outer, web3test.TokenPayment(mine, theirs, "3000000").Outer)
	explain(drain, moved("2", owner, pool), moved("7", owner, thief), moved("3", thief, pool))

	closer := web3test.HandOver(mine, thief)
	closer.After, closer.Outer[0]["parsed"].(object)["info"].(object)["authorityType"] = nil, "closeAccount"
	explain(closer, `"transfers":[]`)
}

func TestSOLThatAProgramMovesByItselfIsExplained(t *testing.T) {
	w := &world{t: t}
	sale := web3test.TokenPayment(holding("a", owner, newer, "5000000"), holding("b", pool, newer, "0"), "5000000")
	sale.After = []web3test.TokenAccount{holding("a", owner, newer, "0"), holding("b", pool, newer, "5000000")}
	sale.Others, sale.Gains = []string{pool}, map[string]int{owner: 1_999_995_000, pool: -2_000_000_000}
	var explained chain.Transaction
	err := json.Unmarshal([]byte(w.gives("explain_transaction", object{"chain": "solana", "transaction": w.solana.Add(sale)}, "only in balance_changes")), &explained)
	var got []string
	for _, change := range explained.Changes {
		got = append(got, change.Owner, change.Kind, change.Amount)
	}
	if !slices.Equal(got, []string{owner, "native", "1.999995", pool, "native", "-2", owner, "spl", "-5", pool, "spl", "5"}) {
		t.Errorf("got %v, %v", got, err)
	}
}
