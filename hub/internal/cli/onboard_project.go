package cli

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/cli/workspace"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/document/onboarding"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// register settles the space and the project, and makes those that are missing.
func (j *joining) register(ctx context.Context, c *workspace.Credentials) error {
	if named := j.folder.Named(); c.Project == "" && len(named) > 0 {
		project, err := j.committed(ctx, named, c.Space)
		if err != nil {
			return err
		}
		c.Space, c.Project = project.Space, project.Name
	}
	space, err := j.space(ctx, c.Space)
	if err == nil && c.Project == "" {
		c.Project, err = j.folder.Name(), j.checkNamesake(ctx, space)
	}
	if err != nil {
		return err
	}
	project, err := client.Post[document.Project](ctx, j.hub, client.Path("spaces", space.ID, "projects"), document.NewProject{Name: c.Project, Type: cmp.Or(c.Type, "development")})
	c.Space, c.SpaceID, c.Project, c.ProjectID, c.Type = space.Name, space.ID, project.Name, project.ID, project.Type
	return err
}

// committed finds the project that a clone's scripts name. It goes by an id, which
// a stranger's repository cannot know, so that no such commit chooses what a token may write.
func (j *joining) committed(ctx context.Context, named []onboarding.Workspace, space string) (document.Project, error) {
	first := named[0]
	for _, other := range named {
		if other.SpaceID != first.SpaceID || other.ProjectName != first.ProjectName {
			return document.Project{}, refusal.Conflict.Errorf("the push scripts here name different projects, %.80q and %.80q; choose with --project", first.ProjectName, other.ProjectName)
		}
	}
	project, found, err := j.find(ctx, cmp.Or(space, first.SpaceID), cmp.Or(first.ProjectID, first.ProjectName))
	if err == nil && (!found || project.Space != first.SpaceID) {
		err = refusal.Conflict.Errorf("the push script here names the project %.80q, of another space or hub, or one that is gone; "+
			"log in to the hub that has it, or name a project on this one with --project", first.ProjectName)
	}
	return project, err
}

// checkNamesake keeps two repositories from becoming one project because their folders have one name.
func (j *joining) checkNamesake(ctx context.Context, space document.Space) error {
	project, found, err := j.find(ctx, space.ID, j.folder.Name())
	if !found {
		return err
	}
	for _, t := range j.tokens {
		if _, anothers := j.folder.Holder(t.Name); anothers && slices.Contains(t.Projects, project.ID) {
			return refusal.Conflict.Errorf("another folder has joined the project %s, in the space %s; "+
				"add --project %[1]q if this is the same project, or --project with another name if it is not", project.Name, space.Name)
		}
	}
	j.notes = append(j.notes, "The hub already had a project "+project.Name+". If that is not this one, run this again with --project NAME.")
	return nil
}

func (j *joining) find(ctx context.Context, space, name string) (_ document.Project, found bool, _ error) {
	project, err := client.Get[document.Project](ctx, j.hub, client.Path("spaces", space, "projects", name))
	if refused, ok := errors.AsType[*api.Error](err); ok && refused.GetStatus() == http.StatusNotFound {
		return project, false, nil
	}
	return project, err == nil, err
}

// space gives the space with an id or a name, or with neither the only one. It makes one that is missing.
func (j *joining) space(ctx context.Context, typed string) (document.Space, error) {
	spaces, err := client.Get[[]document.Space](ctx, j.hub, "/spaces")
	if err != nil {
		return document.Space{}, err
	} else if typed == "" && len(spaces) > 0 {
		return onlySpace(spaces)
	} else if at := slices.IndexFunc(spaces, func(s document.Space) bool { return s.ID == typed }); at >= 0 {
		return spaces[at], nil
	}
	return client.Post[document.Space](ctx, j.hub, "/spaces", api.NewSpace{Name: cmp.Or(typed, "default")})
}
