package api

import (
	"context"
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/document/onboarding"
)

// NewSpace asks for a space.
type NewSpace struct {
	Name string `json:"name"`
}

// NewShare offers a project.
type NewShare struct {
	Peer    string   `json:"peer"`
	Configs []string `json:"configs,omitempty" doc:"Which of the configs dev, test and prod are sent too. By default none"`
}

type searchRequest struct {
	Name    string `path:"name" doc:"The space's name, or its id"`
	Text    string `query:"q"`
	Type    string `query:"doc_type"`
	Project string `query:"subproject_id"`
	Limit   int    `query:"limit" doc:"By default 10, and at most 50"`
}

type onboardingRequest struct {
	Name    string `path:"name" doc:"The space's name, or its id"`
	Client  string `query:"client" default:"kiro"`
	Project string `query:"project" required:"true" doc:"Its name"`
}

type documentsRequest struct {
	Name   string `path:"name" doc:"The project's id"`
	Cursor string `query:"cursor" maxLength:"200" doc:"The TYPE or TYPE/VARIANT to start from, as the Next-Cursor of the page before gives it"`
	Limit  int    `query:"limit" default:"100" minimum:"1" maximum:"1000"`
}

type updatesRequest struct {
	Name   string `path:"name" doc:"The project's id"`
	Merged bool   `query:"merged" doc:"One diff for each document, and no content"`
	Wait   int    `query:"wait" maximum:"300" doc:"Seconds to wait, if there is none"`
}

type itemRequest struct {
	Name string `path:"name" doc:"The project's id"`
	Item string `path:"item"`
}

// onItem adds an operation on something of a project's.
func onItem[Out any](r router, pattern, summary string, handle func(auth.Caller, string, string) (Out, error)) {
	route(r, pattern, summary, func(_ context.Context, who auth.Caller, in *itemRequest) (Out, error) {
		return handle(who, in.Name, in.Item)
	})
}

func (p Parts) spaceRoutes(r router) {
	d := p.Documents
	read(r, "/spaces", "List the spaces", d.Spaces)
	route(r, "POST /spaces", "Make a space, or find the one with that name", func(_ context.Context, who auth.Caller, in *body[NewSpace]) (document.Space, error) {
		return d.CreateSpace(who, in.Body.Name)
	})
	onName(r, "GET /spaces/{name}", "List a space's projects with their documents", d.Overview)
	onName(r, "GET /spaces/{name}/projects", "List a space's projects", d.Projects)
	withName(r, "POST /spaces/{name}/projects", "Register a project, or find the one with that name", d.Register)
	onItem(r, "GET /spaces/{name}/projects/{item}", "Find a project by its name", d.ProjectNamed)
	route(r, "GET /spaces/{name}/search", "Search a space's documents", func(ctx context.Context, who auth.Caller, in *searchRequest) ([]document.Hit, error) {
		return d.Search(ctx, who, document.Query{Space: in.Name, Text: in.Text, Type: in.Type, Project: in.Project, Limit: in.Limit})
	})
	route(r, "GET /spaces/{name}/onboarding", "Give a coding agent's instructions and push script",
		func(ctx context.Context, who auth.Caller, in *onboardingRequest) (onboarding.Files, error) {
			return d.Onboard(who, URLOf(ctx), in.Name, in.Project, in.Client)
		})

	onName(r, "GET /projects/{name}", "Show a project, by its id", d.Project)
	onName(r, "DELETE /projects/{name}", "Delete a project with its documents", d.RemoveProject)
	register(r, "GET /projects/{name}/documents", "List a project's documents, by name", func(_ context.Context, who auth.Caller, in *documentsRequest) (*page[document.Listed], error) {
		listed, next, err := d.ListFrom(who, in.Name, in.Cursor, in.Limit)
		return &page[document.Listed]{next, listed}, err
	})
	onName(r, "GET /projects/{name}/checklist", "Say which documents a project lacks", d.Checklist)
	onName(r, "GET /projects/{name}/subscriptions", "List a project's subscriptions", d.Subscriptions)
	withName(r, "POST /projects/{name}/subscriptions", "Subscribe to a document, or to a type", d.Subscribe)
	onItem(r, "DELETE /projects/{name}/subscriptions/{item}", "Remove a subscription", d.Unsubscribe)
	route(r, "GET /projects/{name}/updates", "List a project's unread updates", func(ctx context.Context, who auth.Caller, in *updatesRequest) ([]document.Update, error) {
		ctx, cancel := context.WithTimeout(ctx, time.Duration(in.Wait)*time.Second)
		defer cancel()
		return d.AwaitUpdates(ctx, who, in.Name, document.Wanted{Merged: in.Merged, URL: URLOf(ctx)})
	})
	onItem(r, "POST /projects/{name}/updates/{item}/ack", "Mark an update as read", d.Acknowledge)
	onName(r, "GET /projects/{name}/tasks", "List a project's open review tasks", d.Tasks)
	onItem(r, "POST /projects/{name}/tasks/{item}/complete", "Close a task", d.Complete)

	paged(r, "/shares", "List the projects that are shared with peers, and by them, newest first",
		newestFirst(d.Shares, func(s document.Share) time.Time { return s.Created }))
	withName(r, "POST /projects/{name}/shares", "Offer a project to a peer", func(who auth.Caller, id string, in NewShare) (document.Share, error) {
		return d.Share(who, id, in.Peer, in.Configs)
	})
	onItem(r, "DELETE /projects/{name}/shares/{item}", "Stop sharing with the peer that has this name", d.Unshare)
}
