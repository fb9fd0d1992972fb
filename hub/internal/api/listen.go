package api

import (
	"context"
	"crypto/tls"
	"net"
	"sync"
	"time"

	"github.com/hubbub/hubbub/hub/internal/config"
)

// Listen binds the plain port. Tokens cross that as they are, so it stays on loopback unless the settings say otherwise.
func Listen(settings *config.Settings, address string) (net.Listener, error) {
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", address)
	if err != nil {
		return nil, settings.ListenError("http", address, err)
	}
	if !listener.Addr().(*net.TCPAddr).IP.IsLoopback() && !settings.PlainHTTP {
		_ = listener.Close()
		return nil, settings.Source.Errorf("http", "%s would take tokens from the network in plain HTTP; leave `http:` on 127.0.0.1, and add `https:` "+
			"or a proxy that does HTTPS. If the network itself is private, as a container's is, add `plain_http: true`", address)
	}
	return listener, nil
}

// ListenSecurely binds the port of the settings' https block.
func ListenSecurely(home config.Home, live *config.Live) (net.Listener, error) {
	c, settings := &certificate{home: home, live: live}, live.Now().Settings
	if _, err := c.get(nil); err != nil {
		return nil, settings.Source.Errorf("https.cert", "%v", err)
	}
	listener, err := new(net.ListenConfig).Listen(context.Background(), "tcp", settings.HTTPS.Listen)
	if err != nil {
		return nil, settings.ListenError("https.listen", settings.HTTPS.Listen, err)
	}
	return tls.NewListener(listener, &tls.Config{GetCertificate: c.get}), nil
}

// certificate is read again each second that it is used, so a renewal needs no restart. Until one loads, the last good one serves.
type certificate struct {
	home config.Home
	live *config.Live

	mu     sync.Mutex
	good   *tls.Certificate
	looked time.Time
}

func (c *certificate) get(*tls.ClientHelloInfo) (*tls.Certificate, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.looked) < time.Second {
		return c.good, nil
	}
	loaded, err := c.live.Now().HTTPS.Load(c.home)
	if c.looked = time.Now(); err == nil {
		c.good = &loaded
	} else if c.good == nil {
		return nil, err
	}
	return c.good, nil
}

// tryPorts says why a hub that is not running could not listen.
func tryPorts(home config.Home, live *config.Live) error {
	listener, err := Listen(live.Now().Settings, live.Now().HTTP)
	if err == nil && live.Now().HTTPS.Listen != "" {
		defer listener.Close()
		listener, err = ListenSecurely(home, live)
	}
	if err != nil {
		return err
	}
	return listener.Close()
}
