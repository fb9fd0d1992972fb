package conformance

import (
	"compress/gzip"
	"context"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/coder/websocket"
)

// site is the web server that the probe is granted.
type site struct {
	mu      sync.Mutex
	heard   string
	waiting int
	release chan struct{}
}

func (s *site) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("/", s.echo)
	mux.HandleFunc("/redirect", func(w http.ResponseWriter, r *http.Request) {
		http.Redirect(w, r, strings.ReplaceAll(r.FormValue("to"), "KEY", r.FormValue("key")), http.StatusTemporaryRedirect)
	})
	mux.HandleFunc("/zipped", func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Encoding", r.FormValue("as"))
		zipper := gzip.NewWriter(w)
		_, _ = io.WriteString(zipper, r.Header.Get("Authorization"))
		_ = zipper.Close()
	})
	mux.HandleFunc("/endless", func(w http.ResponseWriter, _ *http.Request) {
		for err := error(nil); err == nil; {
			_, err = io.WriteString(w, strings.Repeat("x", 1<<16))
		}
	})
	mux.HandleFunc("/meet", func(_ http.ResponseWriter, r *http.Request) { s.meet(r.Context(), number(r.FormValue("of"))) })
	mux.HandleFunc("/socket", func(w http.ResponseWriter, r *http.Request) {
		if conn, err := websocket.Accept(w, r, nil); err == nil {
			kind, message, _ := conn.Read(r.Context())
			if kind == websocket.MessageBinary {
				message = hex.AppendEncode(nil, message)
			}
			_ = conn.Write(r.Context(), kind, message)
			_ = conn.Write(r.Context(), websocket.MessageText, []byte(r.Header.Get("Authorization")))
			_ = conn.Close(websocket.StatusNormalClosure, "")
		}
	})
	return mux
}

// echo gives the request back in a header and, a byte at a time, in the body.
func (s *site) echo(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	heard := fmt.Sprintf("%s %s auth=%s range=%s body=%s", r.Method, r.RequestURI, r.Header.Get("Authorization"), r.Header.Get("Range"), body)
	s.mu.Lock()
	s.heard = heard + " referer=" + r.Referer()
	s.mu.Unlock()
	w.Header().Set("Echo", heard)
	for i := range len(heard) {
		_, _ = io.WriteString(w, heard[i:i+1])
		_ = http.NewResponseController(w).Flush()
	}
}

// meet waits until that many have come.
func (s *site) meet(ctx context.Context, of int) {
	s.mu.Lock()
	if s.waiting++; s.waiting == 1 {
		s.release = make(chan struct{})
	}
	release := s.release
	if s.waiting >= of {
		s.waiting = 0
		close(release)
	}
	s.mu.Unlock()
	select {
	case <-release:
	case <-ctx.Done():
	}
}

func (s *site) state() map[string]any {
	s.mu.Lock()
	defer s.mu.Unlock()
	return map[string]any{"heard": s.heard, "waiting": s.waiting}
}
