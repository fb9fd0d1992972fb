package cli

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/document"
)

func (d *docs) updates() *cobra.Command {
	names := map[string]string{} // of the space's projects, by id
	return shelved(d, "updates PROJECT", "List the updates that a project's coding agent has not read. They stay unread", 1, func(s shelf, args []string) ([]document.Update, error) {
		p, err := s.project(args[0])
		if err != nil {
			return nil, err
		}
		projects, err := client.Get[[]document.Project](s.ctx, s.hub, client.Path("spaces", p.Space, "projects"))
		if err != nil {
			return nil, err
		}
		for _, other := range projects {
			names[other.ID] = other.Name
		}
		return client.Get[[]document.Update](s.ctx, s.hub, client.Path("projects", p.ID, "updates"))
	}, func(updates []document.Update) {
		table(d.app, updates, "It has no unread updates.", "DOCUMENT CHANGE", func(u document.Update) []string {
			return []string{cmp.Or(names[u.DocID.Project()], u.DocID.Project()) + "/" + u.DocID.Name(), changeOf(u)}
		})
		d.sayMore(slices.ContainsFunc(updates, func(u document.Update) bool { return u.More }))
	})
}

func changeOf(u document.Update) string {
	switch {
	case u.Version == 0:
		return "deleted"
	case u.From == 0:
		return fmt.Sprintf("new, at version %d", u.Version)
	}
	return fmt.Sprintf("version %d to %d", u.From, u.Version)
}

func (d *docs) tasks() *cobra.Command {
	return ofProject(d, "tasks PROJECT", "List the reviews that a project has not completed", 1, func(s shelf, path string, _ []string) ([]document.Task, error) {
		return client.Get[[]document.Task](s.ctx, s.hub, path+"/tasks")
	}, func(tasks []document.Task) {
		table(d.app, tasks, "It has nothing to review.", "OPENED TASK", func(t document.Task) []string { return []string{when(t.Created), t.Title} })
		d.sayMore(slices.ContainsFunc(tasks, func(t document.Task) bool { return t.More }))
	})
}

func (d *docs) sayMore(more bool) {
	if more {
		d.progress.printf("More follow once it has dealt with these.\n")
	}
}
