// Package console is the door for browsers. It renders pages and keeps them
// live, and only reads: a page changes something by calling the API.
package console

import (
	"embed"
	"log/slog"
	"net/http"
	"path"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/store"
)

//go:generate go tool templ generate -include-version=false

//go:embed assets/*.js assets/*.css assets/*.svg
var assets embed.FS

// policy lets a page load only the hub's own files, and turn text into HTML in only one place.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types console"

type console struct {
	api.Parts
	store *store.Store
	log   *slog.Logger
}

// New gives the handler of all that is outside the API. Its caller has checked Host and Origin.
func New(parts api.Parts, log *slog.Logger) http.Handler {
	c := &console{parts, parts.Store, log}
	mux := http.NewServeMux()
	mux.HandleFunc("GET /assets/{file}", serveAsset)
	mux.HandleFunc("GET /live", c.live)
	mux.HandleFunc("GET /{$}", c.serve)
	for _, s := range sections() {
		mux.HandleFunc("GET /"+s.name, c.serve)
		mux.HandleFunc("GET /"+s.name+"/{item...}", c.serve)
	}
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Referrer-Policy", "no-referrer")
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		mux.ServeHTTP(w, r)
	})
}

// serveAsset needs no token: these files are the same in every hub, and signing in takes them.
func serveAsset(w http.ResponseWriter, r *http.Request) {
	w.Header()["Content-Type"] = contentTypes[path.Ext(r.URL.Path)] // On Windows, Go's come from the registry, which may be wrong.
	http.FileServerFS(assets).ServeHTTP(w, r)
}

var contentTypes = map[string][]string{".js": {"text/javascript; charset=utf-8"}, ".css": {"text/css; charset=utf-8"}, ".svg": {"image/svg+xml"}}

// serve gives a whole page. A browser has no way to send its session with this request, so
// it gets the refusal: an empty frame, whose script fills it over the WebSocket.
func (c *console) serve(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	who, ctx, leave, err := c.Tokens.Admit(r.Context(), api.TokenOf(r))
	if err != nil {
		w.Header().Set("WWW-Authenticate", "Bearer")
		w.WriteHeader(http.StatusUnauthorized)
		_ = shell(nil).Render(r.Context(), w)
		return
	}
	defer leave()
	shown, err := (&visit{console: c, ctx: ctx, who: who, url: r.URL}).open()
	if err != nil {
		w.WriteHeader(api.StatusOf(err))
	}
	_ = shell(&shown).Render(ctx, w) // It fails only if the client has gone.
}
