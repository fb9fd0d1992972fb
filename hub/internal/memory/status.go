package memory

import (
	"time"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/schedule"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Status says how an agent's memory stands.
type Status struct {
	Reflected time.Time `json:"reflected,omitzero" doc:"When it last reflected"`
	Next      time.Time `json:"next_reflection,omitzero" doc:"Left out while there is nothing new"`
	Error     string    `json:"reflection_error,omitempty" doc:"Why the last try failed"`
	// The last two are the same for all agents.
	Embeddings string `json:"embeddings,omitempty" doc:"The model that makes them, if there is one"`
	Unembedded int    `json:"unembedded,omitempty" doc:"About how many of the hub's memories wait for theirs"`
}

// Status gives an agent's.
func (ms *Memories) Status(who auth.Caller, agent string) (Status, error) {
	shelf, err := ms.shelf(who, agent)
	if err != nil {
		return Status{}, err
	}
	return store.Read(ms.store, func(s *store.Snapshot) (Status, error) {
		m := mindOf(s, shelf)
		timer, _ := schedule.Find(s, reflectTimer+"/"+shelf)
		return Status{m.Last, timer.At, m.Error, ms.config.Now().Memory.Embeddings, ms.vectors.Behind(s)}, nil
	})
}

// Shelf is an agent's memory, or the Team's notes, in short.
type Shelf struct {
	Name string
	// Off says that it takes nothing new, and Troubled that its last reflection has failed.
	Off, Troubled bool
	// Newest is the last of its recent notes that has not been superseded, if there is one.
	Newest *Memory
}

// Shelves gives each agent's, and then the Team's.
func (ms *Memories) Shelves(who auth.Caller) (shelves []Shelf, err error) {
	if err := who.May(auth.Read); err != nil {
		return nil, err
	}
	for _, a := range ms.config.Recent().Agents {
		shelves = append(shelves, Shelf{Name: a.Name, Off: !a.Memory})
	}
	shelves = append(shelves, Shelf{Name: Team})
	return store.Read(ms.store, func(s *store.Snapshot) ([]Shelf, error) {
		for i := range shelves {
			shelf := shelfOf(shelves[i].Name)
			shelves[i].Troubled, shelves[i].Newest = mindOf(s, shelf).Error != "", newestNote(s, shelf)
		}
		return shelves, nil
	})
}

func newestNote(s *store.Snapshot, shelf string) *Memory {
	recent := 20
	for n := range under(s, listPrefix+shelf+"/"+Note, "", store.Descending) {
		if !n.superseded() {
			return &n
		} else if recent--; recent == 0 {
			break
		}
	}
	return nil
}

// Problems says what has failed in the background, and is still to be done.
func (ms *Memories) Problems() (problems []string) {
	if err := ms.vectors.Fault(); err != nil {
		problems = append(problems, "memories are recalled by their words alone: "+err.Error())
	}
	_ = ms.store.View(func(s *store.Snapshot) error { // A store that cannot be read fails all else too.
		for _, a := range ms.config.Now().Agents {
			if fault := mindOf(s, shelfOf(a.Name)).Error; fault != "" {
				problems = append(problems, a.Name+" could not reflect, and will try again: "+fault)
			}
		}
		return nil
	})
	return problems
}
