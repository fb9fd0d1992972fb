package chainwatch

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"

	"github.com/hubbub/hubbub/sdk/sdktest"
	"github.com/hubbub/hubbub/wasm-tools/web3/web3test"
)

// watcher is the plugin under a stand-in hub, which drops an event whose key it has had.
type watcher struct {
	sdktest.Hub
	t *testing.T

	mu     sync.Mutex
	list   string
	keys   map[string]bool
	events []string
	// listed has the events that are marked so.
	listed []string
	// mutes has what the events that mute something say.
	mutes []string
}

func newWatcher(t *testing.T, node http.Handler, list string, settings map[string]any) *watcher {
	w, all := &watcher{t: t, list: list, keys: map[string]bool{}}, web3test.Defaults(t)
	maps.Copy(all, settings)
	w.Hub = sdktest.Hub{Plugin: Plugin, Settings: all, HTTP: node, Files: w, KV: map[string][]byte{}, Events: func(_, key, data string) {
		var e event
		_ = json.Unmarshal([]byte(data), &e)
		w.mu.Lock()
		defer w.mu.Unlock()
		if !w.keys[key] {
			w.keys[key], w.events = true, append(w.events, fmt.Sprint(e.Direction, " ", e.Kind, " ", e.BaseUnits))
			if e.Mutes != "" {
				w.mutes = append(w.mutes, e.Mutes)
			}
			if e.Listed {
				w.listed = append(w.listed, w.events[len(w.events)-1])
			}
		}
	}}
	return w
}

// deleted stands for a list whose file is gone.
const deleted = "deleted"

func (w *watcher) Open(name string) (fs.File, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.list == deleted {
		return nil, fs.ErrNotExist
	}
	return fstest.MapFS{"watchlist.csv": {Data: []byte("chain,address,tokens\n" + w.list)}}.Open(name)
}

func (w *watcher) edit(list string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.list = list
}

func (w *watcher) start() (stop func()) {
	ctx, cancel := context.WithCancel(w.t.Context())
	var running sync.WaitGroup
	running.Go(func() { _ = w.Watch(ctx, w.t, "chainwatch") })
	stop = func() { cancel(); running.Wait() }
	w.t.Cleanup(stop)
	return stop
}

// has checks what has been published since it last did, in any order.
func (w *watcher) has(want ...string) {
	w.t.Helper()
	w.mu.Lock()
	defer w.mu.Unlock()
	if slices.Sort(w.events); !slices.Equal(w.events, slices.Sorted(slices.Values(want))) {
		w.t.Fatalf("it has published %q, and not %q", w.events, want)
	}
	w.events = nil
}

// counted is a real node, and what it has been asked.
type counted struct {
	web3test.Anvil
	mu    sync.Mutex
	asked []string
	news  chan string
	// refuses has it answer a method with an error.
	refuses sync.Map
	// throttles has it answer each request for a trace with a 429.
	throttles atomic.Bool
}

func startCounted(t *testing.T) *counted {
	return &counted{Anvil: web3test.StartAnvil(t), news: make(chan string)}
}

func (c *counted) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var call struct{ Method string }
	body, _ := io.ReadAll(r.Body)
	_, r.Body = json.Unmarshal(body, &call), io.NopCloser(strings.NewReader(string(body)))
	if call.Method == "eth_blockNumber" { // Each look waits for the test, which so knows that the last is over.
		select {
		case c.news <- "":
			<-c.news
		case <-r.Context().Done():
		}
	}
	c.mu.Lock()
	c.asked = append(c.asked, call.Method)
	c.mu.Unlock()
	if message, refused := c.refuses.Load(call.Method); refused {
		fmt.Fprintf(w, `{"jsonrpc": "2.0", "id": 1, "error": {"code": -32005, "message": %q}}`, message)
		return
	}
	if call.Method == "debug_traceBlockByHash" && c.throttles.Load() {
		w.Header().Set("Retry-After", "0")
		w.WriteHeader(http.StatusTooManyRequests)
		return
	}
	address, _ := url.Parse(c.URL)
	httputil.NewSingleHostReverseProxy(address).ServeHTTP(w, r)
}

