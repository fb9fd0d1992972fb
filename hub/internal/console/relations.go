package console

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/agent"
	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/words"
)

// relations is a part of a shelf's graph, with the text of its notes.
type relations struct {
	memory.Walk
	memory.Graph
	notes map[string]string
}

func (v *visit) relations(s shelf) (page, error) {
	query := v.url.Query()
	depth, _ := strconv.Atoi(query.Get("depth"))
	walk := memory.Walk{Entity: strings.TrimSpace(query.Get("entity")), To: strings.TrimSpace(query.Get("to")), Depth: min(max(depth, 1), 3)}
	if walk.Entity == "" || memory.EntityKey(walk.Entity) == memory.EntityKey(walk.To) {
		walk.Entity, walk.To = cmp.Or(walk.Entity, walk.To), ""
	}
	graph, err := v.Memories.Graph(v.who, s.name, walk)
	r := relations{walk, graph, map[string]string{}}
	for _, e := range graph.Edges {
		if r.notes[e.Note] == "" {
			note, _, noteErr := v.kept(e.Note)
			r.notes[e.Note], err = words.Shorten(note.Text, 140), cmp.Or(err, noteErr)
		}
	}
	return page{title: s.title(), body: relationsPage(s, r)}, err
}

func entityPath(shelf, entity string) string {
	return shelfPath(shelf, "graph") + "?entity=" + url.QueryEscape(entity)
}

// entities gives each that is shown, once.
func (r relations) entities() (names []string) {
	seen := map[string]bool{}
	for _, e := range r.Edges {
		for _, name := range []string{e.Subject, e.Object} {
			if key := memory.EntityKey(name); !seen[key] {
				seen[key], names = true, append(names, name)
			}
		}
	}
	return names
}

func (r relations) seeks(name string) bool {
	return r.Entity != "" && (memory.EntityKey(name) == memory.EntityKey(r.Entity) || r.To != "" && memory.EntityKey(name) == memory.EntityKey(r.To))
}

func (r relations) anyUntrusted() bool {
	return slices.ContainsFunc(r.Edges, func(e memory.Edge) bool { return !agent.Trusted(e.Origin) })
}
