// Package api is the HTTP door. It only translates: every rule, the caller's
// scope included, is checked by the package that owns the operation.
package api

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"sync"
	"sync/atomic"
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
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/task"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/hub/internal/tool/remote"
	"github.com/hubbub/hubbub/hub/internal/workflow"
)

// Parts are the owners of the operations. With no Peers, only what sets a home up is served.
type Parts struct {
	Config        *config.Live
	Store         *store.Store
	Secrets       *auth.Secrets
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
	Tasks         *task.Tasks
	Setup         *setup.Editor
}

// grace is how long a hub that stops lets a change under way finish.
const grace = 5 * time.Second

// Server is the API on its ports.
type Server struct {
	http     *http.Server
	address  netip.AddrPort
	handling sync.WaitGroup
	changing atomic.Int32 // requests that are worth waiting for

	stopping    context.Context
	stop, abort context.CancelFunc
}

// Doors are the others that share the API's port. Pages must ask for a token itself.
type Doors struct{ Pages, MCP, A2A http.Handler }

// Serve answers requests until Close. The first listener is the plain one.
func Serve(listeners []net.Listener, parts Parts, doors Doors, log *slog.Logger) *Server {
	life, abort := context.WithCancel(context.Background())
	s := &Server{address: listeners[0].Addr().(*net.TCPAddr).AddrPort(), abort: abort}
	s.stopping, s.stop = context.WithCancel(life)
	counts, clients := newTraffic(), &crowd{open: map[client]int{}}
	handler := parts.throttled(parts.doors(doors, counts, log), log)
	s.http = &http.Server{
		Handler: http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			e, door := newExchange(w, r, parts.Tokens.Knows(TokenOf(r))), doorOf(r)
			s.handle(handler, e, r, e.known && door == "api" && r.Method != http.MethodGet)
			if counts.count(door, e); log.Enabled(life, slog.LevelDebug) {
				sender, _ := senderOf(r)
				log.Debug("request", "door", door, "operation", e.operation, "status", e.status, "from", sender.String(), "took", time.Since(e.began))
			}
		}),
		BaseContext: func(net.Listener) context.Context { return life },
		ConnContext: func(ctx context.Context, conn net.Conn) context.Context {
			return context.WithValue(ctx, connKey{}, bare(conn))
		},
		ReadHeaderTimeout: 10 * time.Second,
		IdleTimeout:       2 * time.Minute,
		MaxHeaderBytes:    64 << 10,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
		ConnState: func(conn net.Conn, state http.ConnState) {
			switch state {
			case http.StateNew:
				if s.handling.Add(1); clients.count(conn, 1) {
					_ = bare(conn).Close()
				}
			case http.StateClosed, http.StateHijacked:
				clients.count(conn, -1)
				s.handling.Done()
			}
		},
	}
	plain := sealable{listeners[0], &tls.Config{GetConfigForClient: parts.Tokens.Seal}}
	for _, listener := range append([]net.Listener{plain}, listeners[1:]...) {
		s.handling.Go(func() { _ = s.http.Serve(listener) })
	}
	return s
}

// bare gives the connection under any TLS.
func bare(conn net.Conn) net.Conn {
	if secure, ok := conn.(*tls.Conn); ok {
		return secure.NetConn()
	}
	return conn
}

func (p Parts) doors(doors Doors, counts traffic, log *slog.Logger) http.Handler {
	private := http.NewServeMux()
	p.routes(newRouter(private, log))
	private.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		Refuse(w, refusal.NotFound.Errorf("there is no %s %.200s; /api/openapi.json lists what there is", r.Method, r.URL.Path))
	})
	mux := http.NewServeMux()
	mux.Handle("/", p.guard(doors.Pages))
	mux.Handle("/mcp", p.guard(p.identify(doors.MCP)))
	mux.Handle("/a2a/", p.guard(p.identify(doors.A2A)))
	mux.Handle("/api/", p.guard(p.identify(private)))
	mux.Handle("POST /api"+signIn, p.guard(private))
	mux.HandleFunc("GET /health", func(w http.ResponseWriter, _ *http.Request) {
		writeJSON(w, http.StatusOK, map[string]string{"status": "ok"})
	})
	if p.Peers != nil {
		mux.Handle("GET /metrics", p.guard(p.identify(p.metrics(counts))))
	}
	return mux
}

// handle ends a request when the hub stops, unless it changes something: its client could not tell whether to ask again.
func (s *Server) handle(handler http.Handler, e *exchange, r *http.Request, changes bool) {
	s.handling.Add(1) // The count of connections loses one that becomes a WebSocket.
	defer s.handling.Done()
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	release := func() bool { s.changing.Add(-1); return true }
	defer func() { release() }()
	s.changing.Add(1)
	e.stopWaiting = func() {
		release()
		release = context.AfterFunc(s.stopping, cancel)
	}
	if !changes {
		e.stopWaiting()
	}
	handler.ServeHTTP(e, r.WithContext(context.WithValue(ctx, exchangeKey{}, e)))
}

// URL is where a program on this machine finds the API.
func (s *Server) URL() string {
	addr := s.address.Addr().Unmap()
	if addr.IsUnspecified() {
		addr = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	return "http://" + netip.AddrPortFrom(addr, s.address.Port()).String()
}

// Close takes no more requests, ends the streams, lets changes under way finish, and waits for every handler.
func (s *Server) Close() {
	s.stop()
	for end := time.Now().Add(grace); ; {
		moment, cancel := context.WithTimeout(context.Background(), 250*time.Millisecond)
		busy := s.changing.Load() > 0 // One that ends within the moment has not yet sent its answer.
		err := s.http.Shutdown(moment)
		if cancel(); err == nil || !busy || time.Now().After(end) {
			break
		}
	}
	s.abort()
	_ = s.http.Close()
	s.handling.Wait()
}
