package model

import (
	"bytes"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/config"
)

// object is JSON whose keys depend on the server.
type object = map[string]any

// api is all that differs between the two kinds of server.
type api struct {
	path      func(base string) string
	authorize func(header http.Header, key string)
	// headers and defaults are what a model's `headers` and `body` go over.
	headers  map[string]string
	defaults object
	encode   func(body object, model config.Model, request Request)
	decode   func(a *assembly, event []byte) error
}

func apiOf(model config.Model) *api {
	if model.API == config.Anthropic {
		return &anthropic
	}
	return &openAI
}

// bodyOf lays a model's `body` over the defaults. A null there leaves its field out.
func bodyOf(model config.Model, defaults object) object {
	body := maps.Clone(defaults)
	maps.Copy(body, model.Body)
	maps.DeleteFunc(body, func(_ string, value any) bool { return value == nil })
	body["model"] = model.Model
	return body
}

func newPost(ctx context.Context, model config.Model, secrets secrets, request Request) (*http.Request, error) {
	api := apiOf(model)
	body := bodyOf(model, api.defaults)
	body["stream"] = true
	api.encode(body, model, request)
	return postTo(ctx, model, secrets, api.path, "text/event-stream", body)
}

// postTo makes a request to a path of a model's server, with its key and its headers.
func postTo(ctx context.Context, model config.Model, secrets secrets, path func(base string) string, accept string, body object) (*http.Request, error) {
	api := apiOf(model)
	encoded, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}

	address, err := url.Parse(model.URL)
	if err != nil {
		return nil, err
	}
	address.Path = path(strings.TrimRight(address.Path, "/"))
	post, err := http.NewRequestWithContext(ctx, http.MethodPost, address.String(), bytes.NewReader(encoded))
	if err != nil {
		return nil, err
	}
	post.Header.Set("Content-Type", "application/json")
	post.Header.Set("Accept", accept)
	for name, value := range api.headers {
		post.Header.Set(name, value)
	}
	if model.Key != "" && !slices.Contains(model.HeaderSecrets(), model.Key) {
		api.authorize(post.Header, secrets[model.Key])
	}
	for name, value := range model.Headers {
		post.Header.Set(name, config.FillSecrets(value, secrets))
	}
	return post, nil
}
