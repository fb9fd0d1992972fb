package model

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/config"
)

const maxBackOff = 8 * time.Second

// Complete streams one reply. Until something has been passed to Say or Think,
// a failure may be tried again, and then goes to the model's fallback.
// A call that fails gives only its cost.
func (c *Client) Complete(ctx context.Context, model config.Model, request Request) (Reply, error) {
	e := &effort{client: c}
	say, think := request.Say, request.Think
	request.Say = func(text string) { e.heard = true; say(text) }
	request.Think = func(text string) { e.heard = true; think(text) }
	var failures []string
	for {
		secrets := c.secretsOf(model)
		reply, err := e.ask(ctx, model, secrets, request)
		if err == nil {
			reply.Tokens = e.tokens
			return reply, nil
		}
		if ctx.Err() != nil {
			return Reply{Tokens: e.tokens}, context.Cause(ctx)
		}
		if errors.Is(err, ErrUnmarked) {
			return Reply{Tokens: e.tokens}, fmt.Errorf("model %q: %w", model.Name, err)
		}
		failures = append(failures, fmt.Sprintf("model %q: %.700s", model.Name, secrets.hide(err.Error(), model)))
		if e.heard || model.Next == nil || errors.Is(err, errRefused) {
			return Reply{Tokens: e.tokens}, errors.New(strings.Join(failures, "; then its fallback, "))
		}
		model = *model.Next
	}
}

// effort is all the attempts at one reply.
type effort struct {
	client *Client
	tokens int
	heard  bool // A reader has had part of a reply, so no other may follow.
}

// ask tries one model for as long as that may help.
func (e *effort) ask(ctx context.Context, model config.Model, secrets secrets, request Request) (Reply, error) {
	if err := secrets.check(); err != nil {
		return Reply{}, err
	}
	for attempts := 1; ; {
		reply, err := e.client.attempt(ctx, model, secrets, request)
		e.tokens += reply.Tokens
		if errors.Is(err, errThinking) && model.API == config.Anthropic && request.replay < replayNone {
			request.replay++
			continue
		}
		failure, mayPass := errors.AsType[*transient](err)
		switch {
		case !mayPass || e.heard:
			return reply, err
		case failure.after > time.Duration(model.MaxRetryWait):
			return reply, fmt.Errorf("told to wait %s, which is over max_retry_wait (%s): %w", failure.after.Round(time.Second), model.MaxRetryWait, err)
		case attempts >= model.Attempts && attempts > 1:
			return reply, fmt.Errorf("%w (tried %d times)", err, attempts)
		case attempts >= model.Attempts:
			return reply, err
		}
		if !background.Sleep(ctx, failure.wait(attempts)) {
			return reply, err
		}
		attempts++
	}
}

// wait doubles with each attempt. Its spread keeps runs that failed together from returning together.
func (t *transient) wait(attempts int) time.Duration {
	if t.after > 0 {
		return t.after
	}
	most := min(t.backOff<<(attempts-1), maxBackOff)
	return most - rand.N(most/4)
}
