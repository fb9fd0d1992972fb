package client

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"iter"
	"math"
	"net/http"
	"strconv"

	"github.com/tmaxmax/go-sse"

	"github.com/hubbub/hubbub/hub/internal/chat"
	"github.com/hubbub/hubbub/hub/internal/conversation"
	"github.com/hubbub/hubbub/hub/internal/lounge"
)

// ErrCutOff ends a stream whose last event has not come.
var ErrCutOff = errors.New("the hub stopped sending; the work goes on when it is back")

// Watch yields a conversation's events, through the one that says that it is done.
func (c Client) Watch(ctx context.Context, id string) iter.Seq2[conversation.Event, error] {
	return events(ctx, c, http.MethodGet, Path("conversations", id, "events"), nil, func(event *conversation.Event, _ string) bool {
		return event.Type == conversation.EventDone
	})
}

// Chat says something, and yields the events of the run that answers.
func (c Client) Chat(ctx context.Context, message chat.Message) iter.Seq2[chat.Event, error] {
	return events(ctx, c, http.MethodPost, "/chat/stream", message, endsRun)
}

// Follow yields the events of a chat's run that come after a cursor.
func (c Client) Follow(ctx context.Context, run string, after chat.Cursor) iter.Seq2[chat.Event, error] {
	c.lastEvent = after.String()
	return events(ctx, c, http.MethodGet, Path("runs", run, "events"), nil, endsRun)
}

// Lounge yields the lounge's messages that come after one, for as long as ctx lasts.
func (c Client) Lounge(ctx context.Context, after uint64) iter.Seq2[lounge.Message, error] {
	c.lastEvent = strconv.FormatUint(after, 10)
	return events(ctx, c, http.MethodGet, "/lounge/events", nil, func(*lounge.Message, string) bool { return false })
}

func endsRun(event *chat.Event, id string) bool {
	event.Cursor, _ = chat.ParseCursor(id)
	return event.Type == chat.EventDone
}

// events reads server-sent events. isLast is given each with its id.
func events[Event any](ctx context.Context, c Client, method, path string, in any, isLast func(*Event, string) bool) iter.Seq2[Event, error] {
	return func(yield func(Event, error) bool) {
		var none Event
		response, err := c.send(ctx, method, path, in)
		if err != nil {
			yield(none, err)
			return
		}
		defer response.Body.Close()
		for sent, err := range sse.Read(response.Body, &sse.ReadConfig{MaxEventSize: math.MaxInt32}) {
			var event Event
			if err != nil || json.Unmarshal([]byte(sent.Data), &event) != nil {
				break
			}
			if last := isLast(&event, sent.LastEventID); !yield(event, nil) || last {
				return
			}
		}
		yield(none, cmp.Or(ctx.Err(), ErrCutOff))
	}
}
