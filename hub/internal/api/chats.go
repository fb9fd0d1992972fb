package api

import (
	"cmp"
	"context"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/store"
)

type followRequest struct {
	ID    string `path:"id" doc:"The id, or a unique start of it"`
	After string `header:"Last-Event-ID" doc:"Leave out the events up to this one"`
}

type turnsRequest struct {
	ID string `path:"id" doc:"The id, or a unique start of it"`
	PageRequest
}

func (p Parts) chatRoutes(r router) {
	cursor := func(event chat.Event) string { return event.Cursor.String() }
	route(r, "POST /chat", "Say something to an agent, and get its run at once", func(_ context.Context, who auth.Caller, in *body[chat.Message]) (agent.Run, error) {
		return p.Chats.Send(who, in.Body)
	})
	stream(r, "POST /chat/stream", "Say something to an agent, and follow its run", cursor,
		func(ctx context.Context, who auth.Caller, in *body[chat.Message]) (batches[chat.Event], error) {
			run, err := p.Chats.Send(who, in.Body)
			return p.Chats.Events(ctx, run, chat.Cursor{}), err
		})
	stream(r, "GET /runs/{id}/events", "Follow a chat's run, from its start or from an event", cursor,
		func(ctx context.Context, who auth.Caller, in *followRequest) (batches[chat.Event], error) {
			run, err := p.Chats.Find(who, in.ID)
			after, cursorErr := chat.ParseCursor(in.After)
			return p.Chats.Events(ctx, run, after), cmp.Or(err, cursorErr)
		})
	paged(r, "/threads", "List threads, newest first", p.Chats.List)
	withID(r, "GET /threads/{id}", "Show a thread", p.Chats.Show)
	register(r, "GET /threads/{id}/turns", "List a thread's turns, newest first",
		func(_ context.Context, who auth.Caller, in *turnsRequest) (*page[chat.Turn], error) {
			return pageOf(p.Chats.Turns(who, in.ID, store.Page(in.PageRequest)))
		})
}
