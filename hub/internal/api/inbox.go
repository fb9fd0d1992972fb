package api

import (
	"context"

	"github.com/hubbub/hubbub/hub/internal/approval"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

func (p Parts) inboxRoutes(r router) {
	paged(r, "/approvals", "List what waits for a person, newest first", p.Inbox.List)
	withID(r, "GET /approvals/{id}", "Show a question", p.Inbox.Show)
	for verb, yes := range map[string]bool{"approve": true, "reject": false} {
		route(r, "POST /approvals/{id}/"+verb, "Answer a question: "+verb,
			func(ctx context.Context, who auth.Caller, in *withBody[approval.Answer]) (approval.Approval, error) {
				return p.Inbox.Decide(ctx, who, in.ID, yes, in.body())
			})
	}
}

type standingRequest struct {
	Agent string `path:"agent"`
	Tool  string `path:"tool"`
}

func (p Parts) standingRoutes(r router) {
	read(r, "/standing-approvals", "List the tools that are approved for an agent from now on", p.Tools.Standings)
	route(r, "DELETE /standing-approvals/{agent}/{tool}", "Revoke a standing approval",
		func(_ context.Context, who auth.Caller, in *standingRequest) (tool.Standing, error) {
			return p.Tools.Revoke(who, in.Agent, in.Tool)
		})
}
