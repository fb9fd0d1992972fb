package hub_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/plugin"
)

func TestAnEndpointsKeyGoesOnlyWhereItWasSet(t *testing.T) {
	t.Parallel()
	asked := make(chan string, 10)
	listen := func() string {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			user, password, _ := r.BasicAuth()
			asked <- user + ":" + password + " " + r.URL.String()
			http.Error(w, `{"message": "`+password+` is wrong"}`, http.StatusForbidden)
		}))
		t.Cleanup(server.Close)
		return server.Listener.Addr().String()
	}
	n, first, second := newNode(t, "ada", "{}", nil), listen(), listen()
	set := func(value any) plugin.Plugin {
		return post[plugin.Plugin](n, "/plugins/web3/settings", fields{"dexscreener_url": value})
	}
	search := func() string { return n.calls("search_pairs", fields{"query": "a b"}) }

	shown := strings.Trim(string(set("HTTP://me:hunter2@" + first + "/a%2Fb/?key=x%26y#top").Values["dexscreener_url"]), `"`)
	equal(t, shown, "http://"+first+"/{dexscreener_url}")
	set(shown) // As the console's form does, when another setting is changed.
	contains(t, search(), "403: [redacted] is wrong")
	equal(t, <-asked, "me:hunter2 /a%2Fb/latest/dex/search?key=x%26y&q=a+b")

	post[any](n, "/secrets/web3.dexscreener_url", fields{"value": "http://" + second + "/another-hosts-key"})
	contains(t, search(), "is not a URL at http://"+first)
	for typed, want := range map[any]string{
		"example.com/v2/pasted-key": "takes a URL", "ftp://example.com/pasted-key": "takes a URL", 5: "takes a URL", "http://192.0.2.1/pasted-key": "in the clear",
		"http://" + second + "/{dexscreener_url}": "stands for",
	} {
		n.refuses("/plugins/web3/settings", fields{"dexscreener_url": typed}, want)
	}
	equal(t, fmt.Sprint(set("http://"+second+"/").Grant.Words()), "[send requests to "+second+"]")
	search()
	equal(t, <-asked, ": /latest/dex/search?q=a+b")
	contains(t, fmt.Sprint(set("").Grant.Words(), get[[]auth.Secret](n, "/secrets")), "[] []")
	contains(t, fmt.Sprint(get[[]auth.Act](n, "/audit")), "send requests to "+second, "!hunter2", "!pasted-key")
}
