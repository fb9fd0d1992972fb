package memory

import (
	"crypto/sha256"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/segmentio/encoding/json"

	"github.com/hubbub/hubbub/hub/internal/memory/meaning"
	"github.com/hubbub/hubbub/hub/internal/memory/prose"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const (
	kind         = "memory"
	recordPrefix = kind + "/" // id → Memory
	changeStream = "memories" // the parts of each memory whose text or reach has changed
	// Each key under these ends in a memory's place, and holds its id.
	listPrefix   = "memory-of/"   // shelf, then Note, Message or related
	entityPrefix = "memory-on/"   // shelf, then an entity's digest
	drawnPrefix  = "memory-from/" // the id of a source
	// samePrefix is followed by a shelf and the digest of a text, and holds the id of the note that says that.
	samePrefix = "memory-same/"
	// nextPrefix is followed by a message's id, and holds that of the next in its thread.
	nextPrefix = "memory-after/"
	related    = "related"
	// teamShelf is where published notes are listed too. No agent can have that name.
	teamShelf = "@team"
)

// The types of a Memory.
const (
	Note    = "note"
	Message = "message"
)

// The ways in which a Memory comes about.
const (
	ByHand     = "hand"
	ByTool     = "tool"
	Reflection = "reflection"
	Chat       = "chat"
)

// Memory is a note, or a person's message with its answer.
type Memory struct {
	ID     string    `json:"id" doc:"A message's is that of its run"`
	Agent  string    `json:"agent"`
	Type   string    `json:"type" enum:"note,message"`
	Text   string    `json:"text"`
	Answer string    `json:"answer,omitempty"`
	Origin string    `json:"origin" enum:"person,agent,tool,peer" doc:"Of a note, or of a message's answer. The last two are untrusted"`
	Source Source    `json:"source"`
	Time   time.Time `json:"time" doc:"When it was told, or last corrected"`

	Kind       string     `json:"kind,omitempty" enum:"episodic,semantic,procedural"`
	Importance int        `json:"importance,omitempty" doc:"From 1 to 5"`
	Entities   []string   `json:"entities,omitempty"`
	Relations  []Relation `json:"relations,omitempty"`
	Due        time.Time  `json:"due,omitzero"`
	Reminder   string     `json:"reminder,omitempty" doc:"The id that it had in the inbox, once it has fallen due"`
	Team       bool       `json:"team,omitempty" doc:"It is published to the hub's other agents"`

	Used        time.Time `json:"used,omitzero" doc:"When it was last recalled, to within a day"`
	Faded       bool      `json:"faded,omitempty" doc:"It has gone unused for so long that only a search finds it"`
	Replaces    []string  `json:"replaces,omitempty"`
	CorrectedBy string    `json:"corrected_by,omitempty" doc:"The note that has superseded it or, of a message, what was drawn from it"`
	Struck      []string  `json:"struck,omitempty" doc:"The stems of a message's words that were in such a note. It is recalled only for its others"`
	Seq         uint64    `json:"seq" doc:"Orders a hub's memories by when they were made"`
}

// Source says where a Memory came from.
type Source struct {
	How      string   `json:"how" enum:"hand,tool,reflection,chat"`
	By       string   `json:"by,omitempty" doc:"Who wrote it by hand, or last corrected it"`
	Run      string   `json:"run_id,omitempty"`
	Thread   string   `json:"thread_id,omitempty"`
	Turn     int      `json:"turn,omitempty" doc:"A message's place in its thread, from 1"`
	After    string   `json:"after,omitempty" doc:"The message before it there"`
	Memories []string `json:"memories,omitempty" doc:"The messages that a note was drawn from, or the memories that an answer repeats"`
}

// Relation is an edge of the graph.
type Relation struct {
	Subject   string `json:"subject"`
	Predicate string `json:"predicate"`
	Object    string `json:"object"`
}

func (r Relation) String() string { return r.Subject + " → " + r.Predicate + " → " + r.Object }

const day = 24 * time.Hour

// lifetimes says, by importance, for how long a memory is recalled after its last use. A message has none, and the most important never fades.
var lifetimes = [...]time.Duration{180 * day, 30 * day, 90 * day, 180 * day, 365 * day}

func (m Memory) fadedAt(now time.Time) bool {
	last := slices.MaxFunc([]time.Time{m.Time, m.Used, m.Due}, time.Time.Compare)
	return m.Importance < len(lifetimes) && now.Sub(last) > lifetimes[m.Importance]
}

func (m Memory) superseded() bool { return m.Type == Note && m.CorrectedBy != "" }

func shelfOf(agent string) string { return strings.ToLower(agent) }

func (m Memory) shelves() []string {
	if m.Team {
		return []string{shelfOf(m.Agent), teamShelf}
	}
	return []string{shelfOf(m.Agent)}
}

func digest(text string) string {
	return fmt.Sprintf("%.12x", sha256.Sum256([]byte(prose.Plain(text))))
}

func (m Memory) sameKey() string {
	return fmt.Sprint(samePrefix, shelfOf(m.Agent), "/", digest(m.Text), "/", m.Due.Unix())
}

func placeOf(seq uint64) string { return fmt.Sprintf("%016x", seq) }

// keys gives all by which it is found. The zero Memory has none.
func (m Memory) keys() (keys []string) {
	if m.ID == "" {
		return nil
	}
	add := func(parts ...string) { keys = append(keys, strings.Join(parts, "/")+"/"+placeOf(m.Seq)+m.ID) }
	for _, source := range m.Source.Memories {
		add(drawnPrefix + source)
	}
	for _, shelf := range m.shelves() {
		if add(listPrefix+shelf, m.Type); m.superseded() {
			continue
		}
		if m.Relations != nil {
			add(listPrefix+shelf, related)
		}
		for _, entity := range m.Entities {
			add(entityPrefix+shelf, digest(entity))
		}
	}
	if m.Type == Note && !m.superseded() {
		keys = append(keys, m.sameKey())
	} else if m.Source.After != "" {
		keys = append(keys, nextPrefix+m.Source.After)
	}
	return keys
}

func load(s *store.Snapshot, id string) (m Memory, found bool) {
	found = s.GetBy(json.Unmarshal, recordPrefix+id, &m)
	return m, found
}

// under yields the memories that have keys under a prefix, from a place on.
func under(s *store.Snapshot, prefix, from string, order store.Order) iter.Seq[Memory] {
	return func(yield func(Memory) bool) {
		for name := range s.Scan(prefix+"/", from, order) {
			if m, found := load(s, name[len(placeOf(0)):]); found && !yield(m) {
				return
			}
		}
	}
}

// put is the one way in which a memory is made, changed or deleted. The zero Memory stands for none.
func (ms *Memories) put(tx *store.Tx, old, next Memory) Memory {
	id := max(old.ID, next.ID)
	if old.Text != next.Text || old.Answer != next.Answer || old.Team != next.Team {
		parts := id
		if old.Answer != next.Answer {
			parts += " " + id + answerPart
		}
		if entry := tx.Append(changeStream, []byte(parts)); old.ID == "" {
			next.Seq = entry.Seq
		} else {
			meaning.Drop(tx, id)
		}
	}
	ms.timeReminder(tx, old, &next)
	before, after := old.keys(), next.keys()
	for _, key := range before {
		if holder := ""; !slices.Contains(after, key) && tx.Get(key, &holder) && holder == id {
			tx.Delete(key)
		}
	}
	for _, key := range after {
		if !slices.Contains(before, key) {
			tx.Put(key, id)
		}
	}
	if next.Faded = false; next.ID == "" {
		tx.Delete(recordPrefix + id)
	} else {
		tx.Put(recordPrefix+id, next)
	}
	return next
}

// change puts an edited copy of a memory, if there is one.
func (ms *Memories) change(tx *store.Tx, id string, edit func(*Memory)) {
	if old, found := load(&tx.Snapshot, id); found {
		next := old
		edit(&next)
		ms.put(tx, old, next)
	}
}
