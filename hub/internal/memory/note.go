package memory

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/memory/prose"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/words"
	"github.com/hubbub/hubbub/protocol/contract"
)

// The limits of a note.
const (
	MaxText = 4000
	// maxName is for an entity or a predicate, and MaxListed for each list.
	maxName   = 200
	MaxListed = 20
)

// Kinds are those of a note: what happened, what is so, and how to do something.
var Kinds = []string{"episodic", "semantic", "procedural"}

// Draft is a note as a person or a model writes it.
type Draft struct {
	Text       string     `json:"text"`
	Kind       string     `json:"kind,omitempty" doc:"episodic, semantic (the default) or procedural"`
	Importance int        `json:"importance,omitempty" doc:"From 1 to 5, by default 3. The higher, the later it fades, and 5 never"`
	Entities   []string   `json:"entities,omitempty"`
	Relations  []Relation `json:"relations,omitempty"`
	Due        string     `json:"due,omitempty" doc:"When it becomes a reminder, such as 2027-03-01 14:30, tomorrow 9:00 or in 2h. With no zone, in the hub's"`
	Replaces   []string   `json:"replaces,omitempty" doc:"The ids, or unique starts of them, of the agent's notes that it supersedes"`
}

// note checks a draft, and gives the part of a note that it decides.
func (d Draft) note(now time.Time) (n Memory, err error) {
	n = Memory{Type: Note, Text: strings.TrimSpace(d.Text), Kind: cmp.Or(strings.ToLower(d.Kind), "semantic"), Importance: cmp.Or(d.Importance, 3), Replaces: d.Replaces}
	switch {
	case n.Text == "":
		return n, refusal.Invalid.Errorf("a note needs a text")
	case len(n.Text) > MaxText:
		return n, refusal.TooLarge.Errorf("a note has at most %d bytes, and this has %d; split it, or push it as a document", MaxText, len(n.Text))
	case !slices.Contains(Kinds, n.Kind):
		return n, refusal.Invalid.Errorf("%.40q is not a kind of note%s", d.Kind, refusal.Hint(n.Kind, slices.Values(Kinds)))
	case n.Importance < 1 || n.Importance > 5:
		return n, refusal.Invalid.Errorf("a note's importance is from 1 to 5, and not %d", n.Importance)
	case max(len(d.Relations), len(d.Replaces)) > MaxListed:
		return n, refusal.TooLarge.Errorf("a note has at most %d relations, and replaces at most as many notes", MaxListed)
	}
	names := d.Entities
	for _, r := range d.Relations {
		if r = (Relation{words.OneLine(r.Subject), words.OneLine(r.Predicate), words.OneLine(r.Object)}); r.Subject == "" || r.Predicate == "" || r.Object == "" {
			return n, refusal.Invalid.Errorf("a relation needs a subject, a predicate and an object, and %.200q lacks one", r.String())
		} else if len(r.Predicate) > maxName {
			return n, refusal.TooLarge.Errorf("a predicate has at most %d bytes", maxName)
		}
		n.Relations, names = append(n.Relations, r), append(slices.Clip(names), r.Subject, r.Object)
	}
	for _, name := range names {
		if name = words.OneLine(name); name != "" && !slices.ContainsFunc(n.Entities, func(known string) bool { return strings.EqualFold(known, name) }) {
			n.Entities = append(n.Entities, name)
		}
		if len(name) > maxName || len(n.Entities) > 3*MaxListed {
			return n, refusal.TooLarge.Errorf("a note has at most %d entities, of up to %d bytes", 3*MaxListed, maxName)
		}
	}
	n.Due, err = parseDue(d.Due, now)
	return n, err
}

// trust orders origins.
func trust(origin string) int {
	return slices.Index([]string{contract.OriginPeer, agent.OriginTool, contract.OriginAgent, contract.OriginPerson}, origin)
}

// outranks reports whether a note may supersede another. One from a tool or a peer never displaces what the person has said.
func (m Memory) outranks(old Memory) bool {
	return (agent.Trusted(m.Origin) || trust(m.Origin) >= trust(old.Origin)) && !m.Time.Before(old.Time)
}

