package hub_test

import (
	"encoding/pem"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/chat"
)

func TestModelsAndTheWebhookFollowTheHubsAuthorityAndProxy(t *testing.T) {
	for name, serve := range map[string]func(*node, http.Handler) (url, settings string){
		"ca_file": func(n *node, handler http.Handler) (string, string) {
			server := httptest.NewTLSServer(handler)
			n.t.Cleanup(server.Close)
			n.write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
			return server.URL, "ca_file: ca.pem"
		},
		"proxy": func(n *node, handler http.Handler) (string, string) {
			proxy := httptest.NewServer(handler)
			n.t.Cleanup(proxy.Close)
			return "http://behind.invalid", "proxy: " + proxy.URL
		},
	} {
		t.Run(name, func(t *testing.T) {
			bob, _ := writer(t, "tools: [file_write]", uses("file_write", writing))
			post[any](bob, "/models/default/test", nil) // So the settings change under a transport that is in use.
			notified, routes := make(chan struct{}), http.NewServeMux()
			routes.Handle("/", bob.model.Config.Handler)
			routes.HandleFunc("/hook", func(http.ResponseWriter, *http.Request) { close(notified) })
			url, settings := serve(bob, routes)
			bob.write("hubbub.yaml", strings.NewReplacer(bob.model.URL, url, `webhook: ""`, "webhook: '"+url+"/hook'").Replace(bob.read("hubbub.yaml"))+settings)
			if events := bob.talk("", "Go", chat.EventApproval); events.last().Type != chat.EventApproval {
				t.Fatal(events)
			}
			<-notified
		})
	}
}
