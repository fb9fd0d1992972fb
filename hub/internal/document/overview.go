package document

import (
	"math"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/store"
)

const tallyPrefix = "tally/" // project's id → tally

// tally counts a project's documents: those that are published, and those that have only drafts.
type tally struct{ Published, Drafted int }

func (t tally) with(doc document, count int) tally {
	switch {
	case doc.Deleted:
	case doc.Latest > 0:
		t.Published += count
	case doc.Last > 0:
		t.Drafted += count
	}
	return t
}

func recount(tx *store.Tx, old, doc document) {
	var before tally
	tx.Get(tallyPrefix+doc.ID.Project(), &before)
	if after := before.with(old, -1).with(doc, 1); after != before {
		tx.Put(tallyPrefix+doc.ID.Project(), after)
	}
}

// Overview is all that a space holds.
type Overview struct {
	Space    string    `json:"space_id"`
	Name     string    `json:"name"`
	Projects []Holding `json:"projects"`
}

// Holding is a project with its documents.
type Holding struct {
	Project
	Documents []Listed `json:"documents"`
	// Count includes those that a Glance has left out.
	Count int `json:"-"`
}

// Overview lists a space's projects with their documents.
func (d *Documents) Overview(who auth.Caller, space string) (Overview, error) {
	return d.Glance(who, space, math.MaxInt)
}

// Glance is an Overview with only the first few documents of each project.
func (d *Documents) Glance(who auth.Caller, space string, few int) (Overview, error) {
	return inSpace(d, who, space, func(s *store.Snapshot, in Space) (Overview, error) {
		o := Overview{in.ID, in.Name, []Holding{}}
		for _, p := range membersOf(s, in.ID) {
			var t tally
			if s.Get(tallyPrefix+p.ID, &t); !seesDrafts(who, p) {
				t.Drafted = 0
			}
			first, _ := p.listFrom(s, seesDrafts(who, p), "", few)
			o.Projects = append(o.Projects, Holding{p.Project, first, t.Published + t.Drafted})
		}
		return o, nil
	})
}
