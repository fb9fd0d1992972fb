package api

import (
	"cmp"
	"context"
	"time"

	"github.com/danielgtaylor/huma/v2"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/workflow"
)

type startRequest struct {
	Name string `path:"name"`
	Body *workflow.Start
}

type webhookRequest struct {
	Name    string `path:"name"`
	Key     string `header:"Idempotency-Key" doc:"A delivery with a key that has come before starts nothing"`
	RawBody []byte
}

type executionsRequest struct {
	Workflow string `query:"workflow" doc:"Only this one's"`
	PageRequest
}

type executionRequest struct {
	ID    string `path:"id" doc:"The id, or a unique start of it"`
	After uint64 `query:"after" doc:"Wait, for up to 25 seconds, until its seq is past this"`
}

func (p Parts) workflowRoutes(r router) {
	w := p.Workflows
	read(r, "/workflows", "List the workflows, with their steps and triggers", w.Catalog)
	route(r, "POST /workflows/{name}/run", "Start an execution", func(_ context.Context, who auth.Caller, in *startRequest) (workflow.Execution, error) {
		return w.Start(who, in.Name, *cmp.Or(in.Body, &workflow.Start{}))
	})
	register(r, "POST /workflows/{name}/webhook", "Start an execution with any JSON or text", func(_ context.Context, who auth.Caller, in *webhookRequest) (*body[workflow.Delivered], error) {
		delivered, err := w.Deliver(who, in.Name, in.Key, in.RawBody)
		return &body[workflow.Delivered]{delivered}, err
	}, optionalBody)
	register(r, "GET /executions", "List executions, newest first", func(_ context.Context, who auth.Caller, in *executionsRequest) (*page[workflow.Execution], error) {
		return pageOf(w.List(who, in.Workflow, store.Page(in.PageRequest)))
	})
	route(r, "GET /executions/{id}", "Show an execution, with its steps and its whiteboard", func(ctx context.Context, who auth.Caller, in *executionRequest) (workflow.Detail, error) {
		ctx, cancel := context.WithTimeout(ctx, 25*time.Second)
		defer cancel()
		return w.Await(ctx, who, in.ID, in.After)
	})
	withID(r, "POST /executions/{id}/cancel", "Stop an execution", w.Cancel)
	withID(r, "POST /executions/{id}/retry", "Take a failed execution up from the steps that failed", w.Retry)
}

// optionalBody undoes what huma does to every raw body in registering it.
func optionalBody(api *huma.OpenAPI, o *huma.Operation) {
	raw := new(huma.RequestBody)
	o.RequestBody = raw
	api.OnAddOperation = append(api.OnAddOperation, func(*huma.OpenAPI, *huma.Operation) { raw.Required = false })
}
