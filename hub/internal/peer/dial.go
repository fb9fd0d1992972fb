package peer

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/protocol/wire"
)

var (
	errUnknownKey = errors.New("the key is unknown")
	errNoAnswer   = errors.New("no answer")
)

// unknownAt is errUnknownKey, with the addresses that said so.
type unknownAt []netip.AddrPort

func (unknownAt) Error() string { return errUnknownKey.Error() }
func (unknownAt) Unwrap() error { return errUnknownKey }

// stagger spares a hub with several addresses as many connections at once, of which it would take only two.
const stagger = 10 * time.Millisecond

// dial tries all the addresses side by side, and keeps the first that holds the key. It
// fails with an unknownAt if a hub answered and refused, and otherwise with errNoAnswer.
func (n *Network) dial(ctx context.Context, addrs []netip.AddrPort, key wire.PSK, role wire.Role) (*quic.Conn, error) {
	tlsConfig, err := key.TLS(role)
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	type attempt struct {
		addr netip.AddrPort
		conn *quic.Conn
		err  error
	}
	attempts := make(chan attempt)
	for i, addr := range addrs {
		go func() {
			if !background.Sleep(ctx, time.Duration(i)*stagger) {
				attempts <- attempt{err: ctx.Err()}
				return
			}
			conn, err := n.transport.Dial(ctx, net.UDPAddrFromAddrPort(addr), tlsConfig, quicConfig)
			attempts <- attempt{addr, conn, err}
		}()
	}
	var won *quic.Conn
	var refusers unknownAt
	for range addrs {
		a := <-attempts
		refused, _ := errors.AsType[*quic.TransportError](a.err)
		switch {
		case a.err == nil && won == nil:
			won = a.conn
			cancel()
		case a.err == nil:
			hangUp(a.conn, nil)
		case refused != nil && refused.ErrorCode.IsCryptoError():
			refusers = append(refusers, a.addr)
		}
	}
	switch {
	case won != nil:
		return won, nil
	case refusers != nil:
		return nil, refusers
	}
	return nil, errNoAnswer
}
