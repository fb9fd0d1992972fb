package peer

import (
	"cmp"
	"context"
	"net/netip"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/peer/discovery"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

const codeLife = 15 * time.Minute

// Invitation is a pairing code, for the person who will join.
type Invitation struct {
	Code      string           `json:"code"`
	Expires   time.Time        `json:"expires"`
	Addresses []netip.AddrPort `json:"addresses" doc:"Where this hub may be reached, for networks that block mDNS"`
}

// invite is what the store holds of a code.
type invite struct {
	Key     wire.PSK
	Expires time.Time
	By      auth.Caller
	Name    string // the local name that the joiner will get, if a person chose one
	Bound   string // the first hub that proved the code
}

func findInvite(s *store.Snapshot, serverName string) (open invite, ok bool) {
	ok = s.Get(invitePrefix+serverName, &open)
	return open, ok && time.Now().Before(open.Expires)
}

// Invite makes a code with which one hub can pair. A name, if given, is what this hub will call it.
func (n *Network) Invite(who auth.Caller, name string) (Invitation, error) {
	if err := who.May(auth.Admin); err != nil {
		return Invitation{}, err
	}
	earlier, err := n.store.Names(invitePrefix)
	if err != nil {
		return Invitation{}, err
	}
	code := wire.NewCode()
	made := invite{Key: code[:], Expires: time.Now().Add(codeLife).UTC(), By: who, Name: name}
	err = n.store.Update(func(tx *store.Tx) error {
		for _, serverName := range earlier {
			if _, open := findInvite(&tx.Snapshot, serverName); !open {
				tx.Delete(invitePrefix + serverName)
			}
		}
		tx.Put(invitePrefix+made.Key.ServerName(), made)
		who.Audit(tx, "invite", name)
		return checkChosenName(&tx.Snapshot, name, "")
	})
	return Invitation{Code: code.String(), Expires: made.Expires, Addresses: n.addresses()}, err
}

// addresses lists this hub's own, with loopback only if there is no other.
func (n *Network) addresses() (addrs []netip.AddrPort) {
	listen := n.Addr()
	networks, _ := discovery.Networks(listen.Addr())
	for _, network := range networks {
		for _, prefix := range network.Prefixes {
			if !prefix.Addr().IsLoopback() {
				addrs = append(addrs, netip.AddrPortFrom(prefix.Addr(), listen.Port()))
			}
		}
	}
	if addrs != nil {
		return addrs
	}
	if listen.Addr().IsUnspecified() {
		listen = netip.AddrPortFrom(netip.AddrFrom4([4]byte{127, 0, 0, 1}), listen.Port())
	}
	return []netip.AddrPort{listen}
}

// admit is the inviter's end of a connection made with a code.
func (n *Network) admit(conn *quic.Conn, code wire.PSK) error {
	ctx, cancel := context.WithTimeout(n.ctx, 2*handshakeTimeout)
	defer cancel()
	control, joiner, err := n.prove(ctx, conn, n.onlyStream(conn), wire.Inviter)
	if err != nil {
		return err
	}
	err = n.store.Update(func(tx *store.Tx) error {
		open, ok := findInvite(&tx.Snapshot, code.ServerName())
		if !ok || cmp.Or(open.Bound, joiner.id()) != joiner.id() {
			return closing{wire.CloseRefused, "the code has been used, or has expired"}
		}
		open.Bound, joiner.Name, joiner.Invite = joiner.id(), open.Name, code.ServerName()
		tx.Put(invitePrefix+code.ServerName(), open)
		return pair(tx, joiner, open.By)
	})
	if refusal.CodeOf(err) == refusal.Conflict {
		return closing{wire.CloseRefused, "the name that the inviter chose for this hub is taken; ask for a new code"}
	}
	if err != nil {
		return err
	}
	n.relink(joiner.id())
	return finish(ctx, conn, control)
}
