package peer

import (
	"bytes"
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net"
	"net/netip"
	"sync"
	"syscall"
	"time"

	"github.com/quic-go/quic-go"
	"golang.org/x/net/ipv4"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/peer/discovery"
)

// WantedBuffer is what quic-go asks of the system for its socket.
const WantedBuffer = 7 << 20

// Examination is what this machine does to the hub's packets.
type Examination struct {
	Addr   netip.AddrPort
	Buffer int
	// Interfaces are those that discovery may use, or else Unusable says why there are none.
	Interfaces []string
	Unusable   error
	// Deaf are those on which mDNS does not arrive, and Closed those on which a packet for the hub's port does not.
	Deaf, Closed []string
}

var examining sync.Mutex // One would take the other's packet.

// Examine tries the port of a running hub or, if n is nil, takes it for a moment. Nothing leaves the machine.
func (n *Network) Examine(ctx context.Context, settings *config.Settings) (e Examination, err error) {
	examining.Lock()
	defer examining.Unlock()
	if n == nil {
		socket, err := bind(settings)
		if err != nil {
			return e, err
		}
		defer socket.Close()
		n = &Network{socket: socket, transport: &quic.Transport{Conn: socket}}
		defer n.transport.Close()
	}
	started, cancel := context.WithCancel(ctx)
	cancel()
	_, _, _ = n.transport.ReadNonQUICPacket(started, nil) // From now on it keeps such packets, and its buffers are set.
	raw, err := n.socket.SyscallConn()
	if err == nil {
		err = raw.Control(func(fd uintptr) { e.Buffer = receiveBuffer(syscall.GetsockoptInt, fd) })
	}
	e.Addr = n.Addr()
	var networks []discovery.Network
	networks, e.Unusable = discovery.Usable(e.Addr.Addr(), settings.Interfaces)
	for _, network := range networks {
		if network.Flags&net.FlagLoopback != 0 {
			continue
		}
		e.Interfaces = append(e.Interfaces, network.Name)
		if settings.Discovery != config.Off && !hearsMDNS(ctx, &network.Interface) {
			e.Deaf = append(e.Deaf, network.Name)
		}
		if e.Addr.Addr().IsUnspecified() && !n.hearsPeers(ctx, &network.Interface) { // A socket that is bound to one address is given no multicast.
			e.Closed = append(e.Closed, network.Name)
		}
	}
	return e, cmp.Or(err, ctx.Err())
}

// receiveBuffer is generic since a descriptor has another type on Windows.
func receiveBuffer[FD ~int | ~uintptr](get func(FD, int, int) (int, error), fd uintptr) int {
	size, _ := get(FD(fd), syscall.SOL_SOCKET, syscall.SO_RCVBUF)
	return size
}

func (n *Network) hearsPeers(ctx context.Context, on *net.Interface) bool {
	member, everyone := ipv4.NewPacketConn(n.socket), &net.UDPAddr{IP: net.IPv4allsys, Port: int(n.Addr().Port())}
	if member.JoinGroup(on, everyone) != nil {
		return false
	}
	defer member.LeaveGroup(on, everyone) //nolint:errcheck // It fails if the interface has gone, and the membership with it.
	return arrives(ctx, on, everyone, n.transport.ReadNonQUICPacket)
}

func hearsMDNS(ctx context.Context, on *net.Interface) bool {
	socket, err := net.ListenMulticastUDP("udp4", on, discovery.Group)
	if err != nil {
		return false
	}
	defer socket.Close()
	return arrives(ctx, on, discovery.Group, func(ctx context.Context, packet []byte) (int, net.Addr, error) {
		deadline, _ := ctx.Deadline()
		_ = socket.SetReadDeadline(deadline)
		return socket.ReadFrom(packet)
	})
}

// arrives sends a multicast packet with a TTL of 0. Linux then only hands it back, through the firewall, as if it came from that network.
func arrives(ctx context.Context, on *net.Interface, group *net.UDPAddr, read func(context.Context, []byte) (int, net.Addr, error)) bool {
	ctx, cancel := context.WithTimeout(ctx, time.Second)
	defer cancel()
	socket, err := net.ListenUDP("udp4", nil)
	if err != nil {
		return false
	}
	defer socket.Close()
	sent, sender := make([]byte, 12), ipv4.NewPacketConn(socket) // To mDNS it is a query with no question, and to QUIC nothing.
	_, _ = rand.Read(sent[1:2])
	err = errors.Join(sender.SetMulticastInterface(on), sender.SetMulticastTTL(0), sender.SetMulticastLoopback(true))
	if err == nil {
		_, err = socket.WriteTo(sent, group)
	}
	for got := make([]byte, 2*len(sent)); err == nil; {
		var size int
		if size, _, err = read(ctx, got); err == nil && bytes.Equal(got[:size], sent) {
			return true
		}
	}
	return false
}
