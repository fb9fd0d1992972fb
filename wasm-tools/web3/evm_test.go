package web3

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
	"github.com/hubbub/hubbub/wasm-tools/web3/web3test"
)

func TestARealNodeIsReadToTheLastDigit(t *testing.T) {
	w := &world{t: t}
	node := w.withAnvil()
	coin, art, odd := node.Deploy("Coin"), node.Deploy("Art"), node.Deploy("Odd")
	w.gives("get_token_metadata", at("Ethereum", coin), `"kind":"erc20"`, `"symbol":"TST","decimals":18,"name":"Test Coin"`, `"base_units":"`+most+`","amount":"`+mostEth+`"`)
	w.gives("get_token_metadata", at("eth", art), `"kind":"erc721"`, `"symbol":"ART","decimals":0`, "!total_supply")
	w.gives("get_token_metadata", at("1", odd), `"symbol":"OLD [2J","decimals":null`, `"base_units":"7"}`)
	w.gives("get_token_metadata", at("ethereum", ada), "error: there is no contract at "+ada)
	w.gives("get_token_metadata", at("base", coin), "error: the setting base_rpc leads to the chain 1, and base is 8453")

	paid, moved, minted := node.Pay(ada, 1_500_000_000_000_000_001), node.Use(coin, "transfer(address,uint256)", ada, most), node.Use(art, "mint(address,uint256)", ada, most)
	w.gives("get_balances", at("ethereum", strings.ToLower(ada), "tokens", []string{coin, art, coin}),
		`[{"kind":"native","symbol":"ETH","decimals":18,"base_units":"1500000000000000001","amount":"1.500000000000000001"},{"kind":"erc20"`,
		`"amount":"`+mostEth+`"},{"kind":"erc721"`, `"base_units":"1","amount":"1"}]`)
	w.gives("get_balances", at("ethereum", ada, "tokens", []string{bob}), "error: "+bob+" is not a token with balances")

	explain := func(hash string, wanted ...string) {
		t.Helper()
		w.gives("explain_transaction", object{"chain": "ethereum", "transaction": hash}, wanted...)
	}
	price, _ := strconv.ParseUint(node.Call("eth_getTransactionReceipt", paid).(object)["effectiveGasPrice"].(string), 0, 64)
	explain(paid, `"status":"succeeded","block":4,"time":"20`, `"amount":"1.500000000000000001","from":"`+web3test.Rich+`","to":"`+ada, fmt.Sprintf(`"fee":{"kind":"native","symbol":"ETH","decimals":18,"base_units":"%d"`, 21000*price))
	explain(moved, `"selector":"0xa9059cbb"`, `"symbol":"TST","decimals":18,"base_units":"`+most)
	explain(minted, `"amount":"1","token_id":"`+most+`","from":"","to":"`+ada)
	explain(node.Use(odd, "give(address,uint256[],uint256[])", ada, "[1, 2, 3]", "[10, 0, 30]"), `"amount":"4","token_id":"9"`, `"amount":"10","token_id":"1"`, `"amount":"30","token_id":"3"`, `!"token_id":"2"`)
	explain(node.Pay(coin, 5), `"status":"failed"`, `"transfers":[]`)
	explain("0x"+strings.Repeat("ab", 32), "error: the ethereum node knows no transaction")
	node.Call("evm_setAutomine", false)
	explain(node.Submit(object{"to": ada, "value": "0x1"}), `"status":"pending"`, `"transfers":[]`, "!fee")

	w.files = fstest.MapFS{"watchlist.csv": {Data: fmt.Appendf(nil, "Our wallets\n\nNetwork;Address;Name;Tokens\nETH;%s;Ada;%s\nbase;%s;;\n", ada, coin, bob)}}
	w.gives("get_holdings", nil, `{"chain":"ethereum","address":"`+ada+`","label":"Ada","balances":[`, mostEth, `"error":"the setting base_rpc`, `"unread":0`)
}

func TestAContractsOwnEncodingIsRead(t *testing.T) {
	w := &world{t: t}
	node := w.withAnvil()
	coin, odd := node.Deploy("Coin"), node.Deploy("Odd")
	call := func(contract, function string, arguments ...string) object {
		return at("ethereum", contract, "function", function, "arguments", arguments)
	}
	const order = "(int24 tick, string[] notes, address[2] parties)[]"
	w.gives("call_contract", call(odd, "function echo("+order+" memory orders, bytes memory data, bool flag) external pure returns (bool, bytes, "+order+");",
		fmt.Sprintf(`[[-8388608, ["", "价格"], [%q, %q]], ["7", [], [%[2]q, %[1]q]]]`, ada, bob), "0x00ff", "true"),
		fmt.Sprintf(`{"values":[true,"0x00ff",[["-8388608",["","价格"],[%q,%q]],["7",[],[%[2]q,%[1]q]]]]}`, ada, bob))
	w.gives("call_contract", call(coin, "balanceOf(address)(uint)", web3test.Rich), `{"values":["`+most+`"]}`)
	w.gives("call_contract", call(coin, "decimals()"), `{"data":"0x`+strings.Repeat("0", 62)+`12"}`)
	w.gives("call_contract", call(coin, "totalSupply() returns (uint8)"), "error: 32 bytes are not a value of the type (uint8)")
	w.gives("call_contract", call(coin, "transfer(address,uint256)", ada, "1"), "error: the contract refused the call", "too little")
	w.gives("call_contract", call(coin, "balanceOf(address)"), "error: (address) takes 1 values, and not 0")
	w.gives("call_contract", call(ada, "name() returns (string)"), "it is no contract, or has no such function")
}

