package client

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"net"
	"net/http"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/auth"
)

// errUnproven is a listener that could not show that it knows the token.
var errUnproven = errors.New("it does not know the token")

// sealed sends each request over a new connection, whose other end has first shown that it knows a token.
func sealed(token string) http.RoundTripper {
	return &http.Transport{DisableKeepAlives: true, DialContext: func(ctx context.Context, network, address string) (net.Conn, error) {
		seal, err := auth.HoldersSeal(token)
		if err != nil {
			return nil, err
		}
		conn, err := new(net.Dialer).DialContext(ctx, network, address)
		if err != nil {
			return nil, err
		}
		secure := tls.Client(conn, seal)
		if _, err := conn.Write([]byte{api.SealMark}); err != nil || secure.HandshakeContext(ctx) != nil {
			_ = conn.Close()
			return nil, cmp.Or(err, ctx.Err(), errUnproven)
		}
		return secure, nil
	}}
}
