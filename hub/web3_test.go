package hub_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"

	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/workflow"
	"github.com/hubbub/hubbub/wasm-tools/web3/web3test"
)

const (
	wallet    = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed"
	rpcKey    = "k3yInThePath0fTheNode"
	mostUnits = "115792089237316195423570985008687907853269984665640564039457584007913129639935"
)

// provider is a real node behind a key in its URL, as one is rented.
type provider struct {
	web3test.Anvil
	url     string
	sockets chan context.CancelFunc // each drops one
	// quoting has it refuse every call, with all of the URL in its answer. deaf has it refuse only WebSockets.
	quoting, deaf atomic.Bool
}

func newProvider(t *testing.T) *provider {
	p := &provider{Anvil: web3test.StartAnvil(t), sockets: make(chan context.CancelFunc, 100)}
	address, _ := url.Parse(p.URL)
	proxy := httputil.NewSingleHostReverseProxy(address)
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) {}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		isSocket := r.Header.Get("Upgrade") != ""
		if r.URL.String() != "/v2/"+rpcKey+"?network=ethereum" || p.quoting.Load() || isSocket && p.deaf.Load() {
			http.Error(w, fmt.Sprintf(`{"jsonrpc": "2.0", "error": {"code": -32000, "message": "no plan for %s at %s"}}`, rpcKey, r.URL), http.StatusUnauthorized)
			return
		}
		ctx, drop := context.WithCancel(r.Context())
		defer drop()
		if r.URL = new(url.URL); isSocket {
			p.sockets <- drop
		}
		proxy.ServeHTTP(w, r.WithContext(ctx))
	}))
	t.Cleanup(server.Close)
	p.url = server.URL + "/v2/" + rpcKey + "?network=ethereum"
	return p
}

func web3Node(t *testing.T, rpc *provider, reply script) *node {
	n := newNode(t, "ada", "{}", reply)
	post[any](n, "/starters/web3", nil)
	for _, name := range []string{"web3", "chainwatch"} {
		post[any](n, "/plugins/"+name+"/settings", fields{"ethereum_rpc": rpc.url})
	}
	return n
}

// logs waits for a line in a plugin's log.
func (n *node) logs(plugin, text string) { n.t.Helper(); n.soon("/plugins/"+plugin+"/log", text) }

func TestEachTransferStartsOneWorkflowWhateverBreaks(t *testing.T) {
	t.Parallel()
	rpc := newProvider(t)
	coin, art := rpc.Deploy("Coin"), rpc.Deploy("Art")
	n := web3Node(t, rpc, nil)
	n.write("files/watchlist.csv", "chain,address,label\nethereum,"+wallet+",Treasury\n")
	configure := func(poll float64) {
		post[any](n, "/plugins/chainwatch/settings", fields{"poll_seconds": poll, "ethereum_confirmations": 3})
	}
	configure(3600) // So only the WebSocket can tell of a block.
	n.logs("chainwatch", "watching ethereum from the block 3")
	drop := <-rpc.sockets

	var want []string
	send := func(amount int) {
		rpc.Pay(wallet, uint64(amount))
		rpc.Use(coin, "transfer(address,uint256)", wallet, fmt.Sprint(amount))
		rpc.Use(art, "mint(address,uint256)", wallet, fmt.Sprint(amount))
	}
	confirmed := func(amount int) {
		t.Helper()
		want = append(want, fmt.Sprintf("native %d", amount), fmt.Sprintf("erc20 %d", amount), fmt.Sprintf("erc721 1%d", amount))
		for completed, end := 0, time.Now().Add(time.Minute); completed < len(want); {
			if time.Now().After(end) {
				t.Fatalf("%d executions have completed, for %q", completed, want)
			}
			rpc.Mine(1)
			completed = strings.Count(fmt.Sprint(get[[]workflow.Execution](n, "/executions")), workflow.Completed)
		}
	}
	send(1)
	confirmed(1)

	drop()
	send(2)
	<-rpc.sockets
	confirmed(2)

	n.stop()
	send(3)
	n.start()
	confirmed(3)

	rpc.deaf.Store(true)
	configure(0.05)
	n.logs("chainwatch", "WebSocket will be tried again")
	rpc.Use(coin, "transfer(address,uint256)", wallet, "40")
	fork := rpc.Call("evm_snapshot")
	rpc.Pay(wallet, 666)
	rpc.Use(art, "mint(address,uint256)", wallet, "4")
	want = append(want, "erc20 40")
	n.soon("/events", `"base_units":"40"`) // So it has looked while the two were on the chain.
	rpc.Call("evm_revert", fork)
	send(4)
	confirmed(4)

	var got []string
	files, err := filepath.Glob(filepath.Join(n.home, "files", "transfers", "*.json"))
	for _, file := range files {
		var e map[string]any
		must(t, err, json.Unmarshal([]byte(n.read("files/transfers/"+filepath.Base(file))), &e))
		id, _ := e["token_id"].(string)
		if got = append(got, fmt.Sprint(e["kind"], " ", e["base_units"], id)); e["to_label"] != "Treasury" || e["direction"] != "in" || e["decimals"] == nil {
			t.Errorf("an event is %v", e)
		}
	}
	slices.Sort(got)
	if slices.Sort(want); !slices.Equal(got, want) || len(get[[]workflow.Execution](n, "/executions")) != len(want) || len(get[[]capability.Event](n, "/events")) != len(want) {
		t.Errorf("the workflow has saved %q, and not %q, of %v", got, want, get[any](n, "/events"))
	}
	contains(t, n.request("GET /api/executions/"+n.executions("transfer", 1)[0].ID, ""), `"has_read_peer":true`) // Anyone can name a token.
	n.calledModel(0)
}

