package api

import (
	"cmp"
	"context"
	"strconv"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/lounge"
)

type loungeRequest struct {
	After uint64 `header:"Last-Event-ID" doc:"Leave out the messages up to this seq"`
}

// Switch turns something on or off.
type Switch struct {
	Enabled bool `json:"enabled"`
}

func (p Parts) loungeRoutes(r router) {
	l := p.Lounge
	read(r, "/lounge", "Say how the lounge stands", l.State)
	route(r, "POST /lounge", "Let the agents answer each other with nobody asking, or not", func(_ context.Context, who auth.Caller, in *body[Switch]) (lounge.State, error) {
		if err := p.Setup.SwitchLounge(who, in.Body.Enabled); err != nil {
			return lounge.State{}, err
		}
		return l.State(who)
	})
	paged(r, "/lounge/messages", "List the lounge's messages, newest first", l.Messages)
	route(r, "POST /lounge/messages", "Say something in the lounge", func(_ context.Context, who auth.Caller, in *body[lounge.Words]) (lounge.Message, error) {
		return l.Say(who, in.Body)
	})
	stream(r, "GET /lounge/events", "Follow the lounge's messages", func(m lounge.Message) string { return strconv.FormatUint(m.Seq, 10) },
		func(ctx context.Context, who auth.Caller, in *loungeRequest) (batches[lounge.Message], error) {
			return l.Follow(ctx, who, in.After)
		})
	route(r, "POST /lounge/sessions", "Have two agents take four turns", func(_ context.Context, who auth.Caller, in *body[*lounge.Opening]) (lounge.Message, error) {
		return l.Open(who, *cmp.Or(in.Body, &lounge.Opening{}))
	})
	route(r, "POST /lounge/stop", "Stop the agents until a person speaks", func(_ context.Context, who auth.Caller, _ *struct{}) (lounge.State, error) {
		return l.Stop(who)
	})
}
