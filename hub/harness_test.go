package hub_test

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"go.uber.org/goleak"

	"github.com/hubbub/hubbub/hub"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
	"github.com/hubbub/hubbub/hub/internal/peer"
	"github.com/hubbub/hubbub/hub/internal/schedule"
)

// cache spares each hub the compiling of the bundled module.
var cache string

func TestMain(m *testing.M) {
	hub.RunChild()
	cache, _ = os.MkdirTemp("", "hubbub-cache")
	goleak.VerifyTestMain(m, goleak.Cleanup(func(code int) {
		_ = os.RemoveAll(cache)
		os.Exit(code)
	}))
}

func must(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// node is a real hub on loopback, with one agent named "rep" that a scripted model backs.
type node struct {
	client.Client
	t          testing.TB
	name, home string
	webhook    string
	hub        *hub.Hub
	model      *modeltest.Server
	clock      schedule.Clock
	log        *logged
}

// logged is a log that a test can read while the hub writes it.
type logged struct {
	mu   sync.Mutex
	text strings.Builder
}

func (l *logged) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.Write(p)
}

func (l *logged) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.text.String()
}

type script = func(*modeltest.Call)

func says(pieces ...string) script { return func(c *modeltest.Call) { c.Say(pieces...) } }

const accepting = "public: {auto_accept: [ada, bob]}"

func newNode(t testing.TB, name, agent string, reply script) *node {
	n := &node{t: t, name: name, home: t.TempDir(), model: modeltest.Start(reply), log: new(logged)}
	t.Cleanup(n.model.Close)
	n.settings("")
	n.write("agents/rep.yaml", agent)
	n.start()
	t.Cleanup(n.stop)
	return n
}

// pair gives ada, who will start the conversations, and bob.
func pair(t testing.TB, adaReply, bobReply script) (ada, bob *node) {
	ada, bob = newNode(t, "ada", accepting, adaReply), newNode(t, "bob", accepting, bobReply)
	bob.join(ada)
	return ada, bob
}

func (n *node) join(inviter *node) {
	made := post[peer.Invitation](inviter, "/peers/invite", nil)
	post[peer.Peer](n, "/peers/join", peer.Join{Code: made.Code, Address: made.Addresses[0].String()})
}

func (n *node) start() {
	var err error
	n.hub, err = hub.Open(hub.Config{Home: n.home, Cache: cache, Log: slog.New(slog.NewTextHandler(io.MultiWriter(n.t.Output(), n.log), nil)).With("hub", n.name)}.On(n.clock))
	must(n.t, err)
	n.Client = client.Client{URL: n.hub.URL(), Token: n.hub.Token()}
}

func (n *node) stop() { must(n.t, n.hub.Close()) }

// write replaces a file in one step, and has a running hub read it.
func (n *node) write(name, text string) {
	path := filepath.Join(n.home, name)
	must(n.t, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path+".new", []byte(text), 0o600), os.Rename(path+".new", path))
	if n.hub != nil {
		get[any](n, "/status")
	}
}

func (n *node) read(name string) string {
	text, err := os.ReadFile(filepath.Join(n.home, name))
	must(n.t, err)
	return string(text)
}

// discover makes the hub visible, on loopback alone.
func (n *node) discover() {
	n.write("hubbub.yaml", strings.Replace(n.read("hubbub.yaml"), "discovery: off", "discovery: visible", 1))
}

func (n *node) settings(more string) {
	n.write("hubbub.yaml", fmt.Sprintf("name: %s\nhttp: 127.0.0.1:0\nquic: 127.0.0.1:0\ndiscovery: off\nnotify: {desktop: false, webhook: %q}\nmodels: {default: {url: %q, model: m}}\n%s",
		n.name, n.webhook, n.model.URL, more))
}

func get[Out any](n *node, path string) Out {
	n.t.Helper()
	out, err := client.Get[Out](n.t.Context(), n.Client, path)
	must(n.t, err)
	return out
}

func post[Out any](n *node, path string, in any) Out {
	n.t.Helper()
	out, err := client.Post[Out](n.t.Context(), n.Client, path, in)
	must(n.t, err)
	return out
}

func (n *node) refuses(path string, in any, want string) {
	n.t.Helper()
	if _, err := client.Post[any](n.t.Context(), n.Client, path, in); err == nil || !strings.Contains(err.Error(), want) {
		n.t.Fatalf("POST %s: got %v, want %s", path, err, want)
	}
}

type fields = map[string]any

func (n *node) invite(rounds int) string {
	n.t.Helper()
	return post[conversation.Conversation](n, "/conversations", fields{"peer": "bob", "topic": "Lunch", "goal": "Pick a place", "rounds": rounds}).ID
}

func (n *node) do(id, verb string, in any) {
	n.t.Helper()
	post[conversation.Conversation](n, "/conversations/"+id+"/"+verb, in)
}

func (n *node) show(id string) conversation.Transcript {
	n.t.Helper()
	return get[conversation.Transcript](n, "/conversations/"+id)
}

// until watches a conversation up to the first event that is wanted. The
// conversation may still be on its way from the peer.
func (n *node) until(id string, wanted func(conversation.Event) bool) {
	n.t.Helper()
	for {
		for event, err := range n.Watch(n.t.Context(), id) {
			if err != nil && strings.Contains(err.Error(), "no conversation has an id") {
				break
			}
			if must(n.t, err); wanted(event) {
				return
			} else if event.Type == conversation.EventDone {
				n.t.Fatalf("%s: it ended first: %+v", n.name, event.Conversation)
			}
		}
	}
}

func (n *node) await(id, state string) conversation.Transcript {
	n.t.Helper()
	n.until(id, func(e conversation.Event) bool { return e.Conversation != nil && e.Conversation.State == state })
	return n.show(id)
}

func (n *node) awaitText(id, text string) {
	n.t.Helper()
	streamed := ""
	n.until(id, func(e conversation.Event) bool {
		if e.Type == conversation.EventToken {
			streamed += e.Text
		}
		return strings.Contains(streamed, text)
	})
}

// lines gives a transcript in short.
func lines(t conversation.Transcript) string {
	var all []string
	for _, m := range t.Messages {
		line := m.From + " " + m.Type + ": " + m.Text
		if m.Interrupted {
			line += " (interrupted)"
		}
		all = append(all, line)
	}
	return strings.Join(all, "\n")
}

// finishes checks that both hubs complete a conversation with these messages.
func finishes(ada, bob *node, id string, want ...string) conversation.Transcript {
	ada.t.Helper()
	var got conversation.Transcript
	for _, n := range []*node{bob, ada} {
		if got = n.await(id, conversation.Completed); lines(got) != strings.Join(want, "\n") {
			n.t.Fatalf("%s has:\n%s", n.name, lines(got))
		}
	}
	return got
}

func contains(t testing.TB, text string, wanted ...string) {
	t.Helper()
	for _, want := range wanted {
		if lacking, ok := strings.CutPrefix(want, "!"); strings.Contains(text, lacking) == ok {
			t.Errorf("want %s in:\n%.3000s", want, text)
		}
	}
}
