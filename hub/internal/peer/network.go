// Package peer pairs this hub with others, keeps one QUIC connection to each,
// and mirrors streams over it. Only it touches quic-go, and it knows nothing of what streams hold.
package peer

import (
	"context"
	"crypto/ed25519"
	"crypto/sha256"
	"crypto/tls"
	"errors"
	"log/slog"
	"net"
	"net/netip"
	"os"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
	"golang.org/x/time/rate"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/peer/discovery"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

const (
	handshakeTimeout = 3 * time.Second
	streamWindow     = 32 << 10
	// Were the streams able to fill the connection's window, a few unread ones would freeze the rest.
	connectionWindow = (wire.MaxStreams + 2) * streamWindow
)

var quicConfig = &quic.Config{
	HandshakeIdleTimeout:           handshakeTimeout,
	MaxIdleTimeout:                 15 * time.Second,
	KeepAlivePeriod:                5 * time.Second,
	InitialStreamReceiveWindow:     streamWindow,
	MaxStreamReceiveWindow:         streamWindow,
	InitialConnectionReceiveWindow: connectionWindow,
	MaxConnectionReceiveWindow:     connectionWindow,
	MaxIncomingStreams:             wire.MaxStreams + 1,
	MaxIncomingUniStreams:          -1,
	InitialPacketSize:              1200, // Fits the 1,280-byte MTU of common VPNs.
}

// Network is this hub's place among the others.
type Network struct {
	store  *store.Store
	config *config.Live
	log    *slog.Logger

	key       ed25519.PrivateKey
	socket    *net.UDPConn
	transport *quic.Transport
	listener  *quic.Listener
	nearby    *discovery.Directory
	owners    map[string]Owner
	part      func(tx *store.Tx, peerID string)
	requests  *rate.Limiter
	started   time.Time
	linked    chan struct{} // closed once Start has given each peer its link

	ctx   context.Context
	stop  context.CancelFunc
	loops sync.WaitGroup

	handshakes, strangers tally // by host; by key, until they are introduced

	mirrors sync.Map // stream and peer → *channel

	mu    sync.Mutex
	links map[string]*link // by hub id
}

// Open binds the QUIC port. Nothing is sent or answered until Start.
func Open(s *store.Store, live *config.Live, inbox *approval.Inbox, log *slog.Logger) (*Network, error) {
	n := &Network{store: s, config: live, log: log, owners: map[string]Owner{}, part: func(*store.Tx, string) {}, links: map[string]*link{}}
	n.requests, n.linked = rate.NewLimiter(rate.Every(requestEvery), requestBurst), make(chan struct{})
	inbox.Own(n.decide, approval.Pairing)
	inbox.Own(inbox.Dismiss, approval.Fork)
	if err := n.loadIdentity(); err != nil {
		return nil, err
	}
	socket, err := bind(live.Now().Settings)
	if err != nil {
		return nil, err
	}
	// A key that outlives the process lets a restarted hub tell its peers at once that their connections are dead.
	resetKey := quic.StatelessResetKey(sha256.Sum256(append([]byte("stateless reset"), n.key.Seed()...)))
	n.socket = socket
	n.transport = &quic.Transport{Conn: socket, StatelessResetKey: &resetKey, VerifySourceAddress: n.mustVerify, ConnContext: n.beginHandshake}
	if n.listener, err = n.transport.Listen(&tls.Config{GetConfigForClient: n.answerHandshake}, quicConfig); err != nil {
		return nil, errors.Join(err, socket.Close())
	}
	n.ctx, n.stop = context.WithCancel(context.Background())
	n.nearby = discovery.New(n.ID(), n.Addr(), log, n.redial)
	return n, nil
}

// bind takes the port for peers.
func bind(settings *config.Settings) (*net.UDPConn, error) {
	socket, err := new(net.ListenConfig).ListenPacket(context.Background(), "udp", settings.QUIC)
	if err != nil {
		return nil, settings.ListenError("quic", settings.QUIC, err)
	}
	// Stock Linux has smaller UDP buffers than quic-go wants, and it would say so at every start.
	_ = os.Setenv("QUIC_GO_DISABLE_RECEIVE_BUFFER_WARNING", "true")
	return socket.(*net.UDPConn), nil
}

func (n *Network) loadIdentity() error {
	return n.store.Update(func(tx *store.Tx) (err error) {
		if !tx.Get("identity", &n.key) {
			_, n.key, err = ed25519.GenerateKey(nil)
			tx.Put("identity", n.key)
		}
		return err
	})
}

// Start begins to advertise, to accept and to dial. Owners are registered before it.
func (n *Network) Start() error {
	n.started = time.Now()
	ids, err := n.store.Names(peerPrefix)
	if err != nil {
		return err
	}
	for _, id := range ids {
		n.relink(id)
	}
	close(n.linked)
	n.loops.Go(func() { n.nearby.Run(n.ctx, n.config) })
	n.loops.Go(n.accept)
	return nil
}

// Close says goodbye to peers and to the network, and waits for every loop.
func (n *Network) Close() error {
	n.mu.Lock()
	n.stop()
	n.mu.Unlock()
	n.loops.Wait()
	return errors.Join(n.transport.Close(), n.socket.Close())
}

// ID is this hub's id.
func (n *Network) ID() string { return wire.HubID(n.Identity()) }

// Identity is this hub's public key.
func (n *Network) Identity() ed25519.PublicKey { return n.key.Public().(ed25519.PublicKey) }

// Sign signs one of the claims that the protocol defines.
func (n *Network) Sign(claim []byte) []byte { return ed25519.Sign(n.key, claim) }

// Addr is where this hub takes peers.
func (n *Network) Addr() netip.AddrPort { return addrOf(n.socket.LocalAddr()) }

// DiscoveryFault says why discovery is not working, if it should be and is not.
func (n *Network) DiscoveryFault() error { return n.nearby.Fault() }

func addrOf(addr net.Addr) netip.AddrPort {
	full := addr.(*net.UDPAddr).AddrPort()
	return netip.AddrPortFrom(full.Addr().Unmap(), full.Port())
}