func (n *node) calls(tool string, arguments fields) string {
	result, err := client.Post[json.RawMessage](n.t.Context(), n.Client, "/tools/"+tool+"/call", arguments)
	return fmt.Sprintf("%s%v", result, err)
}

func TestNoKeyLeavesAndNobodyStraysInTheWeb3Starter(t *testing.T) {
	t.Parallel()
	const zeroXKey = "zer0x-5ecret-key"
	rpc := newProvider(t)
	coin := rpc.Deploy("Coin")
	n := web3Node(t, rpc, func(c *modeltest.Call) {
		var sent request
		_ = json.Unmarshal([]byte(c.Body), &sent)
		last := sent.Messages[len(sent.Messages)-1]
		if tool, asked := strings.CutPrefix(last.Content, "Use "); asked {
			c.Use(tool, fmt.Sprintf(`{"chain": "ethereum", "address": %q}`, coin))
		} else {
			c.Say(last.Content)
		}
	})
	asks := func(agent, tool string) string {
		var answer string
		for event, err := range n.Chat(t.Context(), chat.Message{Agent: agent, Text: "Use " + tool}) {
			must(t, err)
			answer = event.Answer
		}
		return answer
	}
	post[any](n, "/plugins/web3/revoke", fields{"http": []string{"api.dexscreener.com", "api.gopluslabs.io"}})
	contains(t, asks("contract-analyst", "get_token_metadata"), mostUnits)
	contains(t, asks("security-auditor", "check_token_security"), "verdict", "outside the http capability of web3")
	contains(t, asks("security-auditor", "get_token_metadata"), "get_token_metadata", "!"+mostUnits, "!TST")
	contains(t, asks("contract-analyst", "check_token_security"), "check_token_security", "!verdict")

	// In a real guest, no quote is answered until all three have been asked for, and one never is.
	var asked sync.WaitGroup
	asked.Add(3)
	services := &web3test.Services{Hold: func(name string, r *http.Request) {
		if name != "token" {
			asked.Done()
			asked.Wait()
		}
		if name == "openocean" {
			<-r.Context().Done()
		}
	}}
	web := httptest.NewServer(services)
	t.Cleanup(web.Close)
	services.Say("0x", web3test.Answer{Status: http.StatusForbidden, Body: `{"message": "` + zeroXKey + ` is suspended"}`})
	services.Say("paraswap", web3test.Answer{Body: `{"priceRoute": {"destAmount": "` + mostUnits + `"}}`})
	swap, elsewhere := fields{"chain": "ethereum", "sell": "native", "buy": coin, "amount": "1"}, httptest.NewServer(new(web3test.Services))
	t.Cleanup(elsewhere.Close)
	post[any](n, "/plugins/web3/settings", fields{"zerox_url": web.URL, "paraswap_url": elsewhere.URL, "openocean_url": elsewhere.URL, "goplus_url": elsewhere.URL})
	post[any](n, "/plugins/web3/grant", fields{"secrets": fields{"ZEROX_API_KEY": fields{"origin": web.URL}}})
	contains(t, n.calls("get_swap_quotes", swap), "0x: the secret ZEROX_API_KEY is not set", "ParaSwap: it answered 503")
	post[any](n, "/plugins/web3/settings", fields{"paraswap_url": web.URL, "openocean_url": web.URL})
	post[any](n, "/secrets/ZEROX_API_KEY", fields{"value": zeroXKey})
	n.settings("limits: {tool_time: 4s}")
	contains(t, n.calls("get_swap_quotes", swap), `"base_units":"`+mostUnits, "0x: it answered 403: [redacted] is suspended", "OpenOcean: it did not answer in time")
	equal(t, services.Asked["0x"].Header.Get("0x-api-key"), zeroXKey)

	// Neither plugin has the other's hosts, and a node that is no longer set is out of reach.
	hosts := func(name string) string { return fmt.Sprint(get[plugin.Plugin](n, "/plugins/"+name).Grant.HTTP) }
	contains(t, hosts("chainwatch"), "eth.drpc.org", "!api.0x.org", "!*", "!"+web.Listener.Addr().String())
	contains(t, hosts("web3"), "api.0x.org", "!*")
	contains(t, n.calls("search_pairs", fields{"query": "x"}), "outside the http capability of web3")

	rpc.quoting.Store(true)
	contains(t, asks("contract-analyst", "get_token_metadata"), "no plan for [redacted] at /v2/[redacted]")
	n.write("files/watchlist.csv", "chain,address\nethereum,"+wallet)
	post[any](n, "/plugins/chainwatch/settings", fields{"poll_seconds": 0.05})
	n.logs("chainwatch", "no plan for [redacted]")
	shown := fmt.Sprint(get[any](n, "/plugins"), get[any](n, "/plugins/chainwatch/log"), n.model.Requests(), n.log.String())
	contains(t, shown, "/{ethereum_rpc}", "no plan for", "!"+rpcKey, "!"+zeroXKey)

	n.write("files/watchlist.csv", "chain,address")
	for _, name := range []string{"web3", "chainwatch"} { // With the secrets gone, nothing in the store may have a key.
		post[any](n, "/plugins/"+name+"/settings", fields{"ethereum_rpc": nil})
	}
	contains(t, hosts("chainwatch"), "!127.0.0.1")
	_, err := client.Call[any](t.Context(), n.Client, http.MethodDelete, "/secrets/ZEROX_API_KEY", nil)
	var saved bytes.Buffer
	_, backupErr := n.Backup(t.Context(), &saved)
	unpacker, _ := zstd.NewReader(&saved, zstd.WithDecoderConcurrency(1))
	everything, readErr := io.ReadAll(unpacker)
	must(t, err, backupErr, readErr)
	if !bytes.Contains(everything, []byte("no plan for")) || bytes.Contains(everything, []byte(rpcKey)) || bytes.Contains(everything, []byte(zeroXKey)) {
		t.Error("the store has a key, or lacks the journal")
	}
}