// look has the watcher look once, and gives what it asked for.
func (c *counted) look() []string {
	c.news <- ""
	<-c.news
	c.mu.Lock()
	defer c.mu.Unlock()
	asked := slices.Sorted(slices.Values(c.asked))
	c.asked = nil
	return asked
}

func evmAddress(i int) string { return fmt.Sprintf("0x%040x", 0xabc0000+i) }

func watchEVM(t *testing.T, addresses, confirmations int) (*counted, *watcher) {
	node, list := startCounted(t), ""
	for i := range addresses {
		list += "ethereum," + evmAddress(i) + "\n"
	}
	return node, node.watch(t, list, confirmations)
}

func (c *counted) watch(t *testing.T, list string, confirmations int) *watcher {
	w := newWatcher(t, c, list, map[string]any{"poll_seconds": 0.01, "ethereum_confirmations": confirmations})
	w.start()
	t.Cleanup(func() { close(c.news) })
	<-c.news
	c.look()
	return w
}

func TestABlockTakesTheSameRequestsForAThousandAddressesAsForOne(t *testing.T) {
	for _, addresses := range []int{1, 1000} {
		node, w := watchEVM(t, addresses, 1)
		node.Call("evm_setAutomine", false)
		var want []string
		for i := range 40 {
			node.Submit(web3test.Object{"to": evmAddress(i * 25 % addresses), "value": fmt.Sprintf("%#x", i+1), "nonce": fmt.Sprintf("%#x", i)})
			want = append(want, fmt.Sprint("in native ", i+1))
		}
		node.Call("evm_setBlockGasLimit", "0x10000000")
		node.Mine(1)
		if asked := node.look(); !slices.Equal(asked, []string{"debug_traceBlockByHash", "eth_blockNumber", "eth_getBlockByNumber", "eth_getBlockReceipts", "eth_getLogs"}) {
			t.Errorf("for %d addresses it asked for %v", addresses, asked)
		}
		w.has(want...)
	}
}

func TestNoRequestPointsAtALonePayment(t *testing.T) {
	node, w := watchEVM(t, 1, 1)
	node.Pay(evmAddress(0), 1)
	if asked := node.look(); slices.Contains(asked, "eth_getTransactionReceipt") {
		t.Errorf("it asked for %v", asked)
	}
	node.refuses.Store("eth_getBlockReceipts", "the method is not available")
	node.Pay(evmAddress(0), 2)
	node.look()
	w.has("in native 1", "in native 2")
}

func TestAfterADeepReorganisationTheNewBranchIsRead(t *testing.T) {
	node, w := watchEVM(t, 2, 2)
	w.edit("ethereum," + evmAddress(0) + "\nethereum," + web3test.Rich + "\nethereum,not yet typed")
	node.Pay(evmAddress(0), 1)
	fork := node.Call("evm_snapshot")
	node.Pay(evmAddress(1), 2)
	node.look()
	w.has("in native 1")
	node.Mine(3)
	node.look()
	w.has("in native 2") // With a fault in the file, the last good list is watched.

	node.Call("evm_revert", fork)
	node.Pay(evmAddress(1), 3)
	node.Mine(6)
	node.look()
	w.has("in native 3")
}

func TestABlockWithMoreLogsThanTheNodeGivesDoesNotStopTheWatching(t *testing.T) {
	node, w := watchEVM(t, 1, 1)
	node.refuses.Store("eth_getLogs", "query returned more than 10000 results")
	node.Use(node.Deploy("Coin"), "transfer(address,uint256)", evmAddress(0), "7")
	node.look()
	w.has("in erc20 7")
}

