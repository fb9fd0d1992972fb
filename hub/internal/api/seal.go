package api

import (
	"crypto/tls"
	"io"
	"net"
	"syscall"
)

// SealMark, as the first byte on the plain port, says that TLS under a token's key follows. No HTTP request starts with it.
const SealMark = 0

// sealable is the plain port. Anyone on the machine can take that while the hub is
// down, so a command that cannot see the hub's home seals its connections.
type sealable struct {
	net.Listener
	seal *tls.Config
}

func (l sealable) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return &sealableConn{tcp: conn.(tcp), stream: conn, seal: l.seal}, nil
}

// tcp is what the server needs of a connection. It leaves out the shortcuts that would bypass Read and Write.
type tcp interface {
	net.Conn
	CloseWrite() error
	syscall.Conn
}

// sealableConn hides its TLS from the server, since the hub's address is an http:// one either way.
type sealableConn struct {
	tcp
	stream io.ReadWriter
	seal   *tls.Config
	begun  bool
}

func (c *sealableConn) Read(p []byte) (int, error) {
	if !c.begun && len(p) > 0 {
		n, err := c.tcp.Read(p[:1])
		if c.begun = n == 1; !c.begun || p[0] != SealMark {
			return n, err
		}
		c.stream = tls.Server(c.tcp, c.seal)
	}
	return c.stream.Read(p)
}

func (c *sealableConn) Write(p []byte) (int, error) { return c.stream.Write(p) }
