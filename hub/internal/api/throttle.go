package api

import (
	"log/slog"
	"net"
	"net/http"
	"net/netip"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

const (
	// A client has this many attempts with a wrong token or sign-in code, and then one each attemptEvery.
	attempts     = 20
	attemptEvery = 3 * time.Second
	maxClients   = 10_000
	// maxConnections are those of one client beyond this machine. Each costs a descriptor, which the store needs too.
	maxConnections = 1024
)

// A client is a host, which with IPv6 has 2⁶⁴ addresses.
type client = netip.Prefix

func clientAt(address netip.Addr) client {
	address = address.Unmap()
	host, _ := address.Prefix(min(address.BitLen(), 64))
	return host
}

// senderOf believes only a proxy on this machine about who sent a request, and of X-Forwarded-For only what that has added, which is last.
func senderOf(r *http.Request) (sender netip.Addr, local bool) {
	from, _ := netip.ParseAddrPort(r.RemoteAddr)
	forwarded := strings.Join(r.Header.Values("X-Forwarded-For"), ",")
	if sender = from.Addr(); !sender.IsLoopback() || forwarded == "" {
		return sender, sender.IsLoopback()
	}
	sender, _ = netip.ParseAddr(strings.TrimSpace(forwarded[strings.LastIndex(forwarded, ",")+1:]))
	return sender, false
}

// throttle has a rate for each client.
type throttle struct {
	mu      sync.Mutex
	clients map[client]*rate.Limiter
}

func (t *throttle) allows(sender netip.Addr, pace rate.Limit, burst int) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	limiter := t.clients[clientAt(sender)]
	if limiter == nil || limiter.Limit() != pace {
		if t.clients == nil || len(t.clients) >= maxClients { // Whoever has that many addresses is not held back by any one's rate.
			t.clients = map[client]*rate.Limiter{}
		}
		limiter = rate.NewLimiter(pace, burst)
		t.clients[clientAt(sender)] = limiter
	}
	return limiter.Allow()
}

// throttled bounds how fast a client may ask. A program that repeats a revoked token locks out no good one.
func (p Parts) throttled(next http.Handler, log *slog.Logger) http.Handler {
	var requests, tries throttle
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		sender, local := senderOf(r)
		if most := p.Config.Now().Limits.Requests; !local && !requests.allows(sender, rate.Limit(most), 2*most) {
			w.Header().Set("Retry-After", "1")
			Refuse(w, refusal.TooMany.Errorf("this hub takes %d requests a second from one address (limits.requests)", most))
			return
		}
		attempt := TokenOf(r) != "" && !exchangeOf(r.Context()).known && !p.Tokens.Awaits(TokenOf(r))
		if attempt && !tries.allows(sender, rate.Every(attemptEvery), attempts) {
			w.Header().Set("Retry-After", "3")
			Refuse(w, refusal.TooMany.Errorf("there have been too many attempts to sign in from this address; check the token, and wait a few seconds"))
			return
		}
		if next.ServeHTTP(w, r); attempt && exchangeOf(r.Context()).status == http.StatusUnauthorized {
			log.Warn("refused a wrong token or sign-in code", "from", sender.String())
		}
	})
}

// crowd counts each client's connections.
type crowd struct {
	mu   sync.Mutex
	open map[client]int
}

// count adds to those of a connection's client, and reports whether that has too many.
func (c *crowd) count(conn net.Conn, change int) (tooMany bool) {
	address := conn.RemoteAddr().(*net.TCPAddr).AddrPort().Addr()
	if address.IsLoopback() {
		return false
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	host := clientAt(address)
	if c.open[host] += change; c.open[host] == 0 {
		delete(c.open, host)
	}
	return c.open[host] > maxConnections
}
