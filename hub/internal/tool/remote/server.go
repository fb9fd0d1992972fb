package remote

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/hubbub/hubbub/hub/internal/config"
)

const (
	firstPause = 500 * time.Millisecond
	lastPause  = time.Minute
	// glance is how long a listing waits for a server that has failed before.
	glance = 250 * time.Millisecond
	// relistEvery finds the changes that a server does not announce, and a server that has begun to hang.
	relistEvery = time.Minute
)

// server is one version of an entry in the settings. It outlives its links.
type server struct {
	config.MCPServer
	all          *Servers
	name, prefix string
	settings     *config.Settings
	ctx          context.Context
	cancel       context.CancelFunc

	publishing sync.Mutex
	listed     *listing

	// Under all.mu.
	link   *link
	pause  time.Duration
	retry  time.Time
	hangs  bool
	fault  string
	offers map[string]offer // nil until its tools are known
	notes  []string
}

func newServer(all *Servers, name string) *server {
	s := &server{MCPServer: all.settings.MCPServers[name], all: all, name: name, prefix: name + "_", settings: all.settings}
	s.ctx, s.cancel = context.WithCancel(all.work.Context())
	return s
}

func (s *server) source() string { return "the MCP server " + s.name }

func (s *server) owner() string { return "server " + s.name }

func (s *server) retire() {
	s.cancel()
	s.all.gate.Supply(s.owner(), nil)
}

// connect gives the link that is open or opening, or nil while the server is left
// alone. A call cuts that pause short, unless trying means waiting out the time limit.
func (s *server) connect(forCall bool) *link {
	patience := glance
	switch old := s.link; {
	case s.ctx.Err() != nil:
		return nil
	case old == nil:
		patience = time.Duration(s.ConnectTimeout) + grace
	case old.outdated(s.all.secrets):
		old.end(errors.New("a secret changed"))
		patience, s.pause = time.Duration(s.ConnectTimeout)+grace, 0
	case old.ctx.Err() == nil:
		return old
	case (s.hangs || !forCall) && time.Now().Before(s.retry):
		return nil
	case s.hangs:
		patience = 0
	}
	l := newLink(s, patience)
	s.link, s.pause = l, min(max(2*s.pause, firstPause), lastPause)
	s.retry = time.Now().Add(s.pause)
	if !s.all.work.Go(func(context.Context) { s.run(l) }) {
		l.settle() // The hub has just begun to stop.
	}
	return l
}

// run is the whole life of a link.
func (s *server) run(l *link) {
	err := l.open(s)
	if err == nil {
		s.report(l, func() { s.fault, s.hangs = "", false })
		l.settle()
		l.end(s.follow(l))
		err = context.Cause(l.ctx)
	}
	fault := l.explain(err) + l.close()
	s.report(l, func() {
		if s.fault = fault; l.ctx.Err() == nil { // It never opened.
			if s.hangs = errors.Is(err, errSilent); s.hangs {
				s.pause = max(s.pause, time.Duration(s.ConnectTimeout))
			}
			s.retry = time.Now().Add(s.pause)
		}
		l.end(err)
	})
	l.settle()
}

// report changes the server's state, unless a newer link has taken over.
func (s *server) report(l *link, change func()) {
	s.all.with(func() {
		if s.link == l {
			change()
		}
	})
}

// follow keeps the list of tools fresh for as long as the link lasts.
func (s *server) follow(l *link) error {
	for pace := rate.NewLimiter(1, 10); pace.Wait(l.ctx) == nil; {
		select {
		case <-l.ctx.Done():
			return nil
		case <-l.doubt:
		case <-time.After(relistEvery):
			s.report(l, func() { s.pause = 0 })
		}
		ctx, cancel := s.limited(l.ctx)
		err := s.refresh(ctx, l)
		if cancel(); err != nil {
			return err
		}
	}
	return nil
}

var errSilent = errors.New("it did not answer")

func (s *server) limited(ctx context.Context) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, time.Duration(s.ConnectTimeout), fmt.Errorf("%w within %s (connect_timeout)", errSilent, s.ConnectTimeout))
}

// maxMessage leaves room for a result that comes both as text and as structured content, or with an image.
func (s *server) maxMessage() int { return max(4*int(s.settings.Limits.ToolData), 1<<20) }
