package outbound

import (
	"fmt"
	"net/http"
	"net/url"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/config"
)

func TestThisMachineIsNeverProxied(t *testing.T) {
	const proxy = "http://127.0.0.1:3128"
	t.Setenv("NO_PROXY", "lan.invalid")
	set, err := Transport("", &config.Settings{Proxy: proxy})
	t.Setenv("HTTP_PROXY", proxy)
	inherited, liveErr := new(Live).current()
	if err != nil || liveErr != nil {
		t.Fatal(err, liveErr)
	}
	for host, proxied := range map[string]bool{
		"127.0.0.2": false, "[::1]:80": false, "LocalHost:11434": false, "llm.localhost": false, "0.0.0.0:11434": false, "[::]": false,
		"lan.invalid": false, "far.invalid": true,
	} {
		for _, transport := range []*http.Transport{set, inherited} {
			if got, err := transport.Proxy(&http.Request{URL: &url.URL{Scheme: "http", Host: host}}); err != nil || proxied != (fmt.Sprint(got) == proxy) {
				t.Errorf("%s goes through %v, %v", host, got, err)
			}
		}
	}
}
