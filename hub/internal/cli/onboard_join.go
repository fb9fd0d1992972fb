package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/api"
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/cli/workspace"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/document/onboarding"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// joining is one run of onboard.
type joining struct {
	hub    client.Client
	folder *workspace.Workspace
}

func (j joining) run(ctx context.Context, name string, chosen workspace.Choices) (onboarded, error) {
	c := workspace.Credentials{Choices: chosen, URL: strings.TrimRight(j.hub.URL, "/")}
	// A rehearsal finds what cannot be edited while the hub is still as it was.
	if _, err := j.folder.Plan(c, func(name string) (onboarding.Files, error) { return onboarding.Generate(name, onboarding.Workspace{}) }); err != nil {
		return onboarded{}, err
	}
	tokens, err := client.List[auth.Token](ctx, j.hub, "/tokens", 0)
	for _, step := range []func(context.Context, *workspace.Credentials) error{j.register, j.subscribe, j.authorize} {
		if err == nil {
			err = step(ctx, &c)
		}
	}
	if err != nil {
		return onboarded{}, err
	}
	result, err := j.write(ctx, name, c)
	if chosen.Type != "" && !strings.EqualFold(chosen.Type, c.Type) {
		result.Notes = append(result.Notes, c.Project+" was already registered, so it keeps the type "+c.Type+".")
	}
	if err != nil && c.Token != j.folder.Saved.Token {
		return result, errors.Join(err, j.revoke(ctx, c.TokenName))
	}
	// Earlier tokens go last, so that a failure leaves the one that worked.
	for _, t := range tokens {
		if err == nil && !t.Session && t.Name != c.TokenName && (t.Name == j.folder.Saved.TokenName || strings.Contains(t.Name, j.folder.Mark())) {
			err = j.revoke(ctx, t.Name)
		}
	}
	return result, err
}

func (j joining) register(ctx context.Context, c *workspace.Credentials) error {
	space, err := j.space(ctx, c.Space)
	if err != nil {
		return err
	}
	project, err := client.Post[document.Project](ctx, j.hub, client.Path("spaces", space.ID, "projects"), document.NewProject{Name: c.Project, Type: cmp.Or(c.Type, "development")})
	c.Space, c.SpaceID, c.Project, c.ProjectID, c.Type = space.Name, space.ID, project.Name, project.ID, project.Type
	return err
}

func (j joining) space(ctx context.Context, typed string) (document.Space, error) {
	spaces, err := client.Get[[]document.Space](ctx, j.hub, "/spaces")
	if err != nil {
		return document.Space{}, err
	}
	var names []string
	for _, space := range spaces {
		if space.ID == typed || typed == "" && len(spaces) == 1 {
			return space, nil
		}
		names = append(names, space.Name)
	}
	if typed == "" && len(spaces) > 1 {
		return document.Space{}, refusal.Invalid.Errorf("the hub has several spaces; name one with --space: %s", commas(names))
	}
	return client.Post[document.Space](ctx, j.hub, "/spaces", api.NewSpace{Name: cmp.Or(typed, "default")})
}

// subscribe drops only what the last onboarding chose, and leaves what an agent has added since.
func (j joining) subscribe(ctx context.Context, c *workspace.Credentials) error {
	path := client.Path("projects", c.ProjectID, "subscriptions")
	for _, kind := range c.Subscribe {
		if _, err := client.Post[any](ctx, j.hub, path, document.Target{Type: kind}); err != nil {
			return err
		}
	}
	rules, err := client.Get[[]document.Subscription](ctx, j.hub, path)
	dropped := func(kind string) bool {
		return j.folder.Saved.ProjectID == c.ProjectID && slices.Contains(j.folder.Saved.Subscribe, kind) && !slices.Contains(c.Subscribe, kind)
	}
	for _, rule := range rules {
		if err == nil && rule.DocID == nil && dropped(*rule.Type) {
			_, err = client.Call[any](ctx, j.hub, http.MethodDelete, path+client.Path(rule.ID), nil)
		}
	}
	return err
}

// authorize keeps the saved token while it fits, so that running agents stay connected.
func (j joining) authorize(ctx context.Context, c *workspace.Credentials) error {
	// The same project's id shows that this is the hub that made the token.
	if last := j.folder.Saved; last.ProjectID == c.ProjectID && last.Agent == c.Agent && slices.Equal(last.Tools, c.Tools) && !j.folder.Leaked() {
		holder := j.hub
		holder.Token = last.Token
		if _, err := client.Get[any](ctx, holder, "/spaces"); err == nil {
			c.Token, c.TokenName = last.Token, last.TokenName
			return nil
		}
	}
	name := strings.Join([]string{workspace.Slug(c.Project, 40), j.folder.Mark(), strings.ToLower(rand.Text()[:4])}, "-")
	reach := auth.Reach{Space: c.SpaceID, Projects: []string{c.ProjectID}, Agent: c.Agent, Tools: c.Tools}
	issued, err := client.Post[auth.Issued](ctx, j.hub, "/tokens", auth.NewToken{Name: name, Reach: reach})
	c.Token, c.TokenName = issued.Secret, name
	return err
}

func (j joining) revoke(ctx context.Context, name string) error {
	_, err := client.Call[any](ctx, j.hub, http.MethodDelete, client.Path("tokens", name), nil)
	return err
}

func (j joining) write(ctx context.Context, name string, c workspace.Credentials) (onboarded, error) {
	result := onboarded{Credentials: c}
	result.Token, result.Folder = "", j.folder.Root
	plan, err := j.folder.Plan(c, func(each string) (onboarding.Files, error) {
		query := url.Values{"client": {each}, "project": {c.Project}}
		files, err := client.Get[onboarding.Files](ctx, j.hub, client.Path("spaces", c.SpaceID, "onboarding")+"?"+query.Encode())
		if each == name {
			result.Script = files.Script.Path
		}
		return files, err
	})
	if err != nil {
		return result, err
	}
	result.Notes = append([]string{}, plan.Notes...)
	result.Written, err = plan.Apply()
	return result, err
}
