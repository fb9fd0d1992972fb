package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

func (a *app) conversation() *cobra.Command {
	var (
		stop   api.Stop
		resume api.Resume
	)
	cmd := group("conversation", "Start, follow and supervise conversations with peers",
		a.conversationStart(),
		listing(a, a.withRunning, "list", "List conversations, newest first", "/conversations", a.showConversations),
		remote(a, "show ID", "Print a conversation's messages and outcome", 1, get[conversation.Transcript]("/conversations"), a.showTranscript),
		a.connected("watch ID", "Follow a conversation live, until it ends or its outcome waits for people", 1, 1, a.watch),
		a.conversationAttachment(),
		a.conversationAccept(),
		withText(a.supervise("decline", "Decline an invitation", &stop), &stop.Reason, "reason", "what the peer is told"),
		a.supervise("pause", "Hold a conversation, and stop the turn in flight", nil),
		withText(a.supervise("resume", "Lift this side's hold", &resume), &resume.Note, "note", "a private note for the local agent"),
		a.supervise("takeover", "Silence the local agent, and speak for this side yourself", nil),
		a.conversationSay(),
		a.supervise("handback", "Let the local agent speak again", nil),
		withText(a.supervise("terminate", "End a conversation with no outcome", &stop), &stop.Reason, "reason", "what the peer is told"))
	cmd.AddCommand(a.outcomeCommands()...)
	return cmd
}

func (a *app) conversationStart() *cobra.Command {
	var request conversation.Start
	var part partFlags
	var rounds int
	var cmd *cobra.Command
	cmd = remote(a, "start PEER --topic TOPIC", "Invite a peer to a conversation, and print its id", 1,
		func(ctx context.Context, hub client.Client, args []string) (conversation.Conversation, error) {
			if request.Peer = args[0]; cmd.Flags().Changed("rounds") {
				request.Rounds = &rounds
			}
			var err error
			if request.Part, err = part.read(); err != nil {
				return conversation.Conversation{}, err
			}
			return client.Post[conversation.Conversation](ctx, hub, "/conversations", request)
		},
		func(started conversation.Conversation) {
			a.out.printf("%s\n", started.ID)
			if started.Pending {
				a.progress.printf("%s is offline, and will get the invitation when it is back.\n", started.Peer)
			}
			a.progress.printf("Follow it with `hubbub conversation watch %.8s`.\n", started.ID)
		})
	flags := cmd.Flags()
	part.register(cmd)
	flags.StringVar(&request.Topic, "topic", "", "what it is about")
	flags.StringVar(&request.Goal, "goal", "", "what it should reach; the peer sees this too")
	flags.StringVar(&request.With, "with", "", "the peer's agent that is wanted")
	flags.IntVar(&rounds, "rounds", 0, "the most rounds, each one message from each side (default 10, or limits.rounds)")
	_ = cmd.MarkFlagRequired("topic")
	return cmd
}

func (a *app) conversationAccept() *cobra.Command {
	var part partFlags
	cmd := a.change("accept ID", "Accept an invitation", 1, func(context.Context, client.Client, []string) (any, error) { return part.read() })
	part.register(cmd)
	return cmd
}

func (a *app) conversationSay() *cobra.Command {
	var said conversation.Said
	var data string
	cmd := a.change("say ID TEXT", "Send a message of your own, after a takeover", 2, func(_ context.Context, _ client.Client, args []string) (any, error) {
		if said.Text, said.Type = args[1], strings.ToLower(said.Type); data != "" && json.Unmarshal([]byte(data), &said.Data) != nil {
			return nil, refusal.Invalid.Errorf("--data is not JSON")
		}
		return said, nil
	})
	return withText(withText(cmd, &said.Type, "type", "message (the default), proposal, decision or close"), &data, "data", "JSON that goes with it")
}

func (a *app) conversationAttachment() *cobra.Command {
	return remote(a, "attachment ID NAME", "Print an attachment", 2,
		func(ctx context.Context, hub client.Client, args []string) (conversation.File, error) {
			return client.Get[conversation.File](ctx, hub, client.Path("conversations", args[0], "attachments", args[1]))
		},
		func(file conversation.File) { a.out.file(file.Text) })
}

// supervise makes a command that changes one conversation. Its flags fill in body.
func (a *app) supervise(verb, summary string, body any) *cobra.Command {
	return a.change(verb+" ID", summary, 1, func(context.Context, client.Client, []string) (any, error) { return body, nil })
}

// change is supervise for a body that takes some work.
func (a *app) change(use, summary string, arguments int, body request[any]) *cobra.Command {
	verb, _, _ := strings.Cut(use, " ")
	return remote(a, use, summary, arguments,
		func(ctx context.Context, hub client.Client, args []string) (conversation.Conversation, error) {
			in, err := body(ctx, hub, args)
			if err != nil {
				return conversation.Conversation{}, err
			}
			return client.Post[conversation.Conversation](ctx, hub, client.Path("conversations", args[0], verb), in)
		},
		func(c conversation.Conversation) { a.out.printf("%s\n", standing(c)) })
}

func (a *app) showConversations(list []conversation.Conversation) {
	table(a, list, "No conversations yet. Start one with `hubbub conversation start`.", "ID PEER STATE ROUND UPDATED TOPIC",
		func(c conversation.Conversation) []string {
			state := c.State
			if c.Waits != "" || c.Held || c.TakenOver && c.Turn == c.Side {
				state += ", waits for you"
			} else if c.Pending {
				state += ", pending"
			}
			return []string{c.ID, c.Peer, state, fmt.Sprintf("%d/%d", c.Round, c.Rounds), when(c.Updated), fmt.Sprintf("%.60s", c.Topic)}
		})
}

func (a *app) showTranscript(t conversation.Transcript) {
	s := stage{out: a.out}
	s.opening(t.Conversation)
	for _, message := range t.Messages {
		s.message(message)
	}
	s.ending(t.Conversation, t.Outcome)
	if t.State == conversation.Rejected { // The last one has been shown.
		t.Rejections = t.Rejections[:max(len(t.Rejections)-1, 0)]
	}
	for _, rejection := range t.Rejections {
		a.out.printf("%s rejected an earlier outcome: %s\n", rejection.Hub, indented(cmp.Or(rejection.Comment, "no reason given")))
	}
	for _, late := range t.Late {
		a.out.printf("%s\n", strings.TrimSuffix(fmt.Sprintf("The %s by %s came too late, and changed nothing: %s", late.Action, late.Hub, indented(late.Text)), ": "))
	}
}

func (a *app) watch(ctx context.Context, hub client.Client, args []string) error {
	s := stage{out: a.out}
	for event, err := range hub.Watch(ctx, args[0]) {
		if err == nil {
			err = a.print(event, func() { s.play(event) })
		}
		if err != nil || event.Outcome != nil { // What follows an outcome is up to people, and may take days.
			return err
		}
	}
	return nil
}
