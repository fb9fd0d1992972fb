package peer

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

// Join asks to pair with the hub that made a code.
type Join struct {
	Code    string `json:"code"`
	Address string `json:"address,omitempty" doc:"The inviter's HOST:PORT. Without it, every nearby hub is tried"`
	Name    string `json:"name,omitempty" doc:"What this hub will call the inviter. By default, its own name"`
}

// Join pairs with an inviter, and waits a moment for the first connection.
func (n *Network) Join(ctx context.Context, who auth.Caller, request Join) (Peer, error) {
	if err := who.May(auth.Admin); err != nil {
		return Peer{}, err
	}
	code, err := wire.ParseCode(request.Code)
	if err != nil {
		return Peer{}, refusal.Invalid.Errorf("%v", err)
	}
	err = n.store.View(func(s *store.Snapshot) error {
		if _, own := findInvite(s, wire.PSK(code[:]).ServerName()); own {
			return refusal.Invalid.Errorf("this hub made that code; type it on the other hub")
		}
		return checkChosenName(s, request.Name, "")
	})
	if err != nil {
		return Peer{}, err
	}
	conn, err := n.reach(ctx, code[:], request.Address)
	if err != nil {
		return Peer{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, 2*handshakeTimeout)
	defer cancel()
	inviter, err := n.enter(ctx, conn)
	if hangUp(conn, err); err != nil {
		return Peer{}, explainRefusal(err)
	}
	inviter.Name = request.Name
	if err := n.store.Update(func(tx *store.Tx) error { return pair(tx, inviter, who) }); err != nil {
		return Peer{}, err
	}
	n.relink(inviter.id())
	_, _, _ = n.await(ctx, inviter.id()) // The pair stands either way, and the answer says whether it is online.
	return n.Get(inviter.id())
}

// enter is the joiner's end of a connection made with a code.
func (n *Network) enter(ctx context.Context, conn *quic.Conn) (*record, error) {
	control, inviter, err := n.prove(ctx, conn, conn.OpenStreamSync, wire.Joiner)
	if err != nil {
		return nil, err
	}
	return inviter, control.awaitEnd()
}

func explainRefusal(err error) error {
	if closed, ok := errors.AsType[*quic.ApplicationError](err); ok && closed.ErrorCode == wire.CloseRefused {
		return refusal.Forbidden.Errorf("the pairing was refused: %s", closed.ErrorMessage)
	}
	if own, ok := errors.AsType[closing](err); ok {
		return refusal.Forbidden.Errorf("the pairing was refused: %s", own.text)
	}
	return refusal.Unreachable.Errorf("the pairing was cut off (%v); try again", err)
}

// reach connects to the hub that knows a code, and tells a wrong code from a host that is not there.
func (n *Network) reach(ctx context.Context, code wire.PSK, address string) (*quic.Conn, error) {
	const byAddress = "use the whole `hubbub peer join CODE --addr HOST:PORT` line that `peer invite` printed"
	var hubs []Nearby
	if address == "" {
		hubs = n.neighbours(ctx)
	} else if addrs, err := resolve(address); err == nil {
		hubs = []Nearby{{Name: address, Addrs: addrs}}
	} else {
		return nil, err
	}
	var addrs []netip.AddrPort
	for _, hub := range hubs {
		addrs = append(addrs, hub.Addrs...)
	}
	if addrs == nil {
		return nil, refusal.Unreachable.Errorf("no hub is nearby: many networks block multicast, and a hub may be hidden; %s", byAddress)
	}
	conn, err := n.dial(ctx, addrs, code, wire.Joiner)
	refusers, _ := errors.AsType[unknownAt](err)
	if refusers == nil && !errors.Is(err, errNoAnswer) {
		return conn, err
	}
	var refused, silent []string
	for _, hub := range hubs {
		if slices.ContainsFunc(hub.Addrs, func(addr netip.AddrPort) bool { return slices.Contains(refusers, addr) }) {
			refused = append(refused, hub.Name)
		} else {
			silent, addrs = append(silent, hub.Name), hub.Addrs
		}
	}
	wrong := fmt.Sprintf("the code is unknown to %s: it is mistyped, used or expired", strings.Join(refused, " and "))
	switch {
	case refused == nil:
		return nil, noAnswer(strings.Join(silent, " or "), addrs)
	case silent != nil:
		return nil, fmt.Errorf("%w. If that is not the inviter, %s", noAnswer(strings.Join(silent, " or "), addrs), wrong)
	case address == "":
		wrong += ". If the inviter is another hub, " + byAddress
	}
	return nil, refusal.Forbidden.Errorf("%s", wrong)
}

func noAnswer(from string, addrs []netip.AddrPort) error {
	return refusal.Unreachable.Errorf("no answer from %s: check that its hub is running, that no firewall blocks UDP port %d, "+
		"and that the Wi-Fi lets its clients reach each other; or let the other hub join this one", from, addrs[0].Port())
}

func resolve(address string) ([]netip.AddrPort, error) {
	if _, _, err := net.SplitHostPort(address); err != nil {
		address = net.JoinHostPort(strings.Trim(address, "[]"), config.DefaultPort)
	}
	resolved, err := net.ResolveUDPAddr("udp", address)
	if err != nil {
		return nil, refusal.Invalid.Errorf("cannot use the address %s: %v", address, err)
	}
	return []netip.AddrPort{addrOf(resolved)}, nil
}

// neighbours gives the hubs that mDNS knows, once a hub that has only just started has had time to hear them.
func (n *Network) neighbours(ctx context.Context) []Nearby {
	const toHear = 300 * time.Millisecond
	background.Sleep(ctx, toHear-time.Since(n.started))
	return n.nearby.Hubs()
}