func TestHistoryIsPagedPastANodesCapOnRanges(t *testing.T) {
	w := &world{t: t}
	node := w.withAnvil()
	coin, open := node.Deploy("Coin"), w.evm
	w.evm = http.HandlerFunc(func(to http.ResponseWriter, r *http.Request) {
		var asked struct {
			Params []struct{ FromBlock, ToBlock string }
		}
		body, _ := io.ReadAll(r.Body)
		if r.Body = io.NopCloser(bytes.NewReader(body)); json.Unmarshal(body, &asked) == nil && len(asked.Params) == 1 {
			first, _ := strconv.ParseInt(asked.Params[0].FromBlock, 0, 64)
			if last, _ := strconv.ParseInt(asked.Params[0].ToBlock, 0, 64); last-first >= 10 {
				http.Error(to, `{"jsonrpc": "2.0", "id": 1, "error": {"code": -32005, "message": "the block range is too wide"}}`, http.StatusBadRequest)
				return
			}
		}
		open.ServeHTTP(to, r)
	})
	var want []string
	for i := range 9 {
		node.Use(coin, "transfer(address,uint256)", ada, fmt.Sprint(i)) // The first moves nothing.
		node.Use(coin, "transfer(address,uint256)", bob, "100")
		node.Mine(3 * i)
		want = slices.Insert(want, 0, fmt.Sprint(i))
	}
	var got []string
	for page := (chain.History{}); ; {
		text := w.gives("get_recent_transfers", at("ethereum", ada, "limit", 3, "before", page.Before), "leave no log")
		page = chain.History{}
		if err := json.Unmarshal([]byte(text), &page); err != nil || len(page.Transfers) > 3 {
			t.Fatal(text)
		}
		for _, transfer := range page.Transfers {
			got = append(got, transfer.BaseUnits)
		}
		if page.Before == "" {
			break
		}
	}
	if !slices.Equal(got, want[:8]) {
		t.Errorf("the pages have %v", got)
	}
}

func TestBadInputIsNamedAndNoKeyIsRepeated(t *testing.T) {
	w, key := &world{t: t}, "0x"+strings.Repeat("c0ffee11", 8)
	for arguments, want := range map[[2]string]string{
		{"etherium", ada}:                           `there is no chain "etherium"; choose from ethereum, bsc,`,
		{"ethereum", ada[:41]}:                      "is not an address on ethereum, which is 0x and 40 hex digits",
		{"ethereum", ada[:41] + "D"}:                "fails its checksum",
		{"ethereum", "vitalik.eth"}:                 "names are not looked up",
		{"ethereum", key}:                           "a text of 66 characters is not an address",
		{"solana", ada}:                             "is not an address on solana",
		{"BNB Chain", web3test.Key("a solana key")}: "is not an address on bsc",
	} {
		for _, tool := range []string{"get_balances", "get_token_metadata", "check_token_security", "get_contract_market_data"} {
			w.gives(tool, at(arguments[0], arguments[1]), "error: ", want, "!c0ffee")
		}
	}
	w.files = fstest.MapFS{"watchlist.csv": {Data: []byte("chain,address\nbase," + ada + "\nbase,0x12\n")}}
	w.gives("get_holdings", nil, `error: watchlist.csv:3: "0x12" is not an address`)
	w.files["watchlist.csv"].Data = []byte("chain,address,label,tokens\n")
	w.gives("get_holdings", nil, `{"addresses":[],"unread":0}`)
}

func TestCoinThatAContractPassesOnIsExplainedOrSaidToBeMissing(t *testing.T) {
	w := &world{t: t}
	node := w.withAnvil()
	node.Relay(bob, ada, "00")
	paid, onward := object{"chain": "ethereum", "transaction": node.Pay(bob, 7)}, `"from":"`+bob+`","to":"`+ada
	w.gives("explain_transaction", paid, onward, "all ETH but the fee", "!missing")

	tracing := w.evm
	w.evm = http.HandlerFunc(func(to http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(bytes.Replace(body, []byte("debug_"), []byte("lacks_"), 1)))
		tracing.ServeHTTP(to, r)
	})
	w.gives("explain_transaction", paid, `"to":"`+bob, "!"+onward, "a refund, is missing: the ethereum node, at debug_traceTransaction")
}
