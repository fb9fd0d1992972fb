package api

import (
	"cmp"
	"context"
	"strconv"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/document"
)

// The bodies of the commands that take one value.
type (
	// Stop declines or terminates a conversation.
	Stop struct {
		Reason string `json:"reason,omitempty" doc:"The peer is told it"`
	}
	// Resume lifts a hold.
	Resume struct {
		Note string `json:"note,omitempty" doc:"For the local agent alone"`
	}
	// Approve signs an outcome.
	Approve struct {
		Digest string `json:"digest,omitempty" doc:"The outcome's, or a start of it. By default that of the outcome last shown"`
	}
	// Reject sends an outcome back.
	Reject struct {
		Comment string `json:"comment,omitempty" doc:"The peer is told it"`
	}
	// Edit replaces an outcome's summary.
	Edit struct {
		Summary string `json:"summary"`
	}
	// Reopen sends the agents back to work.
	Reopen struct {
		Rounds *int `json:"rounds,omitempty" doc:"How many more. By default 3"`
	}
)

type attachmentRequest struct {
	ID   string `path:"id" doc:"The id, or a unique start of it"`
	Name string `path:"name" doc:"Its name, or its SHA-256"`
}

type exportRequest struct {
	ID     string `path:"id" doc:"The id, or a unique start of it"`
	Format string `query:"format" enum:"markdown,json" default:"markdown"`
}

type exported struct {
	Type string `header:"Content-Type"`
	Body []byte
}

func (p Parts) conversationRoutes(r router) {
	c := p.Conversations
	paged(r, "/conversations", "List conversations, newest first", c.List)
	route(r, "POST /conversations", "Invite a peer to a conversation",
		func(_ context.Context, who auth.Caller, in *body[conversation.Start]) (conversation.Conversation, error) {
			return c.Start(who, in.Body)
		})
	withID(r, "GET /conversations/{id}", "Show a conversation with its messages and outcome", c.Show)
	p.watchRoute(r)
	route(r, "GET /conversations/{id}/attachments/{name}", "Read an attachment",
		func(_ context.Context, who auth.Caller, in *attachmentRequest) (conversation.File, error) {
			return c.Attachment(who, in.ID, in.Name)
		})
	register(r, "GET /conversations/{id}/export", "Give the conversation as a signed file",
		func(_ context.Context, who auth.Caller, in *exportRequest) (*exported, error) {
			file, err := c.Export(who, in.ID, in.Format)
			return &exported{map[string]string{conversation.Markdown: "text/markdown; charset=utf-8", conversation.JSON: jsonType}[in.Format], file}, err
		})
	route(r, "POST /conversations/{id}/save", "Publish the outcome as a document",
		func(_ context.Context, who auth.Caller, in *withBody[conversation.Place]) (document.Receipt, error) {
			return c.Save(who, in.ID, p.Documents, in.body())
		})

	command(r, "accept", "Accept an invitation", c.Accept, whole)
	command(r, "decline", "Decline an invitation", c.Decline, func(in Stop) string { return in.Reason })
	withID(r, "POST /conversations/{id}/pause", "Hold a conversation", c.Pause)
	command(r, "resume", "Lift this side's hold", c.Resume, func(in Resume) string { return in.Note })
	command(r, "terminate", "End a conversation with no outcome", c.Terminate, func(in Stop) string { return in.Reason })
	withID(r, "POST /conversations/{id}/takeover", "Speak in place of the local agent", c.TakeOver)
	command(r, "say", "Send a person's message", c.Say, whole)
	withID(r, "POST /conversations/{id}/handback", "Let the local agent speak again", c.HandBack)
	command(r, "approve", "Sign the outcome", c.Approve, func(in Approve) string { return in.Digest })
	command(r, "reject", "Send the outcome back", c.Reject, func(in Reject) string { return in.Comment })
	command(r, "edit", "Replace the summary, and submit the outcome anew", c.Edit, func(in Edit) string { return in.Summary })
	command(r, "reopen", "Drop the outcome, and add rounds", c.Reopen, func(in Reopen) int { return *cmp.Or(in.Rounds, new(conversation.MoreRounds)) })
}

// command adds an operation on a conversation, which takes what value finds in the body.
func command[Body, Value any](r router, verb, summary string,
	handle func(auth.Caller, string, Value) (conversation.Conversation, error), value func(Body) Value,
) {
	route(r, "POST /conversations/{id}/"+verb, summary, func(_ context.Context, who auth.Caller, in *withBody[Body]) (conversation.Conversation, error) {
		return handle(who, in.ID, value(in.body()))
	})
}

func whole[Body any](body Body) Body { return body }

type watchRequest struct {
	ID    string `path:"id" doc:"The id, or a unique start of it"`
	After uint64 `header:"Last-Event-ID" doc:"Leave out the messages up to this seq"`
}

func (p Parts) watchRoute(r router) {
	seq := func(event conversation.Event) string {
		if event.Seq == 0 {
			return ""
		}
		return strconv.FormatUint(event.Seq, 10)
	}
	stream(r, "GET /conversations/{id}/events", "Follow a conversation until it ends", seq,
		func(ctx context.Context, who auth.Caller, in *watchRequest) (batches[conversation.Event], error) {
			return p.Conversations.Watch(ctx, who, in.ID, in.After)
		})
}
