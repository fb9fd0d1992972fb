package api

import (
	"context"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hubbub/hubbub/hub/internal/auth"
)

func TestOnlyAnOperationThatIsCalledHasItsSchemasDerived(t *testing.T) {
	r := newRouter(http.NewServeMux(), slog.New(slog.DiscardHandler))
	var derived []string
	for _, pattern := range []string{"GET /called", "GET /other"} {
		register(r, pattern, "", func(context.Context, auth.Caller, *struct{}) (*body[Switch], error) { return new(body[Switch]), nil },
			func(_ *huma.OpenAPI, o *huma.Operation) { derived = append(derived, o.Path) })
	}
	ctx := context.WithValue(t.Context(), exchangeKey{}, new(exchange))
	for range 2 {
		w := httptest.NewRecorder()
		if r.mux.ServeHTTP(w, httptest.NewRequestWithContext(ctx, http.MethodGet, "/api/called", nil)); w.Code != http.StatusOK {
			t.Fatal(w.Code, w.Body)
		}
	}
	if !slices.Equal(derived, []string{"/api/called"}) {
		t.Error(derived)
	}
}
