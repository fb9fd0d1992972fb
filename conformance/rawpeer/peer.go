// Package rawpeer plays the other hub, frame by frame, and keeps all that it is sent.
// It knows only the wire, and judges nothing that streams hold.
package rawpeer

import (
	"context"
	"crypto/ed25519"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"slices"
	"sync"

	"github.com/quic-go/quic-go"

	"github.com/hubbub/hubbub/protocol/wire"
)

var quicConfig = &quic.Config{MaxIncomingStreams: wire.MaxStreams + 1}

// Peer is one identity, with one hub to talk to. Most callers need only Join,
// Connect, the connection's Mirror and Publish, and Frames.
type Peer struct {
	Name string
	Key  ed25519.PrivateKey

	// Pairing sets these.
	Role    wire.Role
	PairKey wire.PSK
	Hub     ed25519.PublicKey

	hubAddr   *net.UDPAddr
	transport *quic.Transport
	listener  *quic.Listener
	loops     sync.WaitGroup

	mu      sync.Mutex
	conns   []*Conn
	frames  []Received
	entries map[string][]*wire.Entry // by stream
	grown   chan struct{}            // closed, and made anew, when entries grows
}

// Received is a frame from the hub. Stream is empty for a control stream.
type Received struct {
	Stream string
	*wire.Frame
}

// New makes a peer with a new identity, for the hub whose QUIC address is given.
func New(name, hubAddr string) (*Peer, error) {
	remote, err := net.ResolveUDPAddr("udp", hubAddr)
	if err != nil {
		return nil, err
	}
	_, key, err := ed25519.GenerateKey(nil)
	if err != nil {
		return nil, err
	}
	socket, err := SocketFor(remote)
	if err != nil {
		return nil, err
	}
	return &Peer{
		Name: name, Key: key, hubAddr: remote, transport: &quic.Transport{Conn: socket},
		entries: map[string][]*wire.Entry{}, grown: make(chan struct{}),
	}, nil
}

// SocketFor opens one from which a hub can be reached. It is on loopback if the hub is.
func SocketFor(hub *net.UDPAddr) (*net.UDPConn, error) {
	local := new(net.UDPAddr)
	if hub.IP.IsLoopback() {
		local.IP = hub.IP
	}
	return net.ListenUDP("udp", local)
}

// Close ends every connection, and waits for the peer's goroutines.
func (p *Peer) Close() error {
	p.mu.Lock()
	conns := slices.Clone(p.conns)
	p.mu.Unlock()
	for _, conn := range conns {
		_ = conn.Close()
	}
	p.loops.Wait()
	return errors.Join(p.transport.Close(), p.transport.Conn.Close())
}

// Identity is the peer's public key.
func (p *Peer) Identity() ed25519.PublicKey { return p.Key.Public().(ed25519.PublicKey) }

// Addr is where the hub can dial the peer, once it listens.
func (p *Peer) Addr() string { return p.transport.Conn.LocalAddr().String() }

// Frames gives every frame that has been read so far, previews included, in the order of reading.
func (p *Peer) Frames() []Received {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.frames)
}

// Dial shakes hands, and opens the control stream. It sends no frame.
func (p *Peer) Dial(ctx context.Context, config *tls.Config) (*Conn, error) {
	conn, err := p.transport.Dial(ctx, p.hubAddr, config, quicConfig)
	if err != nil {
		return nil, err
	}
	c := p.adopt(conn)
	c.Control, err = c.Open(ctx)
	return c, err
}

// Listen lets the hub dial, in place of any earlier Listen. Until then its dials go unanswered.
func (p *Peer) Listen(config *tls.Config) (err error) {
	if p.listener != nil {
		_ = p.listener.Close()
	}
	p.listener, err = p.transport.Listen(config, quicConfig)
	return err
}

// Answer waits for the hub to dial, and to open the control stream.
func (p *Peer) Answer(ctx context.Context) (*Conn, error) {
	conn, err := p.listener.Accept(ctx)
	if err != nil {
		return nil, fmt.Errorf("waiting for the hub to dial: %w", err)
	}
	c := p.adopt(conn)
	c.Control, err = c.stream(conn.AcceptStream(ctx))
	return c, err
}

func (p *Peer) adopt(conn *quic.Conn) *Conn {
	c := &Conn{Conn: conn, peer: p}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.conns = append(p.conns, c)
	return c
}
