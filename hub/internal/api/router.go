package api

import (
	"cmp"
	"context"
	"log/slog"
	"net/http"
	"path"
	"reflect"
	"strings"
	"sync"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/version"
)

// maxBody leaves room for the most context and attachments that the settings can allow.
const maxBody = 48 << 20

const jsonType = "application/json"

// router adds operations to the mux and to the OpenAPI description at once.
type router struct {
	mux       *http.ServeMux
	log       *slog.Logger
	described *[]func(huma.API)
}

// newRouter serves the description of all that is added to it.
func newRouter(mux *http.ServeMux, log *slog.Logger) router {
	const at = "/api/openapi"
	r := router{mux, log, new([]func(huma.API))}
	description := whenAsked(at, func(api huma.API) {
		for _, add := range *r.described {
			add(api)
		}
	})
	for _, form := range []string{".json", ".yaml", "-3.0.json", "-3.0.yaml"} {
		mux.Handle("GET "+at+form, description)
	}
	return r
}

func (r router) describe(add func(huma.API)) { *r.described = append(*r.described, add) }

// whenAsked builds an API at its first request, since deriving every operation's schemas would be a quarter
// of a hub's start. Each has schemas of its own, as huma's cannot be added to while a request reads them.
func whenAsked(describedAt string, add func(huma.API)) http.Handler {
	built := sync.OnceValue(func() http.Handler {
		mux := http.NewServeMux()
		add(humago.New(mux, huma.Config{
			OpenAPIPath:   describedAt,
			Formats:       huma.DefaultFormats,
			DefaultFormat: jsonType,
			OpenAPI: &huma.OpenAPI{
				OpenAPI:  "3.1.0",
				Info:     &huma.Info{Title: "Hubbub", Version: version.String()},
				Security: []map[string][]string{{"token": {}}},
				Components: &huma.Components{
					Schemas:         huma.NewMapRegistry("#/components/schemas/", schemaName),
					SecuritySchemes: map[string]*huma.SecurityScheme{"token": {Type: "http", Scheme: "bearer"}},
				},
			},
		}))
		return mux
	})
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { built().ServeHTTP(w, r) })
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
func register[In, Out any](r router, pattern, summary string, handle func(context.Context, auth.Caller, *In) (*Out, error), edits ...func(*huma.OpenAPI, *huma.Operation)) {
	method, route, _ := strings.Cut(pattern, " ")
	add := func(api huma.API) {
		operation := huma.Operation{
			OperationID: huma.GenerateOperationID(method, route, new(Out)), Method: method, Path: "/api" + route, Summary: summary,
			MaxBodyBytes: maxBody, BodyReadTimeout: bodyTime,
		}
		for _, edit := range edits {
			edit(api.OpenAPI(), &operation)
		}
		huma.Register(api, operation, func(ctx context.Context, in *In) (*Out, error) {
			exchangeOf(ctx).operation = pattern
			out, err := handle(ctx, CallerOf(ctx), in)
			if err == nil {
				return out, nil
			}
			return nil, Failed(ctx, r.log, pattern, err)
		})
	}
	r.describe(add)
	r.mux.Handle(method+" /api"+route, whenAsked("", add))
}

// contentOf describes a body that is a T.
func contentOf[T any](api *huma.OpenAPI, mediaType string) map[string]*huma.MediaType {
	return map[string]*huma.MediaType{mediaType: {Schema: api.Components.Schemas.Schema(reflect.TypeFor[T](), true, "")}}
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
