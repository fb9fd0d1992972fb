package cli

import (
	"context"
	"strings"

	"github.com/google/uuid"

	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// shelf finds projects and documents by the names that people type.
type shelf struct {
	ctx   context.Context
	hub   client.Client
	named string // the space, or "" for the only one
}

func (s shelf) space() (string, error) {
	if s.named != "" {
		return s.named, nil
	}
	spaces, err := client.Get[[]document.Space](s.ctx, s.hub, "/spaces")
	if err != nil {
		return "", err
	}
	only, err := onlySpace(spaces)
	return only.ID, err
}

// onlySpace gives the space for a command that names none.
func onlySpace(spaces []document.Space) (document.Space, error) {
	var names []string
	for _, space := range spaces {
		names = append(names, space.Name)
	}
	switch len(spaces) {
	case 0:
		return document.Space{}, document.SpaceNotFound.Errorf("there is no space yet; run `hubbub onboard CLIENT` in a repository, or `hubbub space create NAME`")
	case 1:
		return spaces[0], nil
	}
	return document.Space{}, refusal.Invalid.Errorf("the hub has several spaces; name one with --space: %s", strings.Join(names, " or "))
}

func (s shelf) project(typed string) (document.Project, error) {
	if uuid.Validate(typed) == nil && s.named == "" {
		return client.Get[document.Project](s.ctx, s.hub, client.Path("projects", typed))
	}
	space, err := s.space()
	if err != nil {
		return document.Project{}, err
	}
	return client.Get[document.Project](s.ctx, s.hub, client.Path("spaces", space, "projects", typed))
}

// document reads PROJECT/TYPE[/VARIANT].
func (s shelf) document(typed string) (document.ID, error) {
	id := document.ID(typed)
	if id.Name() == "" {
		return id, document.InvalidDocID.Errorf("write a document as PROJECT/TYPE or PROJECT/TYPE/VARIANT, such as backend/api")
	}
	p, err := s.project(id.Project())
	return document.ID(p.ID + "/" + id.Name()), err
}

// read gives what is under a document's path in the API.
func read[T any](s shelf, typed, rest string) (none T, err error) {
	id, err := s.document(typed)
	if err != nil {
		return none, err
	}
	return client.Get[T](s.ctx, s.hub, pathOf(id)+rest)
}

func pathOf(id document.ID) string {
	return "/documents" + client.Path(strings.Split(string(id), "/")...)
}
