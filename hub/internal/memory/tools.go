package memory

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

// noteFields are the properties of a Draft, as a model is told them.
const noteFields = `"text":{"type":"string","description":"One fact, which can be understood with nothing else at hand"},` +
	`"kind":{"type":"string","enum":["episodic","semantic","procedural"],"description":"What happened, what is so, or how to do something"},` +
	`"importance":{"type":"integer","minimum":1,"maximum":5,"description":"By default 3. Give 5 only to what must never fade"},` +
	`"entities":{"type":"array","items":{"type":"string"}},` +
	`"relations":{"type":"array","items":{"type":"object","required":["subject","predicate","object"],` +
	`"properties":{"subject":{"type":"string"},"predicate":{"type":"string"},"object":{"type":"string"}}}},` +
	`"due":{"type":"string","description":"When to remind your person of it, as in 2027-03-01 14:30, tomorrow 9:00 or in 2h"},` +
	`"replaces":{"type":"array","items":{"type":"string"},"description":"The ids of your notes that it corrects or merges"}`

// Tools let an agent use its own memory, and the team's.
func (ms *Memories) Tools() []tool.Tool {
	const note = `{"type":"object","required":["text"],"properties":{` + noteFields + `}}`
	return []tool.Tool{{
		Name: tool.MemorySave, Source: tool.Hub, Unasked: true, Schema: json.RawMessage(note),
		Description: "Keeps a note for your later threads, or sets a reminder for your person. No other agent sees it.",
		Run: remembering(func(_ context.Context, turn agent.Remembering, d Draft) (string, error) {
			return ms.save(turn, d, false)
		}),
	}, {
		Name: tool.MemoryPublish, Source: tool.Hub, Schema: json.RawMessage(note),
		Description: "Keeps a conclusion as a note that all of this hub's agents can recall.",
		Run: remembering(func(_ context.Context, turn agent.Remembering, d Draft) (string, error) {
			return ms.save(turn, d, true)
		}),
	}, {
		Name: tool.MemorySearch, Source: tool.Hub, ReadOnly: true, Run: remembering(ms.search),
		Description: "Searches your notes, your earlier threads and the team's notes, also those that are too old to come to mind.",
		Schema:      json.RawMessage(`{"type":"object","required":["query"],"properties":{"query":{"type":"string"}}}`),
	}, {
		Name: tool.MemoryGraph, Source: tool.Hub, ReadOnly: true, Run: remembering(ms.relations),
		Description: "Gives the relations that you know of an entity or, with `to`, the shortest path between two. With neither, the newest.",
		Schema: json.RawMessage(`{"type":"object","properties":{"entity":{"type":"string"},"to":{"type":"string"},` +
			`"depth":{"type":"integer","minimum":1,"maximum":3,"description":"How many steps around the entity"}}}`),
	}}
}

func remembering[Arguments any](run func(context.Context, agent.Remembering, Arguments) (string, error)) func(context.Context, []byte) ([]byte, error) {
	return func(ctx context.Context, text []byte) ([]byte, error) {
		var arguments Arguments
		turn, err := agent.RememberingOf(ctx)
		if err = cmp.Or(err, json.Unmarshal(text, &arguments)); err != nil {
			return nil, err
		}
		result, err := run(ctx, turn, arguments)
		return store.JSON(result), err
	}
}

func (ms *Memories) save(turn agent.Remembering, d Draft, publish bool) (string, error) {
	now := ms.timers.Now()
	n, err := d.note(now)
	if err != nil {
		return "", err
	}
	n.Agent, n.Team, n.Time, n.Origin = turn.Agent, publish, now.UTC(), turn.Origin
	if n.Source = (Source{How: ByTool, Run: turn.Run, Thread: turn.Thread}); turn.Thread != "" {
		n.Source.Memories = []string{turn.Run}
	}
	if n, err = store.Write(ms.store, func(tx *store.Tx) (Memory, error) { return ms.write(tx, n) }); err != nil {
		return "", err
	}
	told := fmt.Sprintf("Kept as note %.8s.", n.ID)
	if !n.Due.IsZero() {
		told += " Your person will be reminded at " + n.Due.In(now.Location()).Format(minutes) + "."
	}
	if len(n.Replaces) < len(d.Replaces) && !agent.Trusted(turn.Origin) {
		told += " Since you have read text from a " + turn.Origin + ", it stands beside your more trusted notes, and does not replace them."
	}
	return told, nil
}

func (ms *Memories) search(ctx context.Context, turn agent.Remembering, arguments struct{ Query string }) (string, error) {
	found, err := ms.find(ctx, finding{shelves: shelvesOf(turn.Occasion), text: arguments.Query, limit: 10, deliberate: true})
	if err != nil {
		return "", err
	}
	given, err := ms.use(found, turn.Agent, 3*ms.config.Now().Memory.RecallTokens)
	if err != nil || given == nil {
		return "You remember nothing of that.", err
	}
	return turn.Give(given)
}

func (ms *Memories) relations(_ context.Context, turn agent.Remembering, walk Walk) (string, error) {
	graph, err := ms.walk(shelvesOf(turn.Occasion), walk)
	if len(graph.Edges) == 0 && graph.More {
		return "The search was cut short, so there may still be such a relation. Ask about one entity, or two that are nearer.", err
	} else if len(graph.Edges) == 0 {
		return "You know of no such relation.", err
	}
	given := make([]agent.Recalled, len(graph.Edges))
	for i, e := range graph.Edges {
		given[i] = agent.Recalled{ID: e.Note, Origin: e.Origin, Label: fmt.Sprintf("From note %.8s of %s", e.Note, e.Agent), Text: e.String()}
	}
	text, err := turn.Give(given)
	if graph.More {
		text += "\nThere are more; ask about one entity."
	}
	return text, err
}
