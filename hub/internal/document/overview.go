package document

import (
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/store"
)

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
}

// Overview lists a space's projects with their documents.
func (d *Documents) Overview(who auth.Caller, space string) (Overview, error) {
	return inSpace(d, who, space, func(s *store.Snapshot, in Space) (Overview, error) {
		o := Overview{in.ID, in.Name, []Holding{}}
		for _, p := range membersOf(s, in.ID) {
			o.Projects = append(o.Projects, Holding{p.Project, p.list(s, seesDrafts(who, p))})
		}
		return o, nil
	})
}
