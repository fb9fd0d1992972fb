package console

import (
	"bytes"
	"cmp"
	"context"
	"io"
	"reflect"
	"runtime"
	"slices"

	"github.com/a-h/templ"
	"golang.org/x/sync/errgroup"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/protocol/wire"
)

// talk is a conversation as its page shows it.
type talk struct {
	conversation.Transcript
	hub    string
	agents []agent.Agent
	// undelivered are this side's messages that have no place in the log yet.
	undelivered []conversation.Message
	// homes are the spaces with their own projects, in which a settled outcome can be saved.
	homes []outcomeHome
}

type outcomeHome struct {
	space    string
	projects []document.Project
}

func (v *visit) outcomeHomes() (homes []outcomeHome, err error) {
	spaces, err := v.Documents.Spaces(v.who)
	for _, space := range spaces {
		projects, failed := v.Documents.Projects(v.who, space.ID)
		if projects = slices.DeleteFunc(projects, func(p document.Project) bool { return p.Origin != "" }); len(projects) > 0 {
			homes = append(homes, outcomeHome{space.Name, projects})
		}
		err = cmp.Or(err, failed)
	}
	return homes, err
}

// onlooker reads an outcome without its counting as seen, since nobody may be looking at the tab.
func (v *visit) onlooker() auth.Caller {
	return auth.Caller{Name: v.who.Name, Scope: min(v.who.Scope, auth.Read)}
}

func (v *visit) talk() (talk, error) {
	transcript, err := v.Conversations.Show(v.onlooker(), v.item)
	agents, agentsErr := v.speakers()
	t := talk{Transcript: transcript, hub: v.Config.Now().Name, agents: agents}
	if first := slices.IndexFunc(t.Messages, func(m conversation.Message) bool { return m.Pending }); first >= 0 && t.Side == "responder" {
		t.Messages, t.undelivered = t.Messages[:first], t.Messages[first:]
	}
	if conversation.Settled(t.State) && err == nil {
		t.homes, err = v.outcomeHomes()
	}
	return t, cmp.Or(err, agentsErr)
}

func (v *visit) conversation() (page, error) {
	t, err := v.talk()
	follow := func() error {
		work, ctx := errgroup.WithContext(v.ctx)
		within := *v
		within.ctx = ctx
		work.Go(func() error { return within.followMessages(t.Conversation, t.Seq) })
		work.Go(func() error { return within.followStanding(t.Conversation, t.agents) })
		return work.Wait()
	}
	return page{title: t.Topic, body: conversationPage(t), follow: follow}, err
}

// messages renders them on every core, since their Markdown is nearly all of a long page's cost.
func messages(t talk) templ.Component {
	return templ.ComponentFunc(func(_ context.Context, w io.Writer) error {
		var work errgroup.Group
		work.SetLimit(runtime.GOMAXPROCS(0))
		rendered := make([]bytes.Buffer, len(t.Messages))
		for i, m := range t.Messages {
			// A context that templ has seen is not safe to share.
			work.Go(func() error { return message(t.Conversation, m).Render(context.Background(), &rendered[i]) })
		}
		err := work.Wait()
		for i := 0; i < len(rendered) && err == nil; i++ {
			_, err = rendered[i].WriteTo(w)
		}
		return err
	})
}

// followStanding keeps all but the messages up to date. It reads the transcript only when something has changed.
func (v *visit) followStanding(shown conversation.Conversation, agents []agent.Agent) error {
	s := v.screen()
	return v.onChange(v.ctx, func() (bool, error) {
		now, err := v.Conversations.Find(v.who, shown.ID)
		if now.State == conversation.Invited && err == nil {
			var speakers []agent.Agent
			if speakers, err = v.speakers(); !reflect.DeepEqual(speakers, agents) {
				shown.State = ""
			}
		}
		if err != nil || reflect.DeepEqual(now, shown) {
			return false, err
		}
		t, err := v.talk()
		shown, agents = t.Conversation, t.agents
		s.refresh("heading", conversationHeading(t))
		s.refresh("standing", standing(t))
		s.refresh("voice", voice(t))
		return false, cmp.Or(err, s.flush())
	})
}

// followMessages adds the messages after seq, and the draft of the next.
func (v *visit) followMessages(c conversation.Conversation, seq uint64) error {
	batches, err := v.Conversations.Watch(v.ctx, v.onlooker(), c.ID, seq)
	if err != nil {
		return err
	}
	s, side := v.screen(), ""
	var writing *draft
	var tools []toolUse
	for events, err := range batches {
		for _, e := range events {
			switch {
			case e.Type == conversation.EventTurn:
				writing, side, tools = &draft{id: "draft"}, e.Side, nil
				s.set("draft", noDraft())
				s.set("draft", messageDraft(c, e))
			case e.Type == conversation.EventMessage:
				if s.add("messages", message(c, *e.Message)); e.Message.Side == side && !e.Message.Person {
					writing = nil
					s.set("draft", noDraft())
				}
			case e.Conversation != nil && e.Conversation.State != conversation.Active:
				writing = nil
				s.set("draft", noDraft())
			case writing == nil:
			case e.Type == conversation.EventToken:
				writing.say(s, e.Text)
			case e.Type == conversation.EventThinking:
				writing.think(s, e.Text)
			case e.Type == conversation.EventTool:
				tools = noteTool(tools, e)
			}
		}
		if writing != nil && slices.ContainsFunc(events, func(e conversation.Event) bool { return e.Type == conversation.EventTool }) {
			s.set("draft-tools", toolUses("draft-tools", tools))
		}
		if err := cmp.Or(err, s.pace()); err != nil {
			return err
		}
	}
	return nil
}

// toolUse is all that is known of a tool call in a conversation.
type toolUse struct{ name, status string }

func noteTool(tools []toolUse, e conversation.Event) []toolUse {
	if running := slices.Index(tools, toolUse{e.Name, "running"}); running >= 0 && e.Status != "running" {
		tools[running].status = e.Status
	} else if len(tools) < wire.MaxToolUses {
		tools = append(tools, toolUse{e.Name, e.Status})
	}
	return tools
}

func toolsOf(m conversation.Message) (tools []toolUse) {
	for _, use := range m.Tools {
		tools = append(tools, toolUse{use.Name, map[bool]string{true: "failed", false: "done"}[use.Failed]})
	}
	return tools
}
