package outbound

import (
	"net/http"
	"sync"

	"golang.org/x/net/http/httpproxy"

	"github.com/hubbub/hubbub/hub/internal/config"
)

// Live is the Transport of the settings in force, for models and the webhook. The person has named those
// servers, so with no proxy in the settings it follows the environment's. The zero Live has the default settings.
type Live struct {
	Config *config.Live

	mu        sync.Mutex
	settings  *config.Settings
	transport *http.Transport
}

var defaults = new(config.Settings)

// RoundTrip leaves it to the request's context to bound the wait.
func (l *Live) RoundTrip(request *http.Request) (*http.Response, error) {
	transport, err := l.current()
	if err != nil {
		if request.Body != nil {
			_ = request.Body.Close()
		}
		return nil, err
	}
	return transport.RoundTrip(request)
}

func (l *Live) current() (*http.Transport, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	home, settings := config.Home(""), defaults
	if l.Config != nil {
		home, settings = l.Config.Home(), l.Config.Now().Settings
	}
	if settings == l.settings {
		return l.transport, nil
	}
	t, err := Transport(home, settings)
	if err != nil {
		return nil, err
	}
	if settings.Proxy == "" {
		t.Proxy = through(httpproxy.FromEnvironment())
	}
	t.DialContext = http.DefaultTransport.(*http.Transport).DialContext // A model's connect_timeout may be over DialTimeout.
	t.MaxIdleConns, t.MaxIdleConnsPerHost = 256, 256
	if l.transport != nil {
		l.transport.CloseIdleConnections()
	}
	l.settings, l.transport = settings, t
	return t, nil
}

// CloseIdleConnections is what http.Client's method of that name calls.
func (l *Live) CloseIdleConnections() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.transport != nil {
		l.transport.CloseIdleConnections()
	}
}
