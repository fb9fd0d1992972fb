package web3

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/hubbub/hubbub/sdk/sdktest"
	"github.com/hubbub/hubbub/wasm-tools/web3/web3test"
)

type (
	object = web3test.Object
	answer = web3test.Answer
)

const (
	ada     = "0x5aAeb6053F3E94C9b9A09f33669435E7Ef1BeAed"
	bob     = "0xfB6916095ca1df60bB79Ce92cE3Ea74c37c5d359"
	usdc    = "0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48"
	most    = "115792089237316195423570985008687907853269984665640564039457584007913129639935"
	mostEth = "115792089237316195423570985008687907853269984665640564039457.584007913129639935"
)

// world is the plugin with its default settings, and what answers at their hosts.
type world struct {
	t        *testing.T
	evm      http.Handler
	solana   web3test.Solana
	services web3test.Services
	files    fstest.MapFS
}

func (w *world) withAnvil() web3test.Anvil {
	anvil := web3test.StartAnvil(w.t)
	address, _ := url.Parse(anvil.URL)
	w.evm = httputil.NewSingleHostReverseProxy(address)
	return anvil
}

func (w *world) ServeHTTP(to http.ResponseWriter, r *http.Request) {
	switch {
	case strings.HasSuffix(r.Host, "drpc.org"):
		w.evm.ServeHTTP(to, r)
	case strings.HasSuffix(r.Host, "solana.com"):
		w.solana.ServeHTTP(to, r)
	default:
		w.services.ServeHTTP(to, r)
	}
}

// gives checks that a tool's output or error has these texts, and none of those that start with "!".
func (w *world) gives(tool string, arguments object, wanted ...string) string {
	w.t.Helper()
	encoded, _ := json.Marshal(arguments)
	output, err := sdktest.Hub{Plugin: Plugin, Settings: web3test.Defaults(w.t), HTTP: w, Files: w.files}.Tool(w.t, tool, string(encoded))
	if err != nil {
		output = fmt.Sprint("error: ", err)
	}
	for _, want := range wanted {
		if lacking, not := strings.CutPrefix(want, "!"); strings.Contains(output, lacking) == not {
			w.t.Errorf("%s %s: want %s in\n%.2500s", tool, encoded, want, output)
		}
	}
	return output
}

func at(chain, address string, more ...any) object {
	arguments := object{"chain": chain, "address": address}
	for ; len(more) > 0; more = more[2:] {
		arguments[more[0].(string)] = more[1]
	}
	return arguments
}
