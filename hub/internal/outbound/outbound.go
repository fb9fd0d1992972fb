// Package outbound makes HTTP transports that follow the hub's ca_file and proxy.
// It decides nothing about where a request may go.
package outbound

import (
	"cmp"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"time"

	"golang.org/x/net/http/httpproxy"

	"github.com/hubbub/hubbub/hub/internal/config"
)

// DialTimeout bounds the making of one connection.
const DialTimeout = 10 * time.Second

// Transport makes one with connections of its own.
func Transport(home config.Home, settings *config.Settings) (*http.Transport, error) {
	trust := new(tls.Config)
	if settings.CAFile != "" {
		pem, err := os.ReadFile(home.Resolve(settings.CAFile))
		if err != nil { // The path is left out, since the error may reach a model that faces a peer.
			return nil, fmt.Errorf("the hub's ca_file: %w", cmp.Or(errors.Unwrap(err), err))
		}
		if trust.RootCAs, err = x509.SystemCertPool(); err != nil {
			return nil, err
		}
		if !trust.RootCAs.AppendCertsFromPEM(pem) {
			return nil, errors.New("the hub's ca_file holds no PEM certificate")
		}
	}
	t := http.DefaultTransport.(*http.Transport).Clone()
	t.DialContext = (&net.Dialer{Timeout: DialTimeout}).DialContext
	t.Proxy = through(&httpproxy.Config{HTTPProxy: settings.Proxy, HTTPSProxy: settings.Proxy, NoProxy: httpproxy.FromEnvironment().NoProxy})
	t.TLSClientConfig, t.MaxIdleConnsPerHost, t.MaxResponseHeaderBytes = trust, 32, 256<<10
	return t, nil
}

// Cause gives why a request failed, without the layers that only repeat its URL.
func Cause(err error) error {
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return cmp.Or(failed.Err, err)
	}
	return err
}

// through chooses a request's proxy. What is meant for this machine has none.
func through(proxies *httpproxy.Config) func(*http.Request) (*url.URL, error) {
	proxies.NoProxy += ",localhost,0.0.0.0,::" // It knows loopback only by its addresses, and by that name in lower case.
	proxy := proxies.ProxyFunc()
	return func(r *http.Request) (*url.URL, error) { return proxy(r.URL) }
}
