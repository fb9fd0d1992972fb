package auth

import (
	"crypto/tls"
	"errors"

	"github.com/hubbub/hubbub/protocol/wire"
)

// sealKey is known only to a token's holder and to the hub that keeps its hash. With it
// they seal a connection as two peers do, so the holder knows the hub before it sends the token.
func sealKey(hash string) wire.PSK { return wire.PSK("token " + hash) }

// HoldersSeal configures the end of a sealed connection that holds a token.
func HoldersSeal(secret string) (*tls.Config, error) { return sealKey(hashOf(secret)).TLS(wire.Joiner) }

// Seal configures the hub's end, for the token that a hello names.
func (t *Tokens) Seal(hello *tls.ClientHelloInfo) (*tls.Config, error) {
	for hash := range t.valid.Range {
		if key := sealKey(hash.(string)); key.ServerName() == hello.ServerName {
			return key.TLS(wire.Inviter)
		}
	}
	return nil, errors.New("no token has that key")
}
