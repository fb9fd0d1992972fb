// Package hub is the whole server, ready to embed: Open starts one on a home
// folder, and its HTTP API does the rest.
package hub

import (
	"cmp"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"slices"
	"sync"

	"github.com/hubbub/hubbub/hub/internal/a2a"
	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/console"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/lounge"
	"github.com/hubbub/hubbub/hub/internal/mcp"
	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/model"
	"github.com/hubbub/hubbub/hub/internal/peer"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/retention"
	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/secret"
	"github.com/hubbub/hubbub/hub/internal/setup"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/task"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/hub/internal/tool/remote"
	"github.com/hubbub/hubbub/hub/internal/workflow"
	"github.com/hubbub/hubbub/hub/internal/workflow/plan"
)

// RunChild must come first in main, and in TestMain. A hub runs its bundled
// process plugins as children of its own executable, and in those it never returns.
func RunChild() { plugin.RunChild() }

// Config says where a hub lives. All else is in the home's files.
type Config struct {
	// Home is the hub's folder. By default it is $HUBBUB_HOME, else hubbub in the user's config directory.
	Home string
	// Cache holds compiled WASM, and hubs may share it. By default it is in the home.
	Cache string
	// Log is slog's default logger if nil.
	Log *slog.Logger
	// Brief opens the home for a moment, to set it up, check it and call its plugins. The hub has
	// no peers and no watchers, takes up no unfinished work, and listens on a free loopback port.
	Brief bool
	// WithMemories has such a hub open its agents' memories too. That loads their index and may call
	// the embedding model, but no reminder or reflection falls due.
	WithMemories bool

	clock schedule.Clock
}

// Hub is a running hub.
type Hub struct {
	url, token string
	closers    []func() error // in the order of opening
	close      func() error
}

// Open starts a hub. It is ready for requests and peers when Open returns.
func Open(c Config) (*Hub, error) {
	h := new(Hub)
	h.close = sync.OnceValue(func() (err error) {
		for _, closer := range slices.Backward(h.closers) {
			err = errors.Join(err, closer())
		}
		return err
	})
	if err := h.open(c); err != nil {
		return nil, errors.Join(err, h.Close())
	}
	return h, nil
}

// URL is where the hub's console and API are, such as http://127.0.0.1:10086.
func (h *Hub) URL() string { return h.url }

// Token is the admin token.
func (h *Hub) Token() string { return h.token }

// Close stops the hub, and waits for all that it started. Its conversations go on when it next opens.
func (h *Hub) Close() error { return h.close() }

func (h *Hub) onClose(closer func()) {
	h.closers = append(h.closers, func() error { closer(); return nil })
}

func (h *Hub) open(c Config) error {
	discreet := secret.NewLog(cmp.Or(c.Log, slog.Default()).Handler())
	log := slog.New(discreet)
	home, err := config.FindHome(c.Home)
	if err != nil {
		return err
	}
	if err := store.RefuseUnknown(home.Path(config.DataDir)); err != nil {
		return err
	}
	claim, err := home.Claim()
	if err != nil {
		return err
	}
	h.closers = append(h.closers, claim.Release)
	files, err := config.Open(home, log)
	if err != nil {
		return err
	}
	listeners, err := h.listen(home, files, c.Brief)
	if err != nil {
		return err
	}
	data, err := store.Open(home.Path(config.DataDir), log)
	if err != nil {
		return err
	}
	h.closers = append(h.closers, data.Close)

	secrets, err := auth.OpenSecrets(data)
	if err != nil {
		return err
	}
	discreet.Hide(func() []string { return secrets.Known(files.Now()) })

	reach := &capability.Hub{Home: home, Cache: cmp.Or(c.Cache, home.Path(config.CacheDir)), Config: files, Store: data, Secrets: secrets}
	parts, err := h.openRuns(reach, cmp.Or[schedule.Clock](c.clock, schedule.Wall{}), log)
	doors := api.Doors{Pages: http.NotFoundHandler(), MCP: http.NotFoundHandler(), A2A: http.NotFoundHandler()}
	if err == nil && !c.Brief {
		err = h.start(&parts, home, data, log)
		doors = api.Doors{Pages: console.New(parts, log), MCP: mcp.New(parts, log), A2A: a2a.New(parts, log)}
	} else if err == nil && c.WithMemories {
		h.openMemories(&parts, home)
	}
	if err != nil {
		return err
	}
	server := api.Serve(listeners, parts, doors, log)
	h.onClose(server.Close)
	if h.url, h.token = server.URL(), parts.Tokens.Admin(); c.Brief {
		return nil
	}
	return claim.Publish(h.url)
}

// listen binds the ports first, so that a hub that cannot have them touches nothing.
func (h *Hub) listen(home config.Home, files *config.Live, brief bool) (listeners []net.Listener, err error) {
	keep := func(listener net.Listener, err error) error {
		if err == nil {
			listeners = append(listeners, listener)
			h.onClose(func() { _ = listener.Close() }) // The server has closed it, unless the hub never got that far.
		}
		return err
	}
	if settings := files.Now().Settings; brief {
		err = keep(api.Listen(settings, "127.0.0.1:0"))
	} else if err = keep(api.Listen(settings, settings.HTTP)); err == nil && settings.HTTPS.Listen != "" {
		err = keep(api.ListenSecurely(home, files))
	}
	return listeners, err
}

