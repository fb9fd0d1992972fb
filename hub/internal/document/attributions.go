package document

import (
	"cmp"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Attributions says who pushed what.
type Attributions struct {
	Space string        `json:"space_id"`
	All   []Attribution `json:"attributions"`
	More  bool          `json:"more,omitempty" doc:"Older ones were left out; ask for one project or one principal"`
}

// Attribution is a version, with its project and its type.
type Attribution struct {
	Version
	Project string `json:"subproject_id"`
	Type    string `json:"doc_type"`
}

// Attributions gives the newest versions in a space, oldest first. A project or a principal narrows them.
func (d *Documents) Attributions(who auth.Caller, space, only, principal string) (Attributions, error) {
	const most = 2000
	return inSpace(d, who, space, func(s *store.Snapshot, in Space) (Attributions, error) {
		projects, found := membersOf(s, in.ID), []Attribution{}
		if only != "" {
			p, err := memberOf(s, in, only)
			if projects = []project{p}; err != nil {
				return Attributions{}, err
			}
		}
		for _, p := range projects {
			for _, v := range store.All[Version](s, versionPrefix+p.ID+"/") {
				if (v.Status == Published || seesDrafts(who, p)) && cmp.Or(principal, v.Principal) == v.Principal {
					found = append(found, Attribution{v, p.ID, v.DocID.Type()})
				}
			}
		}
		slices.SortStableFunc(found, func(a, b Attribution) int { return a.Pushed.Compare(b.Pushed) })
		return Attributions{in.ID, found[max(len(found)-most, 0):], len(found) > most}, nil
	})
}
