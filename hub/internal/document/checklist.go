package document

import (
	"fmt"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Checklist says which documents a project should have, and which it has.
type Checklist struct {
	Project      string   `json:"project_id"`
	Name         string   `json:"project_name"`
	Type         string   `json:"project_type"`
	Source       string   `json:"checklist_source" enum:"builtin,custom"`
	Required     []Entry  `json:"required_docs"`
	Recommended  []Entry  `json:"recommended_docs"`
	Completeness string   `json:"completeness" doc:"How many of the required ones it has, as in 2/3"`
	Complete     bool     `json:"all_required_present"`
	Problems     []string `json:"problems,omitempty" doc:"What could not be read in task/checklist"`
	Origin       string   `json:"origin,omitempty"`
}

// Entry is a document on a Checklist.
type Entry struct {
	Type        string `json:"doc_type" doc:"TYPE or TYPE/VARIANT"`
	Description string `json:"description"`
	Status      string `json:"status" enum:"present,missing"`
	DocID       ID     `json:"doc_id,omitempty"`
	Latest      int    `json:"latest_version,omitempty"`
	Suggested   ID     `json:"suggested_doc_id,omitempty"`
}

const checklistName = "task/checklist"

const builtIn = "# Required\n- requirement: What it must do, and for whom\n# Recommended\n"

var recommended = map[string]string{
	"development": "- design: How it is built, and why\n- api: What others can call",
	"testing":     "- test-plan: What is tested, and how",
	"ops":         "- runbook: How to run it, and to mend it\n- config/prod: Its settings in production",
}

// Checklist checks a project against its own task/checklist, or else the built-in one.
func (d *Documents) Checklist(who auth.Caller, id string) (Checklist, error) {
	return inProject(d, who, id, func(s *store.Snapshot, p project) (Checklist, error) {
		c := Checklist{Project: p.ID, Name: p.Name, Type: p.Type, Source: "custom", Origin: p.Origin}
		if doc, exists := documentOf(s, ID(p.ID+"/"+checklistName)); exists && doc.Latest > 0 {
			v, _ := versionOf(s, doc.ID, doc.Latest)
			if c.Required, c.Recommended, c.Problems = parseChecklist(v.text(s)); len(c.Required)+len(c.Recommended) == 0 {
				c.Problems = append(c.Problems, "task/checklist has no item such as `- api: What it offers` under a heading Required or Recommended")
			}
		}
		if len(c.Required)+len(c.Recommended) == 0 {
			c.Source = "builtin"
			c.Required, c.Recommended, _ = parseChecklist(builtIn + recommended[p.Type])
		}
		has := p.list(s, false)
		present := tick(c.Required, p, has)
		tick(c.Recommended, p, has)
		c.Completeness, c.Complete = fmt.Sprintf("%d/%d", present, len(c.Required)), present == len(c.Required)
		return c, nil
	})
}

// tick counts the entries that are present. One with no variant is met by any.
func tick(entries []Entry, p project, has []Listed) (present int) {
	for i := range entries {
		e := &entries[i]
		if at := slices.IndexFunc(has, func(doc Listed) bool {
			return doc.DocID.Name() == e.Type || doc.Type == e.Type && doc.DocID.Name() != checklistName
		}); at >= 0 {
			e.Status, e.DocID, e.Latest = "present", has[at].DocID, has[at].Latest
			present++
		} else {
			e.Status, e.Suggested = "missing", suggestedID(p.ID, e.Type)
		}
	}
	return present
}

func suggestedID(project, name string) ID {
	if name == "config" {
		name += "/" + ConfigVariants[0]
	}
	return ID(project + "/" + name)
}
