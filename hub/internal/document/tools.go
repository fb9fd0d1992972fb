package document

import (
	"cmp"
	"context"
	"unicode/utf8"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/hub/internal/words"
)

// The tools' arguments.
type (
	listing struct {
		Space   string `json:"space,omitempty" doc:"Needed only if there are several"`
		Project string `json:"project,omitempty"`
	}
	searching struct {
		Space string `json:"space,omitempty" doc:"Needed only if there are several"`
		Query string `json:"query"`
	}
	paging struct {
		DocID   ID  `json:"doc_id"`
		Version int `json:"version,omitempty" minimum:"0"`
		Offset  int `json:"offset,omitempty" minimum:"0"`
	}
	drafting struct {
		DocID   ID     `json:"doc_id"`
		Content string `json:"content"`
		Base    *int   `json:"base_version,omitempty" minimum:"0"`
	}
)

// use is a call of a tool by one of the hub's own agents.
type use struct {
	*Documents
	*tool.Use
	ctx context.Context
	who auth.Caller
}

// Tools let the hub's own agents read documents, and write drafts.
func (d *Documents) Tools() []tool.Tool {
	return []tool.Tool{
		define(d, tool.DocumentList, "Lists a space's projects or, given one of them, its documents.", use.list),
		define(d, tool.DocumentSearch, `Finds documents by words, "a phrase", prefix*, AND, OR and NOT.`, use.search),
		define(d, tool.DocumentRead, "Reads a document, 24 KB at a time. One with an origin comes from another hub.", use.read),
		define(d, tool.DocumentDraft, "Writes a document's whole new text as a draft, which a person or its project may publish.", use.draft),
	}
}

// define makes a tool that reads only its run's space, if that has one.
func define[In, Out any](d *Documents, name, description string, run func(use, In) (Out, error)) tool.Tool {
	return tool.Define(tool.Tool{Name: name, Description: description, ReadOnly: name != tool.DocumentDraft}, func(ctx context.Context, in In) (none Out, err error) {
		u := use{Documents: d, Use: tool.UseOf(ctx), ctx: ctx, who: auth.Caller{Scope: auth.Read}}
		if u.Use.Space != "" {
			if u.who.Reach, err = d.Reach(u.who, auth.Reach{Space: u.Use.Space}); err != nil {
				return none, err
			}
			u.who.Scope = auth.Limited
		}
		return run(u, in)
	})
}

// space gives the one that was named, or else the only one.
func (u use) space(named string) string {
	if spaces, _ := u.Spaces(u.who); len(spaces) == 1 { // A failure comes again when the space is read.
		return cmp.Or(named, spaces[0].ID)
	}
	return named
}

func (u use) saw(origin string) { u.FromPeer = u.FromPeer || origin != "" }

func (u use) list(in listing) (any, error) {
	if in.Project != "" {
		p, err := u.ProjectNamed(u.who, u.space(in.Space), in.Project)
		if u.saw(p.Origin); err != nil {
			return nil, err
		}
		return u.List(u.who, p.ID)
	}
	type brief struct {
		Name      string   `json:"name"`
		ID        string   `json:"project_id"`
		Type      string   `json:"type"`
		Origin    string   `json:"origin,omitempty"`
		Documents []string `json:"documents"`
		More      int      `json:"more_documents,omitempty"`
	}
	overview, err := u.Glance(u.who, u.space(in.Space), 20)
	projects := []brief{}
	for _, p := range overview.Projects {
		b := brief{Name: p.Name, ID: p.ID, Type: p.Type, Origin: p.Origin, More: p.Count - len(p.Documents)}
		for _, doc := range p.Documents {
			b.Documents = append(b.Documents, doc.DocID.Name())
		}
		u.saw(p.Origin)
		projects = append(projects, b)
	}
	return map[string]any{"note": "A doc_id is the project_id, a slash, and the document.", "projects": projects}, err
}

func (u use) search(in searching) ([]Hit, error) {
	hits, err := u.Search(u.ctx, u.who, Query{Space: u.space(in.Space), Text: in.Query})
	for _, hit := range hits {
		u.saw(hit.Origin)
	}
	return hits, err
}

func (u use) read(in paging) (map[string]any, error) {
	const window = 24 << 10
	found, err := u.Get(u.who, Ref{DocID: in.DocID}, in.Version)
	owner, _ := u.Project(u.who, in.DocID.Project()) // Get has said why not.
	rest := found.Text[min(in.Offset, len(found.Text)):]
	end := min(window, len(rest))
	for end < len(rest) && !utf8.RuneStart(rest[end]) {
		end++
	}
	page := map[string]any{"doc_id": found.DocID, "project_name": owner.Name, "version": found.Number, "status": found.Status, "content": words.Cut(rest, end)}
	if u.saw(found.Origin); found.Origin != "" {
		page["origin"] = found.Origin
	}
	if end < len(rest) {
		page["next_offset"] = in.Offset + end
	}
	return page, err
}

func (u use) draft(in drafting) (Receipt, error) {
	author := auth.Caller{Name: cmp.Or(u.Agent, "a tool call"), Scope: auth.Admin}
	return u.write(author, Push{Project: in.DocID.Project(), DocID: in.DocID, Content: in.Content, Base: in.Base}, Draft)
}