// ownNote finds one of an agent's notes by the start of its id, or else the note that has superseded that.
func ownNote(s *store.Snapshot, owner, typed string) (Memory, error) {
	start := strings.ToLower(strings.TrimSpace(typed))
	var found []Memory
	for rest := range s.Scan(recordPrefix+start, "", store.Ascending) {
		if m, _ := load(s, start+rest); m.Type == Note && shelfOf(m.Agent) == shelfOf(owner) {
			found = append(found, m)
		}
		if start == "" || len(found) > 1 {
			return Memory{}, refusal.Invalid.Errorf("more than one note has an id that starts with %.40q; give more of it", typed)
		}
	}
	if found == nil {
		return Memory{}, refusal.NotFound.Errorf("%s has no note whose id starts with %.40q", owner, typed)
	}
	return latest(found[0], func(id string) (Memory, bool) { return load(s, id) }), nil
}

// latest follows a note to the last that is left of those that have superseded it.
func latest(m Memory, get func(id string) (Memory, bool)) Memory {
	for seen := map[string]bool{}; m.superseded() && !seen[m.ID]; {
		seen[m.ID] = true
		if next, found := get(m.CorrectedBy); found {
			m = next
		}
	}
	return m
}

// write stores a new note. If the agent has one that says the same, the two merge.
func (ms *Memories) write(tx *store.Tx, n Memory) (Memory, error) {
	var replaced []Memory
	for _, typed := range n.Replaces {
		old, err := ownNote(&tx.Snapshot, n.Agent, typed)
		if err != nil {
			return n, err
		}
		replaced = append(replaced, old)
	}
	var twin Memory
	if n.ID, n.Replaces = store.NewID(), nil; tx.Get(n.sameKey(), &twin.ID) {
		twin, _ = load(&tx.Snapshot, twin.ID)
	}
	told := n
	if twin.ID != "" {
		n = merged(twin, n)
	}
	for _, old := range replaced {
		if old.ID == n.ID || old.superseded() || !told.outranks(old) || slices.Contains(n.Replaces, old.ID) {
			continue
		}
		if told.Source.How != ByHand && trust(old.Origin) >= trust(told.Origin) { // A model leaves out what it has not been shown, or overlooks.
			heir, fits := n.succeeding(old, told)
			if !fits {
				continue
			}
			n = heir
		}
		if old.Due.Equal(n.Due) {
			n.Reminder = cmp.Or(n.Reminder, old.Reminder)
		}
		n.Replaces = append(slices.Clip(n.Replaces), old.ID)
		ms.change(tx, old.ID, func(m *Memory) { m.CorrectedBy = n.ID })
		ms.outdateSources(tx, old, told.Source.Memories, n.ID)
	}
	return ms.put(tx, twin, n), nil
}

// outdateSources marks the messages that a note was drawn from as corrected, but for some that still hold.
func (ms *Memories) outdateSources(tx *store.Tx, old Memory, holding []string, by string) {
	for _, id := range old.Source.Memories {
		if !slices.Contains(holding, id) {
			ms.change(tx, id, func(m *Memory) {
				m.CorrectedBy, m.Struck = by, prose.Strike(m.Struck, words.Shorten(m.Text, MaxText), old.Text)
			})
		}
	}
}

// merged gives what a note becomes when it is told again. Of two origins, only the more trusted decides what it holds.
func merged(old, again Memory) Memory {
	m := old
	m.Team = m.Team || again.Team
	sources := slices.Concat(old.Source.Memories, slices.DeleteFunc(slices.Clone(again.Source.Memories), func(id string) bool { return slices.Contains(old.Source.Memories, id) }))
	m.Source.Memories = sources[:min(len(sources), MaxListed)]
	switch {
	case !agent.Trusted(again.Origin) && trust(again.Origin) < trust(old.Origin):
		return m
	case !agent.Trusted(old.Origin) && trust(old.Origin) < trust(again.Origin), len(again.Entities) > len(old.Entities):
		m.Entities, m.Relations = again.Entities, again.Relations
	}
	if trust(again.Origin) > trust(old.Origin) {
		m.Origin = again.Origin
	}
	m.Importance, m.Time = max(old.Importance, again.Importance), slices.MaxFunc([]time.Time{old.Time, again.Time}, time.Time.Compare)
	return m
}
