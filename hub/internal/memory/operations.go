package memory

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/words"
	"github.com/hubbub/hubbub/protocol/contract"
)

// Team stands in place of an agent's name for the notes that are published.
const Team = teamShelf

// Held reports whether anything is remembered under an agent's name, which outlasts its file.
func Held(s *store.Snapshot, agent string) bool {
	for range s.Scan(listPrefix+shelfOf(agent)+"/", "", store.Ascending) {
		return true
	}
	return false
}

// shelf gives a caller who may read that of an agent, or of the Team.
func (ms *Memories) shelf(who auth.Caller, name string) (string, error) {
	if err := who.May(auth.Read); err != nil || name == Team {
		return Team, err
	}
	_, unknown := ms.config.Recent().Agent(name)
	return store.Read(ms.store, func(s *store.Snapshot) (string, error) {
		if unknown != nil && (strings.Contains(name, "/") || !Held(s, name)) {
			return "", unknown
		}
		return shelfOf(name), nil
	})
}

func (ms *Memories) resolve(typed string) (string, error) {
	return ms.store.Resolve(kind, typed, "hubbub memory list AGENT")
}

// Addition is a note that a person gives an agent.
type Addition struct {
	Draft
	Team bool `json:"team,omitempty" doc:"Publish it to the hub's other agents"`
}

// Add gives an agent a note.
func (ms *Memories) Add(who auth.Caller, agent string, added Addition) (Memory, error) {
	owner, err := ms.config.Recent().Agent(agent)
	if err = cmp.Or(who.May(auth.Admin), err); err != nil {
		return Memory{}, err
	} else if !owner.Memory {
		return Memory{}, refusal.Conflict.Errorf("%s would never recall it, since %s has `memory: false`", owner.Name, owner.Source.File)
	}
	now := ms.timers.Now()
	n, err := added.note(now)
	if err != nil {
		return n, err
	}
	n.Agent, n.Team, n.Time, n.Origin, n.Source = owner.Name, added.Team, now.UTC(), contract.OriginPerson, Source{How: ByHand, By: who.Name}
	return store.Write(ms.store, func(tx *store.Tx) (Memory, error) { return ms.write(tx, n) })
}

// Correction changes the fields that it has.
type Correction struct {
	Text       *string     `json:"text,omitempty" doc:"With this the note is the person's own, and so trusted, and no longer superseded. If it differs, the entities and relations that it no longer names go"`
	Kind       *string     `json:"kind,omitempty"`
	Importance *int        `json:"importance,omitempty"`
	Entities   *[]string   `json:"entities,omitempty"`
	Relations  *[]Relation `json:"relations,omitempty"`
	Due        *string     `json:"due,omitempty" doc:"Empty for none"`
	Team       *bool       `json:"team,omitempty"`
}

// Correct changes a note.
func (ms *Memories) Correct(who auth.Caller, typed string, c Correction) (Memory, error) {
	id, err := ms.resolve(typed)
	if err = cmp.Or(who.May(auth.Admin), err); err != nil {
		return Memory{}, err
	}
	now := ms.timers.Now()
	return store.Write(ms.store, func(tx *store.Tx) (Memory, error) {
		old, _ := load(&tx.Snapshot, id)
		if old.Type != Note {
			return old, refusal.Conflict.Errorf("only a note can be corrected; forget the message, and add a note in its place")
		}
		written, err := c.over(old).note(now)
		if err != nil {
			return old, err
		}
		n := old
		n.Text, n.Kind, n.Importance, n.Entities, n.Relations = written.Text, written.Kind, written.Importance, written.Entities, written.Relations
		if n.Team, n.Used = *cmp.Or(c.Team, &old.Team), now.UTC(); c.Due != nil {
			n.Due = written.Due
		}
		if c.Text != nil {
			n.Origin, n.Source.By, n.CorrectedBy = contract.OriginPerson, who.Name, ""
		}
		if n.Text != old.Text || n.CorrectedBy != old.CorrectedBy {
			n.Time = now.UTC()
			ms.outdateSources(tx, old, nil, n.ID)
		}
		return ms.put(tx, old, n), nil
	})
}

// over gives the draft of a corrected note.
func (c Correction) over(old Memory) Draft {
	text := *cmp.Or(c.Text, &old.Text)
	dropped := func(name string) bool { return mentions(old.Text, name) && !mentions(text, name) }
	relations := slices.DeleteFunc(slices.Clone(*cmp.Or(c.Relations, &old.Relations)), func(r Relation) bool {
		return (c.Relations == nil || slices.Contains(old.Relations, r)) && (dropped(r.Subject) || dropped(r.Object))
	})
	return Draft{
		Text: text, Kind: *cmp.Or(c.Kind, &old.Kind), Importance: *cmp.Or(c.Importance, &old.Importance), Due: *cmp.Or(c.Due, new("")),
		Entities: slices.DeleteFunc(slices.Clone(*cmp.Or(c.Entities, &old.Entities)), dropped), Relations: relations,
	}
}

// Show gives the memory whose id starts as typed.
func (ms *Memories) Show(who auth.Caller, typed string) (m Memory, err error) {
	id, err := ms.resolve(typed)
	if err = cmp.Or(who.May(auth.Read), err); err == nil {
		_, err = ms.store.Get(recordPrefix+id, &m)
	}
	m.Faded = m.fadedAt(ms.timers.Now())
	return m, err
}

// List gives a page of an agent's memories of one type, newest first. A long message is cut short.
func (ms *Memories) List(who auth.Caller, agent, ofType string, page store.Page) (listed []Memory, next uint64, err error) {
	shelf, err := ms.shelf(who, agent)
	if err != nil {
		return nil, 0, err
	} else if ofType != Note && ofType != Message {
		return nil, 0, refusal.Invalid.Errorf("a memory is a %s or a %s, and not a %.40q", Note, Message, ofType)
	}
	listed, now := []Memory{}, ms.timers.Now()
	err = ms.store.View(func(s *store.Snapshot) error {
		for m := range under(s, listPrefix+shelf+"/"+ofType, placeOf(cmp.Or(page.Cursor, ^uint64(0))), store.Descending) {
			if len(listed) == page.Limit {
				next = m.Seq
				break
			}
			listed = append(listed, m.inShort(now))
		}
		return nil
	})
	return listed, next, err
}

func (m Memory) inShort(now time.Time) Memory {
	m.Text, m.Answer, m.Faded = words.Shorten(m.Text, MaxText), words.Shorten(m.Answer, MaxText), m.fadedAt(now)
	return m
}

// Search gives what an agent would find with its own tool: its notes and messages, and the team's notes.
func (ms *Memories) Search(ctx context.Context, who auth.Caller, agent, text string, limit int) ([]Found, error) {
	shelf, err := ms.shelf(who, agent)
	if err != nil {
		return nil, err
	} else if strings.TrimSpace(text) == "" {
		return nil, refusal.Invalid.Errorf("there is nothing to search for")
	}
	found, err := ms.find(ctx, finding{shelves: []string{shelf, teamShelf}, text: text, limit: min(cmp.Or(max(limit, 0), 10), 100), deliberate: true})
	return append([]Found{}, found...), err
}
