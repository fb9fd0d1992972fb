// Package remote asks an agent of another vendor's, over A2A 1.0. It trusts nothing that comes back.
package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"
	"github.com/a2aproject/a2a-go/v2/log"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/outbound"
)

const (
	maxCard = 1 << 20
	// overhead is how many bytes may come for each of the reply's, since an event may carry a single letter.
	overhead = 64
	// farewell is the time for cancelling a task that nobody waits for any more.
	farewell = 2 * time.Second
)

// Place is where an exchange stands on the other side. It has a Task while that waits for more.
type Place struct {
	Context, Task string
	// Heard are the artifacts of that task that have been in a reply.
	Heard []a2a.ArtifactID `json:",omitempty"`
}

// Request is one message to an agent.
type Request struct {
	Agent     *config.Outside
	Secret    string
	Transport http.RoundTripper
	Place
	Text string
	// Limit bounds the reply. Say previews it, and Think tells of progress.
	Limit      config.Size
	Say, Think func(string)
	// Converses says that another message can follow. Otherwise a question back is a failure.
	Converses bool
}

// Reply is an agent's. It need not start with what was previewed.
type Reply struct {
	Text string
	Place
}

// Ask gives a reply once the task has completed, or waits for more. If it gives up, it cancels the task.
func Ask(ctx context.Context, r Request) (_ Reply, err error) {
	ctx, stop := context.WithCancelCause(log.AttachLogger(ctx, slog.New(slog.DiscardHandler)))
	defer stop(nil)
	patience := time.Duration(r.Agent.Timeout)
	silence := time.AfterFunc(patience, func() { stop(fmt.Errorf("it has sent nothing new for %s (a2a.timeout)", patience)) })
	defer silence.Stop()
	client, err := r.connect(ctx)
	if err != nil {
		return Reply{}, cmp.Or(context.Cause(ctx), err)
	}
	h := &hearing{Request: r, news: func() { silence.Reset(patience) }}
	if err = h.follow(ctx, client); err != nil {
		err = cmp.Or(context.Cause(ctx), err)
	}
	reply, outcome := h.outcome()
	if err = cmp.Or(err, outcome); err != nil && h.task != "" && !h.status.State.Terminal() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewell)
		defer cancel()
		_, _ = client.CancelTask(ctx, &a2a.CancelTaskRequest{ID: h.task}) // The failure to tell of is the first.
	}
	return reply, err
}

// connect reads the card, which may name only the origins that the agent's file does.
func (r Request) connect(ctx context.Context) (*a2aclient.Client, error) {
	at := strings.TrimSuffix(r.Agent.URL, "/")
	if !strings.HasSuffix(at, ".json") {
		at += "/.well-known/agent-card.json"
	}
	card, err := agentcard.NewResolver(r.client(maxCard)).Resolve(ctx, at)
	if err != nil {
		return nil, fmt.Errorf("its card, at %s, cannot be read: %w", at, explain(err))
	}
	var elsewhere string
	card.SupportedInterfaces = slices.DeleteFunc(card.SupportedInterfaces, func(offered *a2a.AgentInterface) bool {
		if offered == nil || offered.ProtocolBinding == a2a.TransportProtocolGRPC {
			return true
		}
		u, err := url.Parse(offered.URL)
		if err != nil || !r.Agent.Reaches(u) {
			elsewhere = offered.URL
			return true
		}
		return false
	})
	if len(card.SupportedInterfaces) == 0 && elsewhere != "" {
		return nil, fmt.Errorf("its card leads to %.200q, which its file does not name; if that is right, put it in a2a.endpoint", elsewhere)
	}
	web := r.client(overhead * int64(r.Limit))
	client, err := a2aclient.NewFromCard(ctx, card, a2aclient.WithDefaultsDisabled(), a2aclient.WithJSONRPCTransport(web), a2aclient.WithRESTTransport(web))
	if err != nil {
		return nil, fmt.Errorf("its card offers neither JSON-RPC nor HTTP+JSON in A2A 1.0: %w", err)
	}
	return client, nil
}

// explain gives the cause of a failed request.
func explain(err error) error {
	if over, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return fmt.Errorf("it has sent over %s", config.Size(over.Limit))
	}
	return outbound.Cause(err)
}
