package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"iter"
	"math"
	"net/http"
	"sync"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"

	"github.com/hubbub/hubbub/hub/internal/auth"
)

const heartbeat = 15 * time.Second // keeps proxies from closing a quiet stream

// connKey finds a request's connection in its context.
type connKey struct{}

type batches[Event any] = iter.Seq2[[]Event, error]

// stream adds an operation that answers with server-sent events. idOf gives "" for one that has no id.
func stream[In, Event any](r router, pattern, summary string, idOf func(Event) string, open func(context.Context, auth.Caller, *In) (batches[Event], error)) {
	register(r, pattern, summary,
		func(ctx context.Context, who auth.Caller, in *In) (*huma.StreamResponse, error) {
			events, err := open(ctx, who, in)
			return &huma.StreamResponse{Body: func(c huma.Context) {
				if conn, ok := ctx.Value(connKey{}).(tcp); ok {
					limitUnsent(conn)
				}
				exchangeOf(ctx).stopWaiting()
				_, w := humago.Unwrap(c)
				sendEvents(w, events, idOf)
			}}, err
		},
		func(api *huma.OpenAPI, operation *huma.Operation) {
			operation.Responses = map[string]*huma.Response{"200": {
				Description: "Server-sent events, each with one JSON object as its data",
				Content:     contentOf[Event](api, "text/event-stream"),
			}}
		})
}

// sendEvents writes each batch in one piece. A stream that ends without a done event was cut off.
func sendEvents[Event any](w http.ResponseWriter, batches batches[Event], idOf func(Event) string) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("X-Accel-Buffering", "no")
	stream := &eventStream{w: w, control: http.NewResponseController(w)}
	stream.beat = time.AfterFunc(math.MaxInt64, func() { _ = stream.write([]byte(":\n\n")) }) // A failure also ends the request.
	defer stream.close()

	var text bytes.Buffer
	encoder := json.NewEncoder(&text)
	for events, err := range batches {
		for _, event := range events {
			if id := idOf(event); id != "" {
				text.WriteString("id: " + id + "\n")
			}
			text.WriteString("data: ")
			err = cmp.Or(err, encoder.Encode(event))
			text.WriteByte('\n')
		}
		if err != nil || stream.write(text.Bytes()) != nil {
			return
		}
		text.Reset()
	}
}

// eventStream lets the heartbeat share the response with the events.
type eventStream struct {
	mu      sync.Mutex
	w       http.ResponseWriter // nil once the handler has returned
	control *http.ResponseController
	beat    *time.Timer
}

func (s *eventStream) write(text []byte) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.w == nil {
		return nil
	}
	s.beat.Reset(heartbeat)
	_, err := s.w.Write(text)
	return cmp.Or(err, s.control.Flush())
}

func (s *eventStream) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.w = nil
	s.beat.Stop()
}
