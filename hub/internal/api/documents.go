package api

import (
	"cmp"
	"context"

	"github.com/danielgtaylor/huma/v2"
	"github.com/segmentio/encoding/json"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/document"
)

// DocumentRequest is exported so that huma finds its fields where it is embedded.
type DocumentRequest struct {
	Project string `path:"project"`
	Type    string `path:"type"`
	Space   string `query:"space_id" doc:"If it is given, the document must be in it"`
	variant string
}

// Resolve reads the part of the path that only some routes have.
func (r *DocumentRequest) Resolve(ctx huma.Context) []error {
	r.variant = ctx.Param("variant")
	return nil
}

func (r *DocumentRequest) ref() document.Ref {
	id := r.Project + "/" + r.Type
	if r.variant != "" {
		id += "/" + r.variant
	}
	return document.Ref{DocID: document.ID(id), Space: r.Space}
}

type versionRequest struct {
	DocumentRequest
	Version int  `query:"version" doc:"By default the latest"`
	Raw     bool `query:"raw" doc:"Give the text alone"`
}

type versionsRequest struct {
	DocumentRequest
	PageRequest
}

type diffRequest struct {
	DocumentRequest
	From int  `query:"from" doc:"By default the version before to"`
	To   int  `query:"to" doc:"By default the latest"`
	Raw  bool `query:"raw" doc:"Give the diff alone"`
}

// Publish names a draft.
type Publish struct {
	DocID   document.ID `json:"doc_id"`
	Version int         `json:"version"`
}

func (p Parts) documentRoutes(r router) {
	d := p.Documents
	p.pushRoute(r)
	route(r, "POST /drafts/publish", "Publish a draft", func(_ context.Context, who auth.Caller, in *body[Publish]) (document.Receipt, error) {
		return d.Publish(who, in.Body.DocID.Project(), in.Body.DocID, in.Body.Version)
	})
	for _, at := range []string{"/documents/{project}/{type}", "/documents/{project}/{type}/{variant}"} {
		orRaw(r, "GET "+at, "Read a document", func(who auth.Caller, in *versionRequest) (document.Content, *string, error) {
			found, err := d.Get(who, in.ref(), in.Version)
			return found, map[bool]*string{true: &found.Text}[in.Raw], err
		})
		orRaw(r, "GET "+at+"/diff", "Compare two versions", func(who auth.Caller, in *diffRequest) (document.Diff, *string, error) {
			found, err := d.Diff(who, in.ref(), in.From, in.To)
			return found, map[bool]*string{true: &found.Diff}[in.Raw], err
		})
		register(r, "GET "+at+"/versions", "List a document's versions, oldest first", func(_ context.Context, who auth.Caller, in *versionsRequest) (*page[document.Version], error) {
			return pageOf(d.Versions(who, in.ref(), in.Cursor, in.Limit))
		})
		route(r, "DELETE "+at, "Hide a document, and keep its history", func(_ context.Context, who auth.Caller, in *DocumentRequest) (document.Receipt, error) {
			return d.Delete(who, in.Project, in.ref().DocID)
		})
	}
}

// orRaw adds an operation that answers with JSON or, where handle gives one, with a bare text.
func orRaw[In, Out any](r router, pattern, summary string, handle func(auth.Caller, *In) (Out, *string, error)) {
	register(r, pattern, summary, func(_ context.Context, who auth.Caller, in *In) (*exported, error) {
		out, raw, err := handle(who, in)
		if raw != nil || err != nil {
			return &exported{"text/plain; charset=utf-8", []byte(*cmp.Or(raw, new("")))}, err
		}
		text, err := json.Marshal(out)
		return &exported{jsonType, text}, err
	}, func(api *huma.OpenAPI, o *huma.Operation) {
		o.Responses = map[string]*huma.Response{"200": {Description: "OK", Content: contentOf[Out](api, jsonType)}}
	})
}
