package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/outbound"
	"github.com/hubbub/hubbub/hub/internal/secret"
	"github.com/hubbub/hubbub/hub/internal/version"
	"github.com/hubbub/hubbub/hub/internal/words"
)

const (
	// grace is how long a server has to end by itself.
	grace = time.Second
	// minSecret keeps a variable such as "1" from being scrubbed out of every result.
	minSecret = 4
)

// wire is a way to a server: its program's pipes, or HTTP.
type wire struct {
	mcp.Transport
	// cut ends everything that waits on the server. The library's own waits do not all heed a context.
	cut func()
	// wait returns when the wire is gone, with what the server left as an explanation.
	wait func() string
}

// link is one attempt to connect, and the connection that comes of it.
type link struct {
	ctx context.Context
	end context.CancelCauseFunc
	// settled is done once the link is open or has failed. Listings wait for that only while patience lasts.
	settled, patience context.Context
	settle            func()
	doubt             background.Signal // asks for the tools to be listed again

	secrets map[string]string
	scrub   secret.Scrubber
	wire    *wire
	session *mcp.ClientSession
	calls   sync.RWMutex // each call holds it for reading, so that close can let them finish
}

func newLink(s *server, patience time.Duration) *link {
	l := &link{doubt: background.NewSignal(), secrets: map[string]string{}}
	l.ctx, l.end = context.WithCancelCause(s.ctx)
	settled, settle := context.WithCancel(context.Background())
	patient, stop := context.WithTimeout(settled, patience)
	l.settled, l.patience, l.settle = settled, patient, func() { settle(); stop() }
	var values []string
	for _, name := range s.Secrets() {
		if l.secrets[name] = s.all.secrets.Key(name); len(l.secrets[name]) >= minSecret {
			values = append(values, l.secrets[name])
		}
	}
	l.scrub = secret.NewScrubber(values)
	return l
}

func (l *link) outdated(secrets *auth.Secrets) bool {
	for name, value := range l.secrets {
		if secrets.Key(name) != value {
			return true
		}
	}
	return false
}

// open connects and lists the tools, within the server's time limit.
func (l *link) open(s *server) (err error) {
	for name, value := range l.secrets {
		if value == "" {
			return fmt.Errorf("the secret %s is not set; set it with `hubbub secret set %[1]s`", name)
		}
	}
	if s.URL != "" {
		l.wire, err = l.dial(s)
	} else {
		l.wire, err = l.spawn(s)
	}
	if err != nil {
		return err
	}
	ctx, cancel := s.limited(l.ctx)
	defer cancel()
	defer context.AfterFunc(ctx, l.wire.cut)()
	if l.session, err = l.newClient().Connect(ctx, l.wire.Transport, nil); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	if err := s.refresh(ctx, l); err != nil {
		return err
	}
	s.all.work.Go(func(context.Context) { l.end(cmp.Or(l.session.Wait(), errors.New("the connection ended"))) })
	return nil
}

func (l *link) newClient() *mcp.Client {
	client := mcp.NewClient(&mcp.Implementation{Name: "hubbub", Version: version.String()}, &mcp.ClientOptions{
		Capabilities:           &mcp.ClientCapabilities{},                  // The default offers roots.
		MultiRoundTrip:         &mcp.MultiRoundTripOptions{Disabled: true}, // It sends a call again.
		ToolListChangedHandler: func(context.Context, *mcp.ToolListChangedRequest) { l.doubt.Raise() },
	})
	client.AddSendingMiddleware(sendOnce)
	return client
}

// close lets the calls in flight finish, and takes no more.
func (l *link) close() (lastWords string) {
	if l.calls.Lock(); l.wire == nil {
		return ""
	}
	defer time.AfterFunc(grace, l.wire.cut).Stop()
	if l.session != nil {
		_ = l.session.Close() // The cause is already known.
	}
	return l.wire.wait()
}

// explain gives an error as one short line with no secret in it.
func (l *link) explain(err error) string {
	return fmt.Sprintf("%.400s", words.OneLine(l.scrub.String(outbound.Cause(err).Error())))
}
