package peer

import (
	"crypto/tls"
	"errors"
	"math"

	"github.com/quic-go/quic-go"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/wire"
)

// answerHandshake finds the key that a dialer names. An unknown one ends the handshake.
func (n *Network) answerHandshake(hello *tls.ClientHelloInfo) (*tls.Config, error) {
	if hello.ServerName == requestName && n.config.Now().Discovery == config.Visible && n.requests.Allow() {
		return wire.RequestKey.TLS(wire.Joiner)
	}
	key, role, _, err := n.findKey(hello.ServerName)
	if err != nil {
		return nil, err
	}
	return key.TLS(role)
}

// findKey gives the key that a server name stands for, and this hub's role
// under it. The peer is nil when the key is a pairing code.
func (n *Network) findKey(serverName string) (key wire.PSK, role wire.Role, peer *record, err error) {
	err = n.store.View(func(s *store.Snapshot) error {
		var id string
		if s.Get(keyPrefix+serverName, &id) && s.Get(peerPrefix+id, &peer) {
			key, role = peer.Key, peer.Role
		} else if open, ok := findInvite(s, serverName); ok {
			key, role = open.Key, wire.Inviter
		} else {
			return errUnknownKey
		}
		return nil
	})
	return key, role, peer, err
}

func (n *Network) accept() {
	for {
		conn, err := n.listener.Accept(n.ctx)
		if err != nil {
			return
		}
		n.loops.Go(func() { hangUp(conn, n.serve(conn)) })
	}
}

// serve tells an accepted connection's purpose by its key.
func (n *Network) serve(conn *quic.Conn) error {
	serverName := conn.ConnectionState().TLS.ServerName
	endHandshake(conn)
	introduced, taken := n.strangers.take(serverName, maxUnintroduced, math.MaxInt)
	if !taken && serverName == requestName {
		return closing{wire.CloseRefused, "too many requests are being made; try again"}
	} else if !taken {
		return closing{wire.CloseNormal, errBusy.Error()}
	}
	defer introduced()
	if serverName == requestName {
		return n.takeRequest(conn)
	}
	key, _, peer, err := n.findKey(serverName)
	switch {
	case errors.Is(err, errUnknownKey): // It was known during the handshake.
		return closing{wire.CloseRefused, "the code has been used or has expired, or the pairing has ended"}
	case err != nil:
		return err
	case peer == nil:
		return n.admit(conn, key)
	}
	return n.converse(conn, peer, conn.AcceptStream, introduced)
}