func TestATokenThatClaimsThrottlingDoesNotStopTheWatching(t *testing.T) {
	node, w := watchEVM(t, 1, 1)
	node.refuses.Store("eth_call", "execution reverted: rate limit")
	node.Use(node.Deploy("Coin"), "transfer(address,uint256)", evmAddress(0), "7")
	node.look()
	w.has("in erc20 7")
}

func TestCoinThatAContractPassesOnIsSeenUnlessThatIsUndone(t *testing.T) {
	const stop, revert = "00", "5f5ffd"
	node, w := watchEVM(t, 2, 1)
	relay, undoing, outer := evmAddress(7), evmAddress(8), evmAddress(9)
	node.Relay(relay, evmAddress(0), stop)
	node.Relay(undoing, evmAddress(0), revert)
	node.Relay(outer, undoing, stop)
	node.Relay(evmAddress(1), relay, stop)
	node.Pay(relay, 1)
	node.Pay(undoing, 2)
	node.Pay(outer, 3)
	node.Pay(evmAddress(1), 4)
	node.look()
	w.has("in native 1", "in native 4", "out native 4", "in native 4")
}

func TestANodeThatRefusesTracesIsStillWatchedAndSoonLeftAlone(t *testing.T) {
	node, w := watchEVM(t, 1, 1)
	node.refuses.Store("debug_traceBlockByHash", "the method is not available")
	for range traceTries {
		node.Pay(evmAddress(0), 1)
	}
	node.look()
	w.has(slices.Repeat([]string{"in native 1"}, traceTries)...)
	if node.Pay(evmAddress(0), 2); slices.Contains(node.look(), "debug_traceBlockByHash") {
		t.Error("it still asks for traces")
	}
	w.has("in native 2")
}

func TestATraceThatFailsForAWhileLosesNoTransfer(t *testing.T) {
	node, w := watchEVM(t, 1, 1)
	node.Relay(evmAddress(7), evmAddress(0), "00")
	node.Pay(evmAddress(7), 1)
	node.throttles.Store(true)
	node.look()
	node.throttles.Store(false)
	node.refuses.Store("debug_traceBlockByHash", "request timed out")
	node.look()
	node.refuses.Clear()
	node.look()
	w.has("in native 1")
}

func TestANodeThatAlwaysThrottlesTracesHoldsUpTheWatchingOnlyOnce(t *testing.T) {
	node, w := watchEVM(t, 1, 1)
	node.throttles.Store(true)
	node.Pay(evmAddress(0), 1)
	for range traceTries {
		w.has()
		node.look()
	}
	w.has("in native 1")
	node.Pay(evmAddress(0), 2)
	node.look()
	w.has("in native 2")
}

func TestALookAlikeTokenIsNotMarkedAsListed(t *testing.T) {
	node := startCounted(t)
	coin, twin := node.Deploy("Coin"), node.Deploy("Coin")
	w := node.watch(t, "ethereum,"+evmAddress(0)+","+coin, 1)
	node.Use(coin, "transfer(address,uint256)", evmAddress(0), "1")
	node.Use(twin, "transfer(address,uint256)", evmAddress(0), "2")
	node.Pay(evmAddress(0), 3)
	node.look()
	if w.has("in erc20 1", "in erc20 2", "in native 3"); !slices.Equal(w.listed, []string{"in erc20 1", "in native 3"}) {
		t.Errorf("it has marked %q", w.listed)
	}
}

var stranger = web3test.Key("stranger")

func tokens(name, owner string) web3test.TokenAccount {
	return web3test.TokenAccount{Address: web3test.Key(name), Owner: owner, Mint: web3test.Key("mint"), Amount: "1"}
}

