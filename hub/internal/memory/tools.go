package memory

import (
	"context"
	"fmt"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

// toolDraft is a Draft as a model is told of it.
type toolDraft struct {
	Text       string     `json:"text" doc:"One fact, which can be understood with nothing else at hand"`
	Kind       string     `json:"kind,omitempty" enum:"episodic,semantic,procedural" doc:"What happened, what is so, or how to do something"`
	Importance int        `json:"importance,omitempty" minimum:"1" maximum:"5" doc:"By default 3. Give 5 only to what must never fade"`
	Entities   []string   `json:"entities,omitempty"`
	Relations  []Relation `json:"relations,omitempty"`
	Due        string     `json:"due,omitempty" doc:"When to remind your person of it, as in 2027-03-01 14:30, tomorrow 9:00 or in 2h"`
	Replaces   []string   `json:"replaces,omitempty" doc:"The ids of your notes that it corrects or merges"`
}

// Tools let an agent use its own memory, and the team's.
func (ms *Memories) Tools() []tool.Tool {
	saving := func(publish bool) func(context.Context, toolDraft) (string, error) {
		return remembering(func(_ context.Context, turn agent.Remembering, d toolDraft) (string, error) {
			return ms.save(turn, Draft(d), publish)
		})
	}
	return []tool.Tool{
		tool.Define(tool.Tool{
			Name: tool.MemorySave, Unasked: true,
			Description: "Keeps a note for your later threads, or sets a reminder for your person. No other agent sees it.",
		}, saving(false)),
		tool.Define(tool.Tool{
			Name:        tool.MemoryPublish,
			Description: "Keeps a conclusion as a note that all of this hub's agents can recall.",
		}, saving(true)),
		tool.Define(tool.Tool{
			Name: tool.MemorySearch, ReadOnly: true,
			Description: "Searches your notes, your earlier threads and the team's notes, also those that are too old to come to mind.",
		}, remembering(ms.search)),
		tool.Define(tool.Tool{
			Name: tool.MemoryGraph, ReadOnly: true,
			Description: "Gives the relations that you know of an entity or, with `to`, the shortest path between two. With neither, the newest.",
		}, remembering(ms.relations)),
	}
}

// remembering refuses a turn that may not use its agent's memory.
func remembering[In any](run func(context.Context, agent.Remembering, In) (string, error)) func(context.Context, In) (string, error) {
	return func(ctx context.Context, arguments In) (string, error) {
		turn, err := agent.RememberingOf(ctx)
		if err != nil {
			return "", err
		}
		return run(ctx, turn, arguments)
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
	var unreplaced []Memory
	kept, err := store.Write(ms.store, func(tx *store.Tx) (Memory, error) {
		kept, err := ms.write(tx, n)
		for _, typed := range d.Replaces {
			if old, err := ownNote(&tx.Snapshot, n.Agent, typed); err == nil && old.ID != kept.ID && !old.superseded() {
				unreplaced = append(unreplaced, old)
			}
		}
		return kept, err
	})
	if err != nil {
		return "", err
	}
	told := fmt.Sprintf("Kept as note %.8s.", kept.ID)
	if !n.Due.IsZero() {
		told += " Your person will be reminded at " + n.Due.In(now.Location()).Format(minutes) + "."
	}
	if !agent.Trusted(turn.Origin) && slices.ContainsFunc(unreplaced, func(old Memory) bool { return !n.outranks(old) }) {
		told += " Since you have read text from a " + turn.Origin + ", it stands beside your more trusted notes, and does not replace them."
	}
	if slices.ContainsFunc(unreplaced, n.outranks) {
		told += fmt.Sprintf(" A note has at most %d relations and %d entities, so it stands beside the notes whose own it has no room for, and does not replace them.", MaxListed, 3*MaxListed)
	}
	return told, nil
}

type toolSearch struct {
	Query string `json:"query"`
}

func (ms *Memories) search(ctx context.Context, turn agent.Remembering, arguments toolSearch) (string, error) {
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
