package api

import (
	"context"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Shelf is exported so that huma finds its field where it is embedded.
type Shelf struct {
	Name string `path:"name" doc:"An agent, or @team for the notes that are published"`
}

type memoriesRequest struct {
	Shelf
	Type string `query:"type" default:"note" enum:"note,message"`
	PageRequest
}

type recallRequest struct {
	Shelf
	Query string `query:"query" required:"true"`
	Limit int    `query:"limit" default:"10" minimum:"1" maximum:"100"`
}

type graphRequest struct {
	Shelf
	memory.Walk
}

func (p Parts) memoryRoutes(r router) {
	m := p.Memories
	register(r, "GET /agents/{name}/memories", "List an agent's notes or messages, newest first", func(_ context.Context, who auth.Caller, in *memoriesRequest) (*page[memory.Memory], error) {
		return pageOf(m.List(who, in.Name, in.Type, store.Page(in.PageRequest)))
	})
	withName(r, "POST /agents/{name}/memories", "Give an agent a note", m.Add)
	route(r, "DELETE /agents/{name}/memories", "Have an agent forget everything", func(ctx context.Context, who auth.Caller, in *byName) (memory.Forgotten, error) {
		return m.ForgetAll(context.WithoutCancel(ctx), who, in.Name)
	})
	route(r, "GET /agents/{name}/memories/search", "Find what an agent remembers of something", func(ctx context.Context, who auth.Caller, in *recallRequest) ([]memory.Found, error) {
		return m.Search(ctx, who, in.Name, in.Query, in.Limit)
	})
	route(r, "GET /agents/{name}/memories/graph", "Give the relations that an agent knows", func(_ context.Context, who auth.Caller, in *graphRequest) (memory.Graph, error) {
		return m.Graph(who, in.Name, in.Walk)
	})
	onName(r, "GET /agents/{name}/memories/status", "Say when an agent reflects, and how the embeddings stand", m.Status)
	route(r, "POST /agents/{name}/reflect", "Have an agent turn its new messages into notes, and wait for that", func(ctx context.Context, who auth.Caller, in *byName) (memory.Reflected, error) {
		return m.Reflect(ctx, who, in.Name)
	})
	withID(r, "GET /memories/{id}", "Show a memory", m.Show)
	route(r, "POST /memories/{id}", "Correct a note", func(_ context.Context, who auth.Caller, in *withBody[memory.Correction]) (memory.Memory, error) {
		return m.Correct(who, in.ID, in.body())
	})
	route(r, "DELETE /memories/{id}", "Forget a memory, and what repeats it", func(ctx context.Context, who auth.Caller, in *byID) (memory.Forgotten, error) {
		return m.Forget(context.WithoutCancel(ctx), who, in.ID)
	})
}