func TestAThousandSolanaAddressesStayWithinThePublicLimits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		node, list := new(web3test.Solana), ""
		for i := range 1000 {
			owner := web3test.Key(fmt.Sprint(i))
			list, node.Tokens = list+"solana,"+owner+"\n", append(node.Tokens, tokens(fmt.Sprint("account ", i), owner))
		}
		node.Add(web3test.Payment(stranger, node.Tokens[0].Owner, 666)) // It came before the watching.
		w, dropped := newWatcher(t, node, list, nil), make(chan struct{})
		w.Socket = func(_ string, receive <-chan []byte, send chan<- []byte) { node.Socket(dropped, receive, send) }
		stop := w.start()
		time.Sleep(time.Second)
		payAll := func(amount int) (want []string) {
			for i := 0; i < 1000; i += 100 {
				node.Add(web3test.Payment(stranger, node.Tokens[i].Owner, uint64(amount)))
				node.Add(web3test.TokenPayment(tokens("theirs", stranger), node.Tokens[i+1], fmt.Sprint(amount)))
				want = append(want, fmt.Sprint("in native ", amount), fmt.Sprint("in spl ", amount))
			}
			return want
		}
		want := payAll(1)
		time.Sleep(30 * time.Minute)
		w.has(want...)

		want = payAll(2) // By now it has subscribed to every account.
		time.Sleep(15 * time.Second)
		w.has(want...)

		close(dropped)
		synctest.Wait()
		want = payAll(3)
		time.Sleep(30 * time.Minute)
		w.has(want...)
		if stop(); node.Throttled > 0 {
			t.Errorf("%d requests were past the limits", node.Throttled)
		}
	})
}

func TestSolanasTransfersSurviveARestartAnOutageAndAClosedAccount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bob, node := web3test.Key("bob"), new(web3test.Solana)
		w := newWatcher(t, node, "solana,"+ada+"\nsol,"+bob, nil)
		stop := w.start()
		time.Sleep(time.Minute)
		stop()

		want := []string{"between native 5000", "in spl 7", "out spl 7"}
		for i := range 1200 { // That takes three pages.
			failed := web3test.Payment(stranger, ada, uint64(i+1))
			if failed.Failed = i%100 != 0; !failed.Failed {
				want = append(want, fmt.Sprint("in native ", i+1))
			}
			node.Add(failed)
		}
		node.Add(web3test.Payment(ada, bob, 5000))
		node.Add(web3test.TokenPayment(tokens("theirs", stranger), tokens("closed", ada), "7"))
		node.Add(web3test.TokenPayment(tokens("closed", ada), tokens("theirs", stranger), "7"))
		failures := 0
		node.Fail = func(method string) web3test.Object {
			if failures++; method != "getSlot" && failures < 60 && failures%7 == 0 {
				return web3test.Object{"code": -32016, "message": "Minimum context slot has not been reached"}
			}
			return nil
		}
		stop = w.start()
		time.Sleep(10 * time.Minute)
		w.has(want...)

		w.edit("solana," + bob)
		time.Sleep(time.Minute)
		node.Add(web3test.Payment(stranger, ada, 1))
		time.Sleep(time.Minute)
		w.edit("solana," + bob + "\nsolana," + ada)
		time.Sleep(time.Minute)
		node.Add(web3test.Payment(ada, stranger, 2))
		time.Sleep(time.Minute)
		w.has("out native 2")
		stop()
	})
}

func TestAnAccountThatIsClosedDuringAVisitIsNotMissed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		node := new(web3test.Solana)
		var closing sync.Once
		w := newWatcher(t, http.HandlerFunc(func(to http.ResponseWriter, r *http.Request) {
			body, _ := io.ReadAll(r.Body)
			if r.Body = io.NopCloser(strings.NewReader(string(body))); strings.Contains(string(body), "getTokenAccountsByOwner") {
				closing.Do(func() { node.Add(web3test.TokenPayment(tokens("closed", ada), tokens("theirs", stranger), "7")) })
			}
			node.ServeHTTP(to, r)
		}), "solana,"+ada, nil)
		stop := w.start()
		time.Sleep(time.Minute)
		node.Add(web3test.TokenPayment(tokens("theirs", stranger), tokens("closed", ada), "7"))
		time.Sleep(time.Minute)
		w.has("in spl 7", "out spl 7")
		stop()
	})
}
