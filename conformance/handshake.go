package conformance

import (
	"cmp"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/hubbub/hubbub/protocol/wire"
)

// terms are the value of a dial or a listen.
type terms struct {
	Psk         wire.PSK
	Role        wire.Role
	Alpn        string
	Certificate string
}

func (r *run) configure(s step) (*tls.Config, error) {
	t := terms{Role: wire.Joiner}
	if err := decode(s.Value, &t); err != nil {
		return nil, err
	}
	config, err := t.Psk.TLS(t.Role)
	if err != nil {
		return nil, err
	}
	config.NextProtos = strings.Fields(cmp.Or(t.Alpn, wire.ALPN))
	config.SessionTicketsDisabled, config.ClientSessionCache = false, &r.tickets
	switch t.Certificate {
	case "":
	case "none":
		config.Certificates = nil
	case "expired":
		config.Certificates, err = certify(t.Psk.Key(t.Role), time.Unix(1, 0))
	case "reflected":
		config.Certificates, err = certify(t.Psk.Key(t.Role.Other()), time.Now().Add(time.Hour))
	case "identity":
		config.Certificates, err = certify(r.peer.Key, time.Now().Add(time.Hour))
	default:
		err = fmt.Errorf("there is no %q certificate", t.Certificate)
	}
	return config, err
}

func certify(key ed25519.PrivateKey, until time.Time) ([]tls.Certificate, error) {
	template := &x509.Certificate{Subject: pkix.Name{CommonName: "anyone"}, NotBefore: time.Unix(0, 0), NotAfter: until}
	certificate, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return []tls.Certificate{{Certificate: [][]byte{certificate}, PrivateKey: key}}, err
}

func (r *run) dial(ctx context.Context, s step) error {
	config, err := r.configure(s)
	if err != nil {
		return err
	}
	conn, err := r.peer.Dial(ctx, config)
	if err == nil {
		r.use(conn)
	}
	if !s.Refused {
		return err
	}
	if err == nil { // In TLS 1.3 the dialer is done before its certificate is judged.
		err = r.conn.end(ctx)
	}
	if !endedHandshake(err) {
		return fmt.Errorf("want the hub to end the handshake, got: %w", err)
	}
	return nil
}

func endedHandshake(err error) bool {
	ended, ok := errors.AsType[*quic.TransportError](err)
	return ok && ended.Remote && (ended.ErrorCode.IsCryptoError() || ended.ErrorCode == quic.ConnectionRefused)
}

func (r *run) listen(_ context.Context, s step) error {
	config, err := r.configure(s)
	if err != nil {
		return err
	}
	return r.peer.Listen(config)
}

func (r *run) answer(ctx context.Context, s step) error {
	if s.Refused {
		ctx, cancel := context.WithTimeout(ctx, 2*lull)
		defer cancel()
		if _, err := r.peer.Answer(ctx); err == nil {
			return errors.New("the hub has dialled")
		}
		return nil
	}
	conn, err := r.peer.Answer(ctx)
	if err != nil {
		return err
	}
	r.use(conn)
	return r.handshake(ctx, s)
}

func (r *run) handshake(_ context.Context, s step) error {
	state := r.conn.ConnectionState()
	key, _ := state.TLS.PeerCertificates[0].PublicKey.(ed25519.PublicKey)
	return r.match(s.Value, map[string]any{
		"quic": uint32(state.Version), "tls": tls.VersionName(state.TLS.Version), "alpn": state.TLS.NegotiatedProtocol,
		"server_name": state.TLS.ServerName, "certificates": len(state.TLS.PeerCertificates), "key": string(key),
		"tickets": r.tickets.Load(),
	})
}

// tickets is a session cache that only counts what it is given.
type tickets struct{ atomic.Int32 }

func (*tickets) Get(string) (*tls.ClientSessionState, bool) { return nil, false }

func (t *tickets) Put(_ string, ticket *tls.ClientSessionState) {
	if ticket != nil {
		t.Add(1)
	}
}
