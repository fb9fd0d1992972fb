package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"sync"
	"testing/fstest"
	"time"

	"github.com/hubbub/hubbub/hub"
	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/peer"
)

const (
	hubSettings = "name: %s\nhttp: 127.0.0.1:0\nquic: 127.0.0.1:0\ndiscovery: off\nnotify: {desktop: false}\nmodels: {default: {url: %q, model: scripted}}\n"
	hubAgent    = "public: {auto_accept: [speaker, listener], a2a: true}\n"
)

// serveHub runs a hub with the default limits, named after its home.
func serveHub(o order) (address, func() error, error) {
	err := os.CopyFS(o.Home, fstest.MapFS{
		"hubbub.yaml":     {Data: fmt.Appendf(nil, hubSettings, filepath.Base(o.Home), o.Model)},
		"agents/rep.yaml": {Data: []byte(hubAgent)},
	})
	if err != nil && !errors.Is(err, fs.ErrExist) { // A home may be served again.
		return address{}, nil, err
	}
	h, err := hub.Open(hub.Config{Home: o.Home, Cache: o.Cache})
	if err != nil {
		return address{}, nil, err
	}
	return address{h.URL(), h.Token()}, h.Close, nil
}

// pair is two hubs. The speaker starts each conversation, and its agent has the
// only turn. Readers are on the listener.
type pair struct {
	speaker, listener *child
	stalls            stalling
	stalled           []io.Closer

	mu   sync.Mutex
	open []string // the ids of the load's conversations
}

// hubs carries tokens between two real hubs, past so many readers that never read.
func hubs(stalls stalling) startCarrier {
	return func(ctx context.Context, at site, modelURL string) (carrier, error) {
		if err := fillCache(ctx, at, modelURL); err != nil {
			return nil, err
		}
		p := &pair{stalls: stalls}
		if err := p.start(ctx, at, modelURL); err != nil {
			return nil, errors.Join(err, p.stop())
		}
		return p, nil
	}
}

// fillCache has other hubs compile the summarizer. A home does that once in its
// life, and it would set the peak memory of the first trial alone.
func fillCache(ctx context.Context, at site, modelURL string) error {
	if _, err := os.Stat(at.cache); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	at.dir = filepath.Join(at.dir, "first")
	p := new(pair)
	err := p.start(ctx, at, modelURL)
	if err == nil {
		err = warmUp(ctx, p)
	}
	return errors.Join(err, p.stop())
}

func (p *pair) start(ctx context.Context, at site, modelURL string) (err error) {
	start := func(name string) (*child, error) {
		return startChild(ctx, name, order{Role: "hub", Home: filepath.Join(at.dir, name), Cache: at.cache, Model: modelURL})
	}
	if p.speaker, err = start("speaker"); err != nil {
		return err
	}
	if p.listener, err = start("listener"); err != nil {
		return err
	}
	return introduce(ctx, p.speaker, p.listener)
}

// introduce pairs two hubs.
func introduce(ctx context.Context, inviter, joiner *child) error {
	made, err := client.Post[peer.Invitation](ctx, inviter.api(), "/peers/invite", nil)
	if err != nil {
		return err
	}
	_, err = client.Post[peer.Peer](ctx, joiner.api(), "/peers/join", peer.Join{Code: made.Code, Address: made.Addresses[0].String()})
	return err
}

func (a address) api() client.Client { return client.Client{URL: a.URL, Token: a.Token} }

func (p *pair) converse(ctx context.Context, prompt string, r *reader) error {
	request := conversation.Start{Peer: p.listener.name, With: "rep", Topic: prompt, Goal: p.stalls.goal(), Rounds: new(1), Part: conversation.Part{Agent: "rep"}}
	started, err := client.Post[conversation.Conversation](ctx, p.speaker.api(), "/conversations", request)
	if err != nil {
		return err
	}
	if prompt != warmUpPrompt {
		p.mu.Lock()
		p.open = append(p.open, started.ID)
		p.mu.Unlock()
	}
	for wait := time.Millisecond; ; wait = min(2*wait, 250*time.Millisecond) {
		err := p.watch(ctx, started.ID, r)
		if refused, ok := errors.AsType[*api.Error](err); !ok || refused.GetStatus() != http.StatusNotFound {
			return err
		}
		time.Sleep(wait) // The invitation is on its way.
	}
}

func (p *pair) watch(ctx context.Context, id string, r *reader) error {
	messages := 0
	for event, err := range p.listener.api().Watch(ctx, id) {
		switch now := event.Conversation; {
		case event.Type == conversation.EventToken:
			err = r.take(event.Text)
		case event.Type == conversation.EventMessage:
			messages++
			err = r.takeMessage(event.Message.Text)
		case now != nil && now.Reason != "":
			err = fmt.Errorf("it is %s: %s", now.State, now.Reason)
		}
		if err != nil {
			return err
		}
	}
	if messages != 1 {
		return fmt.Errorf("it has %d messages, and should have one", messages)
	}
	return nil
}

func (p *pair) ready(ctx context.Context) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	for i := range p.stalls.readers {
		reader, err := p.stalls.stall(ctx, p.listener.address, p.open[i%len(p.open)])
		if err != nil {
			return err
		}
		p.stalled = append(p.stalled, reader)
	}
	return nil
}

func (p *pair) servers() []*child { return []*child{p.speaker, p.listener} }

func (p *pair) stop() (err error) {
	for _, reader := range p.stalled {
		err = errors.Join(err, reader.Close())
	}
	for _, server := range p.servers() {
		if server != nil {
			err = errors.Join(err, server.stop())
		}
	}
	return err
}
