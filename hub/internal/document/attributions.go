package document

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/segmentio/encoding/json"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// pushedPrefix lists each project's versions by time: all together, and those of each principal.
// A key ends in the time's place and the version's key.
const pushedPrefix = "pushed/"

func pushedIn(project, principal string) string {
	return fmt.Sprintf("%s%s/%x/", pushedPrefix, project, principal)
}

func (v Version) attribute(tx *store.Tx) {
	for _, principal := range slices.Compact([]string{"", v.Principal}) {
		tx.Put(pushedIn(v.DocID.Project(), principal)+placeOf(uint64(v.Pushed.UnixNano()))+versionKey(v.DocID, v.Number), true)
	}
}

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
		for p, v := range newestVersions(s, projects, principal) {
			if v.Status == Published || seesDrafts(who, p) {
				if found = append(found, Attribution{v, p.ID, v.DocID.Type()}); len(found) > most {
					break
				}
			}
		}
		slices.Reverse(found)
		return Attributions{in.ID, found[max(len(found)-most, 0):], len(found) > most}, nil
	})
}

// newestVersions merges the lists of some projects, and reads no version before it is asked for.
func newestVersions(s *store.Snapshot, projects []project, principal string) iter.Seq2[project, Version] {
	type list struct {
		of   *project
		next func() (string, bool)
		top  string
	}
	return func(yield func(project, Version) bool) {
		var lists []list // by their tops
		advance := func(l list) {
			if l.top, _ = l.next(); l.top != "" {
				at, _ := slices.BinarySearchFunc(lists, l.top, func(other list, top string) int { return cmp.Compare(other.top, top) })
				lists = slices.Insert(lists, at, l)
			}
		}
		for i, p := range projects {
			next, stop := iter.Pull(s.Scan(pushedIn(p.ID, principal), "", store.Descending))
			defer stop()
			advance(list{of: &projects[i], next: next})
		}
		for len(lists) > 0 {
			var v Version
			newest := lists[len(lists)-1]
			if s.GetBy(json.Unmarshal, newest.top[placeSize:], &v); !yield(*newest.of, v) {
				return
			}
			lists = lists[:len(lists)-1]
			advance(newest)
		}
	}
}
