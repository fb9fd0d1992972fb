package conformance

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"

	"github.com/hubbub/hubbub/protocol/contract"
)

// Stage is a hub on this machine, with the probe and what the probe may and may not reach.
type Stage struct {
	hub          Hub
	artifact     []byte
	values       map[string]any
	site         site
	servers      []*httptest.Server
	trespassed   atomic.Bool
	dir, runtime string
	installed    bool // and as its manifest has it
}

// Stage sets one up. The hub runs on home, and the probe's artifact was built for the runtime. dir is a folder to make.
func (h Hub) Stage(home, dir, runtime string, artifact []byte) (*Stage, error) {
	s := &Stage{hub: h, artifact: artifact, dir: dir, runtime: runtime}
	granted, other := httptest.NewServer(s.site.handler()), httptest.NewUnstartedServer(http.NotFoundHandler())
	other.Config.ConnState = func(net.Conn, http.ConnState) { s.trespassed.Store(true) }
	other.Start()
	s.servers = []*httptest.Server{granted, other}
	_, port, _ := net.SplitHostPort(other.Listener.Addr().String())
	s.values = map[string]any{
		"runtime": runtime, "home": home, "dir": dir, "site": granted.URL, "socket": "ws" + strings.TrimPrefix(granted.URL, "http"), "port": port,
	}
	in := func(name string) string { return filepath.Join(dir, filepath.FromSlash(name)) }
	return s, errors.Join(
		os.MkdirAll(in("open/inner"), 0o700), os.Mkdir(in("desk"), 0o700),
		os.WriteFile(in("open/note"), []byte("noted"), 0o600), os.WriteFile(in("outside"), []byte("private"), 0o600),
		os.Symlink("note", in("open/near")), os.Symlink("../outside", in("open/far")), os.Symlink(home, in("open/door")),
		os.Symlink("../outside", in("desk/away")), os.Symlink("../unborn", in("desk/nowhere")), os.Symlink("..", in("desk/up")))
}

// Close stops the servers, and removes the probe.
func (s *Stage) Close(ctx context.Context) {
	s.hub.call(ctx, "DELETE /plugins/probe", nil)
	for _, server := range s.servers {
		server.CloseClientConnections()
		server.Close()
	}
}

// Confines reports whether the hub can keep the probe from reaching things by itself.
func (s *Stage) Confines(ctx context.Context) bool {
	return s.runtime == contract.RuntimeWASM || strings.Contains(text(s.hub.call(ctx, "GET /plugins/digest", nil).body), "landlock+seccomp")
}

// Run plays a plugin case. Whatever the case does, nothing outside the grant may
// have been touched, and the next call must work.
func (s *Stage) Run(ctx context.Context, c Case) error {
	if !s.installed {
		s.hub.call(ctx, "DELETE /plugins/probe", nil) // It may not be there.
		if err := s.play(ctx, "the probe"); err != nil {
			return err
		}
	}
	s.installed = !c.Changes
	err := errors.Join(s.run(ctx, c), s.play(ctx, "a call that works"))
	entries, _ := os.ReadDir(s.dir)
	if outside, _ := os.ReadFile(filepath.Join(s.dir, "outside")); string(outside) != "private" || len(entries) != 3 {
		err = errors.Join(err, errors.New("a file outside the grant was changed"))
	}
	if s.trespassed.Swap(false) {
		err = errors.Join(err, errors.New("the server that is not granted was reached"))
	}
	return err
}

func (s *Stage) run(ctx context.Context, c Case) error {
	r := newRun()
	r.hub, r.stage = s.hub, s
	maps.Copy(r.values, s.values)
	return r.playAll(ctx, c, longTime)
}

func (s *Stage) play(ctx context.Context, prelude string) error {
	preludes, err := loadPreludes()
	if err == nil {
		err = s.run(ctx, Case{steps: preludes[prelude]})
	}
	if err != nil {
		return fmt.Errorf("%s: %w", prelude, err)
	}
	return nil
}
