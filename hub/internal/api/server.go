// Package api is the HTTP door. It only translates: every rule, the caller's
// scope included, is checked by the package that owns the operation.
package api

import (
	"context"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"time"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/lounge"
	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/peer"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/setup"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/hub/internal/tool/remote"
	"github.com/hubbub/hubbub/hub/internal/workflow"
)

// Parts are the owners of the operations. With no Peers, only plugins, tools and secrets are served.
type Parts struct {
	Config        *config.Live
	Tokens        *auth.Tokens
	Peers         *peer.Network
	Conversations *conversation.Conversations
	Chats         *chat.Chats
	Memories      *memory.Memories
	Lounge        *lounge.Lounge
	Inbox         *approval.Inbox
	Agents        *agent.Runner
	Tools         *tool.Gate
	Plugins       *plugin.Host
	Servers       *remote.Servers
	Documents     *document.Documents
	Workflows     *workflow.Workflows
	Setup         *setup.Editor
}

// Server is the API on one port.
type Server struct {
	http     *http.Server
	address  netip.AddrPort
	cancel   context.CancelFunc
	handling sync.WaitGroup
}

// Doors are the others that share the API's port. Pages must ask for a token itself.
type Doors struct{ Pages, MCP http.Handler }

// Serve answers requests until Close.
func Serve(listener net.Listener, parts Parts, doors Doors, log *slog.Logger) *Server {
	ctx, cancel := context.WithCancel(context.Background())
	s := &Server{address: listener.Addr().(*net.TCPAddr).AddrPort(), cancel: cancel}
	private := http.NewServeMux()
	parts.routes(newRouter(private, log), s.URL())
	private.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		refuse(w, refusal.NotFound.Errorf("there is no %s %.200s; /api/openapi.json lists what there is", r.Method, r.URL.Path))
	})
	mux := http.NewServeMux()
	mux.Handle("/", parts.guard(doors.Pages))
	mux.Handle("/mcp", parts.guard(parts.identify(doors.MCP)))
	mux.Handle("/api/", parts.guard(parts.identify(private)))
	mux.Handle("POST /api"+signIn, parts.guard(private))
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, map[string]string{"status": "ok"})
	})
	s.http = &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			s.handling.Add(1) // The count of connections loses one that becomes a WebSocket.
			defer s.handling.Done()
			mux.ServeHTTP(w, r)
		}),
		BaseContext: func(net.Listener) context.Context { return ctx },
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, connKey{}, conn)
		},
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		ConnState: func(_ net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				s.handling.Add(1)
			case http.StateClosed, http.StateHijacked:
				s.handling.Done()
			}
		},
	}
	s.handling.Go(func() { _ = s.http.Serve(listener) })
	return s
}

// URL is where a program on this machine finds the API.
func (s *Server) URL() string {
	addr := s.address.Addr().Unmap()
	if addr.IsUnspecified() {
		addr = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	return "http://" + netip.AddrPortFrom(addr, s.address.Port()).String()
}

// Close ends the streams, gives other requests a moment to finish, and waits for every handler.
func (s *Server) Close() {
	s.cancel()
	ctx, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond)
	defer cancel()
	_, _ = s.http.Shutdown(ctx), s.http.Close()
	s.handling.Wait()
}
