package client_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
)

func TestAFailedHandshakeNamesItsCure(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	for url, want := range map[string]string{
		server.URL: "SSL_CERT_FILE",
		strings.Replace(server.URL, "https:", "http:", 1): "wants https://",
	} {
		if _, err := client.Get[any](t.Context(), client.Client{URL: url}, "/status"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", url, err, want)
		}
	}
}
