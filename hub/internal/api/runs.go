package api

import (
	"context"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/auth"
)

func (p Parts) runRoutes(r router) {
	paged(r, "/runs", "List runs, newest first", p.Agents.Runs)
	withID(r, "GET /runs/{id}", "Show a run and its steps", p.Agents.Show)
	route(r, "POST /runs/{id}/cancel", "Stop a run, with its delegates", func(ctx context.Context, who auth.Caller, in *byID) (agent.Run, error) {
		return p.Agents.Cancel(ctx, who, in.ID)
	})
}
