package peer

import (
	"context"
	"errors"
	"net"
	"sync"

	"github.com/quic-go/quic-go"
)

// Anyone can begin a handshake, and a connection can make the hub hold 64 MiB before it has said who it is.
const (
	// Past trusting handshakes at once, a dialer must first show that it hears at its address.
	trusting              = 16
	maxHandshakes         = 256
	maxHandshakesFromHost = 96
	// maxUnintroduced is for the connections under one key that have not yet swapped Hellos and Profiles.
	maxUnintroduced = 2
)

var errBusy = errors.New("too many connections are being made")

// tally counts something that is under way, in all and by a name.
type tally struct {
	mu    sync.Mutex
	total int
	named map[string]int
}

// take counts one more, unless that would be too many. Its done can be called more than once.
func (t *tally) take(name string, most, mostInAll int) (done func(), taken bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.named[name] >= most || t.total >= mostInAll {
		return nil, false
	} else if t.named == nil {
		t.named = map[string]int{}
	}
	t.named[name]++
	t.total++
	return sync.OnceFunc(func() {
		t.mu.Lock()
		defer t.mu.Unlock()
		if t.total, t.named[name] = t.total-1, t.named[name]-1; t.named[name] == 0 {
			delete(t.named, name)
		}
	}), true
}

// mustVerify is the transport's VerifySourceAddress.
func (n *Network) mustVerify(net.Addr) bool {
	n.handshakes.mu.Lock()
	defer n.handshakes.mu.Unlock()
	return n.handshakes.total >= trusting
}

type shakenKey struct{}

// beginHandshake is the transport's ConnContext. The handshake counts until endHandshake, or until it fails.
func (n *Network) beginHandshake(ctx context.Context, client *quic.ClientInfo) (context.Context, error) {
	address := addrOf(client.RemoteAddr).Addr()
	host, _ := address.Prefix(min(address.BitLen(), 64)) // With IPv6 one host has that many addresses.
	done, taken := n.handshakes.take(host.String(), maxHandshakesFromHost, maxHandshakes)
	if !taken {
		return nil, errBusy
	}
	context.AfterFunc(ctx, done)
	return context.WithValue(ctx, shakenKey{}, done), nil
}

func endHandshake(conn *quic.Conn) { conn.Context().Value(shakenKey{}).(func())() }

// onlyStream accepts the one stream of a connection that is for pairing, and closes that at any other.
func (n *Network) onlyStream(conn *quic.Conn) opener {
	return func(ctx context.Context) (*quic.Stream, error) {
		stream, err := conn.AcceptStream(ctx)
		n.loops.Go(func() {
			if _, err := conn.AcceptStream(conn.Context()); err == nil {
				hangUp(conn, violation("pairing takes one stream"))
			}
		})
		return stream, err
	}
}
