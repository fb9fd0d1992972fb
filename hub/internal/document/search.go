package document

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/search"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Query is a search in one space.
type Query struct {
	Space, Text string
	// Type and Project narrow it, if they are set.
	Type, Project string
	// Limit is by default 10, and at most 50.
	Limit int
}

// Hit is a document that a Query has found.
type Hit struct {
	DocID       ID      `json:"doc_id"`
	Project     string  `json:"subproject_id"`
	ProjectName string  `json:"project_name"`
	Type        string  `json:"doc_type"`
	Latest      int     `json:"latest_version"`
	Snippet     string  `json:"snippet" doc:"Its matches are between >>> and <<<"`
	Rank        float64 `json:"rank" doc:"BM25, negated: the lowest is the best"`
	Origin      string  `json:"origin,omitempty"`
}

func changedIDs(entry []byte) []string {
	var change Change
	_ = json.Unmarshal(entry, &change) // The hub wrote it.
	return []string{string(change.DocID)}
}

// latest gives a document's latest published version, if it is there to be read.
func latest(s *store.Snapshot, id ID) (p project, v version, found bool) {
	p, err := findProject(s, auth.Owner, id.Project())
	if doc, exists := documentOf(s, id); err == nil && exists {
		v, found = versionOf(s, id, doc.Latest)
	}
	return p, v, found
}

func (d *Documents) searchable(id string) (item search.Item, found bool, err error) {
	err = d.store.View(func(s *store.Snapshot) error {
		p, v, exists := latest(s, ID(id))
		item, found = search.Item{Text: v.text(s), Tags: []string{p.Space, p.ID, ID(id).Type()}}, exists
		return nil
	})
	return item, found, err
}

// Search finds the latest published versions that match, best first. It sees every push that has been answered.
func (d *Documents) Search(ctx context.Context, who auth.Caller, q Query) ([]Hit, error) {
	tags, err := inSpace(d, who, q.Space, func(s *store.Snapshot, space Space) (tags []string, err error) {
		if tags = []string{space.ID}; q.Type != "" {
			tags, err = append(tags, q.Type), checkType(q.Type)
		}
		if q.Project != "" && err == nil {
			var p project
			p, err = memberOf(s, space, q.Project)
			tags = append(tags, p.ID)
		}
		return tags, err
	})
	if err != nil {
		return nil, err
	}
	found, err := d.index.Search(ctx, search.Query{Text: q.Text, Tags: tags, Limit: min(cmp.Or(max(q.Limit, 0), 10), 50)})
	if err != nil {
		return nil, err
	}
	return store.Read(d.store, func(s *store.Snapshot) ([]Hit, error) {
		hits := []Hit{}
		for _, hit := range found {
			// The store, and not the index, says who may see what.
			if p, v, exists := latest(s, ID(hit.ID)); exists && p.Space == tags[0] {
				hits = append(hits, Hit{v.DocID, p.ID, p.Name, v.DocID.Type(), v.Number, hit.Snippet, -hit.Score, v.Origin})
			}
		}
		return hits, nil
	})
}
