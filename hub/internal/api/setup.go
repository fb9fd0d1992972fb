package api

import (
	"context"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/setup"
)

func (p Parts) setupRoutes(r router) {
	read(r, "/agent-templates", "List the bundled files that a new agent can be copied from", p.Setup.Templates)
	onName(r, "GET /agents/{name}", "Read an agent's file", p.Setup.Agent)
	withName(r, "POST /agents/{name}", "Write an agent's file, if it then loads", p.Setup.SaveAgent)
	onName(r, "DELETE /agents/{name}", "Delete an agent's file", p.Setup.RemoveAgent)
	read(r, "/models", "List the models", p.Setup.ListModels)
	withName(r, "POST /models/{name}", "Add a model, or change one", p.Setup.SaveModel)
	onName(r, "DELETE /models/{name}", "Remove a model", p.Setup.RemoveModel)
	route(r, "POST /models/{name}/test", "Check that a model answers", func(ctx context.Context, who auth.Caller, in *byName) (setup.Trial, error) {
		return p.Setup.TestModel(ctx, who, in.Name)
	})
	onName(r, "POST /starters/{name}", "Write a starter's files, and make its grants", p.Setup.Start)
}
