package memory

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/memory/prose"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// The limits of a walk through the graph.
const (
	maxEdges = 100
	maxHops  = 6
	maxNotes = 5000
)

// Edge is a relation, and the note that states it.
type Edge struct {
	Relation
	Note   string `json:"note_id"`
	Agent  string `json:"agent"`
	Origin string `json:"origin" enum:"person,agent,tool,peer"`
}

// EntityKey is the same for the names that count as one entity.
func EntityKey(name string) string { return prose.Plain(name) }

// Graph is a part of an agent's graph.
type Graph struct {
	Edges []Edge `json:"edges"`
	More  bool   `json:"more,omitempty" doc:"The limit was reached, so there may be others"`
}

// Walk asks for the relations around an entity, for a shortest path between two, or with neither for the newest.
type Walk struct {
	Entity string `json:"entity,omitempty" query:"entity" doc:"In any letter case"`
	To     string `json:"to,omitempty" query:"to"`
	Depth  int    `json:"depth,omitempty" query:"depth" minimum:"0" maximum:"3" doc:"How many steps around the entity; by default 1"`
}

// Graph walks the relations in an agent's notes and in the team's.
func (ms *Memories) Graph(who auth.Caller, agent string, walk Walk) (Graph, error) {
	shelf, err := ms.shelf(who, agent)
	if err != nil {
		return Graph{}, err
	}
	return ms.walk(slices.Compact([]string{shelf, teamShelf}), walk)
}

func (ms *Memories) walk(shelves []string, walk Walk) (Graph, error) {
	return store.Read(ms.store, func(s *store.Snapshot) (Graph, error) {
		w := walker{Graph{Edges: []Edge{}}, s, shelves, maxNotes}
		switch from, to := cmp.Or(strings.TrimSpace(walk.Entity), strings.TrimSpace(walk.To)), strings.TrimSpace(walk.To); {
		case from == "":
			w.visit(listPrefix, related, w.add)
		case to == "" || from == to:
			w.spread(from, max(walk.Depth, 1), func(e Edge, _, _ string) bool { return w.add(e) })
		default:
			w.path(from, to)
		}
		return w.Graph, nil
	})
}

type walker struct {
	Graph
	snapshot *store.Snapshot
	shelves  []string
	left     int // notes that it may still read
}

func (w *walker) add(e Edge) (goOn bool) {
	if slices.ContainsFunc(w.Edges, func(known Edge) bool { return strings.EqualFold(known.String(), e.String()) }) {
		return true
	}
	if w.More = len(w.Edges) == maxEdges; !w.More {
		w.Edges = append(w.Edges, e)
	}
	return !w.More
}

// visit meets the edges of the notes under a key of each shelf, newest first.
func (w *walker) visit(prefix, key string, meet func(Edge) (goOn bool)) (goOn bool) {
	for _, shelf := range w.shelves {
		for n := range under(w.snapshot, prefix+shelf+"/"+key, "", store.Descending) {
			if w.left--; w.left < 0 {
				w.More = true
				return false
			}
			for _, r := range n.Relations {
				if !meet(Edge{r, n.ID, n.Agent, n.Origin}) {
					return false
				}
			}
		}
	}
	return true
}

// spread meets edges in both directions, nearest first, each with the digests of its nearer and its farther end.
func (w *walker) spread(entity string, hops int, meet func(e Edge, near, far string) (goOn bool)) {
	ring := []string{digest(entity)}
	for reached := map[string]bool{ring[0]: true}; hops > 0; hops-- {
		var next []string
		for _, near := range ring {
			if !w.visit(entityPrefix, near, func(e Edge) bool {
				far := digest(e.Object)
				if subject := digest(e.Subject); far == near {
					far = subject
				} else if subject != near {
					return true
				}
				if !reached[far] {
					reached[far], next = true, append(next, far)
				}
				return meet(e, near, far)
			}) {
				return
			}
		}
		ring = next
	}
}

func (w *walker) path(from, to string) {
	type step struct {
		Edge
		back string
	}
	start, goal := digest(from), digest(to)
	steps := map[string]step{start: {}}
	w.spread(from, maxHops, func(e Edge, near, far string) bool {
		if _, reached := steps[far]; !reached {
			steps[far] = step{e, near}
		}
		return far != goal
	})
	for at := goal; steps[at].back != ""; at = steps[at].back {
		w.Edges = slices.Insert(w.Edges, 0, steps[at].Edge)
	}
}