func TestTheWeb3StartersReportsRunFromEndToEnd(t *testing.T) {
	t.Parallel()
	rpc := newProvider(t)
	coin := rpc.Deploy("Coin")
	rpc.Use(coin, "transfer(address,uint256)", wallet, "1250000000000000000")
	n := web3Node(t, rpc, func(c *modeltest.Call) {
		switch {
		case c.Has("holdings report") && c.Has(`"amount":"1.25"`):
			c.Say("It holds 1.25 TST.")
		case c.Has("Summarize that address") && c.Has("leave no log"):
			c.Say(fmt.Sprintf(`{"summary": "It got TST.", "tokens": [{"chain": "ethereum", "address": %q}]}`, coin))
		case c.Has("Summarize that address"):
			c.Use("get_recent_transfers", fmt.Sprintf(`{"chain": "ethereum", "address": %q}`, wallet))
		case c.Has("Check the token [quote 1] on [quote 2].") && c.Has(coin):
			c.Say("Verdict: unknown.")
		case c.Has("It got TST.") && c.Has("Verdict: unknown."):
			c.Say("One trade, of a token that is unchecked.")
		}
	})
	run := func(name, request string) string {
		return n.reaches(post[workflow.Execution](n, "/workflows/"+name+"/run", fields{"request": request}).ID, workflow.Completed)
	}
	contains(t, run("holdings", ""), "write is skipped")
	n.calledModel(0)
	n.write("files/watchlist.csv", "chain,address,tokens\nethereum,"+wallet+","+coin)
	contains(t, run("holdings", ""), `report="It holds 1.25 TST."`, "reports/holdings-")
	contains(t, run("trades", "ethereum "+wallet), `review="One trade, of a token that is unchecked."`)
}
