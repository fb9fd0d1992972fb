package api

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"path"
	"reflect"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/version"
)

// maxBody leaves room for the most context and attachments that the settings can allow.
const maxBody = 48 << 20

// router adds operations to the mux and to the OpenAPI description at once.
type router struct {
	mux  *http.ServeMux
	huma huma.API
	log  *slog.Logger
}

func newRouter(mux *http.ServeMux, log *slog.Logger) router {
	return router{mux: mux, log: log, huma: humago.New(mux, huma.Config{
		OpenAPIPath:   "/api/openapi",
		Formats:       huma.DefaultFormats,
		DefaultFormat: "application/json",
		OpenAPI: &huma.OpenAPI{
			OpenAPI:  "3.1.0",
			Info:     &huma.Info{Title: "Hubbub", Version: version.String()},
			Security: []map[string][]string{{"token": {}}},
			Components: &huma.Components{
				Schemas:         huma.NewMapRegistry("#/components/schemas/", schemaName),
				SecuritySchemes: map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}},
			},
		},
	})}
}

// schemaName gives "peer.Agent", since packages share type names.
func schemaName(t reflect.Type, hint string) string {
	for t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if t.Name() == "" {
		return huma.DefaultSchemaNamer(t, hint)
	}
	return path.Base(t.PkgPath()) + "." + t.Name()
}

// register adds an operation at "METHOD /path", under /api.
func register[In, Out any](r router, pattern, summary string, handle func(context.Context, auth.Caller, *In) (*Out, error), edits ...func(*huma.Operation)) {
	method, route, _ := strings.Cut(pattern, " ")
	operation := huma.Operation{
		OperationID: huma.GenerateOperationID(method, route, new(Out)), Method: method, Path: "/api" + route, Summary: summary,
		MaxBodyBytes: maxBody, BodyReadTimeout: bodyTime,
	}
	for _, edit := range edits {
		edit(&operation)
	}
	huma.Register(r.huma, operation, func(ctx context.Context, in *In) (*Out, error) {
		exchangeOf(ctx).operation = pattern
		out, err := handle(ctx, CallerOf(ctx), in)
		if err == nil {
			return out, nil
		}
		return nil, Failed(ctx, r.log, pattern, err)
	})
}

// Failed gives an operation's error in the API's form, and logs it if the fault is the hub's.
func Failed(ctx context.Context, log *slog.Logger, operation string, err error) *Error {
	if refusal.CodeOf(err) == refusal.Internal && ctx.Err() == nil {
		log.Error("a request failed", "operation", operation, "error", err)
	}
	return ErrorOf(err)
}

type body[T any] struct{ Body T }

// route adds an operation that answers with JSON.
func route[In, Out any](r router, pattern, summary string, handle func(context.Context, auth.Caller, *In) (Out, error)) {
	register(r, pattern, summary, func(ctx context.Context, who auth.Caller, in *In) (*body[Out], error) {
		out, err := handle(ctx, who, in)
		return &body[Out]{out}, err
	})
}

// read adds a GET that needs only the caller.
func read[Out any](r router, at, summary string, handle func(auth.Caller) (Out, error)) {
	route(r, "GET "+at, summary, func(_ context.Context, who auth.Caller, _ *struct{}) (Out, error) { return handle(who) })
}

type byID struct {
	ID string `path:"id" doc:"The id, or a unique start of it"`
}

// withBody is a request whose body may be left out.
type withBody[Body any] struct {
	ID   string `path:"id" doc:"The id, or a unique start of it"`
	Body *Body
}

func (w *withBody[Body]) body() Body { return *cmp.Or(w.Body, new(Body)) }

// withID adds an operation that needs only an id.
func withID[Out any](r router, pattern, summary string, handle func(auth.Caller, string) (Out, error)) {
	route(r, pattern, summary, func(_ context.Context, who auth.Caller, in *byID) (Out, error) { return handle(who, in.ID) })
}

type byName struct {
	Name string `path:"name"`
}

type named[Body any] struct {
	Name string `path:"name"`
	Body Body
}

// withName adds an operation on something that has a name, with a body.
func withName[Body, Out any](r router, pattern, summary string, handle func(auth.Caller, string, Body) (Out, error)) {
	route(r, pattern, summary, func(_ context.Context, who auth.Caller, in *named[Body]) (Out, error) {
		return handle(who, in.Name, in.Body)
	})
}

// onName adds an operation that needs only a name.
func onName[Out any](r router, pattern, summary string, handle func(auth.Caller, string) (Out, error)) {
	route(r, pattern, summary, func(_ context.Context, who auth.Caller, in *byName) (Out, error) { return handle(who, in.Name) })
}
