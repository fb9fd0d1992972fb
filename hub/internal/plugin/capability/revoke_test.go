package capability

import (
	"errors"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/protocol/contract"
)

// chatty answers a request, and each message of a WebSocket, with two letters.
func chatty(t *testing.T) (origin, host string) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Upgrade") == "" {
			_, _ = w.Write([]byte("ab"))
			return
		}
		conn, err := websocket.Accept(w, r, nil)
		for err == nil {
			if err = conn.Write(r.Context(), websocket.MessageText, []byte("ab")); err == nil {
				_, _, err = conn.Read(r.Context())
			}
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, server.Listener.Addr().String()
}

func TestRevocationCutsOffWhatIsAlreadyOpen(t *testing.T) {
	origin, host := chatty(t)
	dir, key := t.TempDir(), map[string]contract.Slot{"KEY": {Origin: origin, Query: "key"}}
	whole := Grant{Files: []string{dir}, HTTP: []string{host, "*.test"}, Secrets: key, KV: 1}
	s := newSession(t, "", whole)
	_, err := s.hub.Secrets.Set(auth.Owner, "KEY", "a secret")
	must(t, err, os.WriteFile(dir+"/note", []byte("ab"), 0o600))

	file := func() (uint32, error) { return s.open("note") }
	response := func() (uint32, error) { _, id, err := s.fetch(&contract.Request{Url: origin}); return id, err }
	socket := func() (uint32, error) { return s.dial(&contract.Request{Url: "ws://" + host}) }
	read := func(id uint32) error { _, err := s.read(&contract.Read{Handle: id, Max: 1}); return err }
	send := func(id uint32) error { return s.send(&contract.Send{Handle: id, Data: []byte("hi")}) }
	for name, c := range map[string]struct {
		open    func() (uint32, error)
		use     func(uint32) error
		revoked Grant
	}{
		"files: a file":           {file, read, Grant{Files: []string{dir}}},
		"http: a response":        {response, read, Grant{HTTP: []string{host}}},
		"http: a socket's news":   {socket, read, Grant{HTTP: []string{host}}},
		"http: a socket":          {socket, send, Grant{HTTP: []string{host}}},
		"http: a socket's secret": {socket, send, Grant{Secrets: key}},
	} {
		grant := whole
		s.plugin.Grant = func() Grant { return grant }
		id, err := c.open()
		grant = grant.Without(Grant{HTTP: []string{"*.test"}, KV: 1})
		must(t, err, c.use(id))
		grant = grant.Without(c.revoked)
		capability, _, _ := strings.Cut(name, ":")
		if err := c.use(id); !errors.Is(err, fs.ErrPermission) || !strings.Contains(err.Error(), capability+" capability") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
