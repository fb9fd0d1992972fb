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

func TestARedirectNeverTurnsADeletionIntoASuccess(t *testing.T) {
	mux := http.NewServeMux()
	mux.Handle("/api/", http.RedirectHandler("/moved", http.StatusMovedPermanently))
	mux.HandleFunc("/moved", func(w http.ResponseWriter, r *http.Request) {
		t.Errorf("it followed, with a %s", r.Method)
		_, _ = w.Write([]byte("{}"))
	})
	server := httptest.NewServer(mux)
	defer server.Close()
	_, err := client.Call[any](t.Context(), client.Client{URL: server.URL}, http.MethodDelete, "/documents/shop/api", nil)
	if err == nil || !strings.Contains(err.Error(), `redirects to "/moved"`) {
		t.Errorf("got %v", err)
	}
}
