package capability

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/protocol/contract"
	"github.com/hubbub/hubbub/protocol/wire"
)

const (
	// EventStream holds every Event.
	EventStream   = "events"
	seenPrefix    = "event-key/"   // space/topic/key → true
	sentPrefix    = "event-bytes/" // space → sent
	maxEvent      = 64 << 10
	eventOverhead = 256
)

// sent is how much a plugin has published in a day, in UTC.
type sent struct {
	Day   string
	Bytes int64
}

// Event is something that a plugin, or a workflow's step, has published.
type Event struct {
	Time     time.Time       `json:"time"`
	Plugin   string          `json:"plugin,omitempty" doc:"Stamped by the hub"`
	Workflow string          `json:"workflow,omitempty"`
	Topic    string          `json:"topic"`
	Key      string          `json:"key,omitempty"`
	Data     json.RawMessage `json:"data,omitempty"`
	Cause
}

// Cause is what an event takes over from the workflow in which it was published.
type Cause struct {
	Hops     int    `json:"hops,omitempty" doc:"How many executions have led to it"`
	Root     string `json:"root,omitempty" doc:"The first of them"`
	FromPeer bool   `json:"from_peer,omitempty" doc:"It may hold text from outside the hub, as every plugin's may"`
}

type causeKey struct{}

// WithCause marks the events of the plugin calls that are made under ctx.
func WithCause(ctx context.Context, cause Cause) context.Context {
	return context.WithValue(ctx, causeKey{}, cause)
}

// Publish journals an event.
func Publish(tx *store.Tx, event Event) {
	event.Time = time.Now().UTC()
	tx.AppendJSON(EventStream, event)
}

func (s *Session) publish(event *contract.Event) error {
	switch {
	case !slices.Contains(s.plugin.Grant().Events, event.Topic):
		return s.deny("events", event.Topic, "--events TOPIC")
	case s.ReadOnly:
		return s.refuse("events", event.Topic, "a read-only tool cannot publish")
	case len(event.Key) > maxKey || len(event.Data) > maxEvent:
		return fmt.Errorf("an event has a key of at most %d bytes, and data of at most %s", maxKey, config.Size(maxEvent))
	case len(event.Data) > 0 && !wire.ValidData(event.Data) || !utf8.ValidString(event.Key):
		return errors.New("an event's key is text, and its data is " + wire.DataRule)
	}
	if err := s.plugin.Pace.events.Wait(s.ctx); err != nil {
		return fmt.Errorf("a plugin can publish %v events a second", s.plugin.Pace.events.Limit())
	}
	cause, _ := s.ctx.Value(causeKey{}).(Cause)
	cause.FromPeer = true // Like a webhook, a plugin passes on what strangers write, as often as they like.
	quota := s.hub.Config.Now().Limits.PluginEvents
	return s.hub.Store.Update(func(tx *store.Tx) error {
		if seen := seenPrefix + s.plugin.Space + "/" + event.Topic + "/" + event.Key; event.Key != "" {
			if tx.Has(seen) {
				return nil
			}
			tx.Put(seen, true)
		}
		var last sent
		today := sent{Day: time.Now().UTC().Format(time.DateOnly)}
		if tx.Get(sentPrefix+s.plugin.Space, &last); last.Day == today.Day {
			today = last
		}
		if today.Bytes += int64(eventOverhead + 2*len(event.Key) + len(event.Data)); today.Bytes > int64(quota) {
			return fmt.Errorf("it has published its %s of events for today (limits.plugin_events)", quota)
		}
		tx.Put(sentPrefix+s.plugin.Space, today)
		Publish(tx, Event{Plugin: s.plugin.Name, Topic: event.Topic, Key: event.Key, Data: event.Data, Cause: cause})
		return nil
	})
}