// openRuns wires what a run needs. Nothing happens in it until it is asked.
func (h *Hub) openRuns(reach *capability.Hub, clock schedule.Clock, log *slog.Logger) (parts api.Parts, err error) {
	data, files, secrets := reach.Store, reach.Config, reach.Secrets
	parts = api.Parts{Config: files, Store: data, Secrets: secrets, Tools: tool.NewGate(data, files), Inbox: approval.NewInbox(data)}
	parts.Tools.Supply("agents", agent.Tools())
	parts.Inbox.Own(parts.Tools.Decide, approval.ToolCall)
	if parts.Tokens, err = auth.OpenTokens(reach.Home.Path(config.TokenFile), data); err != nil {
		return parts, err
	}
	parts.Plugins, err = plugin.Open(reach, log, func(catalog plugin.Catalog, tools []tool.Tool) {
		parts.Tools.Supply("plugins", tools)
		files.Check(plan.Checks(catalog))
	})
	if err != nil {
		return parts, err
	}
	parts.Servers = remote.Open(reach.Home, files, data, secrets, parts.Tools)
	h.onClose(parts.Servers.Close)
	parts.Tools.Discover = parts.Servers.Discover
	parts.Inbox.Own(parts.Servers.Decide, approval.ToolChange)
	models := model.NewClient(secrets.Key)
	models.Store, models.Outbound.Config = data, files
	h.onClose(parts.Plugins.Close)
	h.onClose(models.Close)
	parts.Agents = &agent.Runner{Store: data, Config: files, Gate: parts.Tools, Models: models, Plugins: parts.Plugins, Secrets: secrets, Tokens: parts.Tokens, Clock: clock, Log: log}
	parts.Setup = &setup.Editor{Config: files, Store: data, Secrets: secrets, Tokens: parts.Tokens, Plugins: parts.Plugins, Models: models}
	return parts, nil
}

// openMemories gives the hub's timers. They can be set, but none fires until they are started.
func (h *Hub) openMemories(parts *api.Parts, home config.Home) *schedule.Timers {
	timers := schedule.New(parts.Store, parts.Agents.Clock, parts.Agents.Log)
	parts.Memories = memory.Open(home.Path(config.CacheDir, "memory"), parts.Agents, parts.Inbox, timers)
	h.onClose(parts.Memories.Close)
	return timers
}

// start wires the rest, each part after those that it needs, and sets the hub going.
func (h *Hub) start(parts *api.Parts, home config.Home, data *store.Store, log *slog.Logger) (err error) {
	files := parts.Config
	stopLogging, err := parts.Tokens.LogActs(log)
	if err != nil {
		return err
	}
	h.onClose(stopLogging)
	timers := h.openMemories(parts, home)
	parts.Tools.Supply("memories", parts.Memories.Tools())
	parts.Chats, parts.Lounge = chat.New(parts.Agents, parts.Memories), lounge.New(parts.Agents, timers)
	h.onClose(parts.Agents.Close)
	if parts.Peers, err = peer.Open(data, files, parts.Inbox, log); err != nil {
		return err
	}
	h.closers = append(h.closers, parts.Peers.Close)
	parts.Conversations = conversation.New(data, files, parts.Peers, parts.Agents, parts.Inbox, log)
	h.onClose(parts.Conversations.Close)
	parts.Tools.Supply("conversations", parts.Conversations.Tools())
	parts.Documents = document.Open(home.Path(config.CacheDir, "search"), parts.Peers, parts.Agents, parts.Inbox)
	h.onClose(parts.Documents.Close)
	parts.Setup.Documents = parts.Documents
	parts.Tools.Supply("documents", parts.Documents.Tools())
	parts.Workflows = workflow.New(parts.Agents, parts.Conversations, parts.Documents, parts.Inbox, timers)
	h.onClose(parts.Workflows.Close)
	parts.Tools.Supply("workflows", parts.Workflows.Tools())
	parts.Tasks = task.New(parts.Agents, parts.Inbox)
	h.onClose(parts.Tasks.Close)
	h.onClose(files.Watch())
	h.onClose(parts.Inbox.Notify(files, log))
	for _, start := range []func() error{parts.Workflows.Recover, parts.Agents.Recover, parts.Tasks.Recover, parts.Peers.Start, parts.Conversations.Continue, parts.Documents.Continue, parts.Workflows.Continue} {
		if err := start(); err != nil {
			return err
		}
	}
	h.onClose(parts.Lounge.Start())
	h.onClose(timers.Start())
	h.onClose(retention.Start(data, files, timers.Clock, log,
		workflow.Retention, task.Retention, agent.Retention(workflow.Needs, conversation.Needs), parts.Workflows.EventRetention(), tool.Retention, approval.Retention))
	parts.Plugins.Watch()
	return nil
}
