package model

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptrace"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/outbound"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// bytesPerToken estimates a call that the server did not count.
const bytesPerToken = 4

// Client calls model servers, and reuses its connections.
type Client struct {
	// Store keeps what replies have shown of their models. Without one, each call is a model's first.
	Store *store.Store
	// Outbound carries the requests.
	Outbound outbound.Live

	http http.Client
	key  func(name string) string
}

// NewClient makes a Client that finds a model's key by its name.
func NewClient(key func(name string) string) *Client {
	c := &Client{key: key}
	c.http = http.Client{Transport: &c.Outbound, CheckRedirect: stayOnHost}
	return c
}

// stayOnHost is stricter than net/http, which would hand another host the prompt and any header that it does not know for a key.
func stayOnHost(next *http.Request, via []*http.Request) error {
	from, to := via[len(via)-1].URL, next.URL
	if to.Host != from.Host || to.Scheme != from.Scheme && to.Scheme != "https" || next.Method != http.MethodPost || len(via) > 5 {
		return http.ErrUseLastResponse
	}
	return nil
}

// Close drops the idle connections.
func (c *Client) Close() { c.http.CloseIdleConnections() }

// attempt sends one request, and reads its answer.
func (c *Client) attempt(ctx context.Context, model config.Model, secrets secrets, request Request) (Reply, error) {
	ctx, patience := watch(ctx)
	defer patience.stop()
	patience.expect("no connection", "connect_timeout", model.ConnectTimeout)
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{GotConn: func(httptrace.GotConnInfo) {
		patience.expect("no first token", "first_token_timeout", model.FirstTokenTimeout)
	}})
	post, err := newPost(ctx, model, secrets, request)
	if err != nil {
		return Reply{}, err
	}
	asked, began := Reply{Tokens: int(post.ContentLength) / bytesPerToken}, time.Now()
	response, err := c.http.Do(post)
	if err != nil && ctx.Err() != nil {
		return asked, fmt.Errorf("%s: %w", post.URL.Host, context.Cause(ctx))
	} else if err != nil { // Unwrapped, as the URL may hold a key.
		return Reply{}, unreachable(post.URL.Host, errors.Unwrap(err), time.Since(began))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK || strings.Contains(response.Header.Get("Content-Type"), "html") {
		return Reply{}, rejection(response)
	}
	request.habit = c.habitOf(model)
	reply, err := readStream(response.Body, model, request, func() { patience.expect("no more tokens", "idle_timeout", model.IdleTimeout) })
	if c.learn(model, request, reply); err != nil && ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	if reply.Model, reply.ServerModel = model.Name, model.Model; !reply.counted {
		reply.Tokens += asked.Tokens
	}
	return reply, err
}
