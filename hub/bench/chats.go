package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"slices"
	"testing/fstest"

	"github.com/hubbub/hubbub/hub/bench/shout"
	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/model"
	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

// The tool as either side's model is offered it.
const (
	shoutDescription = "Shouts a text."
	shoutSchema      = `{"type":"object","required":["text"],"properties":{"text":{"type":"string"}}}`
)

var agentFile = fmt.Appendf(nil, "system_prompt: %s\ntools: [%s]\n", agentPrompt, shout.Name)

// inChats wires chats as a hub does, in this process. Each step of a run is
// synced to the journal, and the tool is a plain function behind the whole gate.
func inChats(remembers bool) startRunner {
	return func(_ context.Context, at site, modelURL string) (runner, error) {
		return openChats(at, modelURL, fmt.Appendf(slices.Clip(agentFile), "memory: %t\n", remembers))
	}
}

func openChats(at site, modelURL string, agentFile []byte) (runner, error) {
	log := slog.New(slog.DiscardHandler)
	home, err := config.FindHome(at.dir)
	err = errors.Join(err, os.CopyFS(at.dir, fstest.MapFS{
		"hubbub.yaml":      {Data: fmt.Appendf(nil, hubSettings, "hub", modelURL)},
		"agents/main.yaml": {Data: agentFile},
	}))
	if err != nil {
		return runner{}, err
	}
	files, err := config.Open(home, log)
	if err != nil {
		return runner{}, err
	}
	data, err := store.Open(home.Path(config.DataDir), log)
	if err != nil {
		return runner{}, err
	}
	gate, models := tool.NewGate(data, files), model.NewClient(os.Getenv)
	gate.Supply("agents", agent.Tools())
	gate.Supply("bench", []tool.Tool{{Name: shout.Name, Description: shoutDescription, Schema: []byte(shoutSchema), ReadOnly: true, Run: shout.JSON}})
	files.Check(config.Checks{ // This loads the agent. There are no plugins to check it against.
		Settings: func(*config.Settings) error { return nil },
		Agent:    func(*config.Agent, *config.Settings) error { return nil },
	})
	agents := &agent.Runner{Store: data, Config: files, Gate: gate, Models: models, Clock: schedule.Wall{}, Log: log}
	memories := memory.Open(home.Path(config.CacheDir), agents, approval.NewInbox(data), schedule.New(data, agents.Clock, log))
	chats, unwatch := chat.New(agents, memories), files.Watch()

	ask := func(ctx context.Context, thread, task string, say func(string)) error {
		run, err := chats.Send(auth.Owner, chat.Message{Text: task, Thread: thread})
		if err != nil {
			return err
		}
		heard := listener{say: say}
		for events, err := range chats.Events(ctx, run, chat.Cursor{}) {
			if err != nil {
				return err
			}
			for _, event := range events {
				heard.take(event)
			}
		}
		return cmp.Or(context.Cause(ctx), heard.fault())
	}
	return runner{ask: ask, stop: func() error { unwatch(); agents.Close(); memories.Close(); models.Close(); return data.Close() }}, nil
}

// listener follows the events of one run.
type listener struct {
	say            func(string)
	results        int
	state, failure string
}

func (l *listener) take(event chat.Event) {
	switch event.Type {
	case chat.EventToken:
		l.say(event.Text)
	case chat.EventToolResult:
		l.results++
	case chat.EventError:
		l.failure = event.Message
	case chat.EventDone:
		l.state = event.Status
	}
}

func (l *listener) fault() error {
	if l.state != agent.Completed || l.results > 1 { // The model answers only once it has the result that it wants.
		return fmt.Errorf("it ended as %q after %d tool results: %s", l.state, l.results, l.failure)
	}
	return nil
}
