package cli

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/cli/client"
	"github.com/hubbub/hubbub/hub/internal/cli/workspace"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/document/onboarding"
)

// joining is one run of onboard.
type joining struct {
	hub    client.Client
	folder *workspace.Workspace
	tokens []auth.Token // the hub's, from before it
	notes  []string
}

func (j *joining) run(ctx context.Context, name string, chosen workspace.Choices) (onboarded, error) {
	c := workspace.Credentials{Choices: chosen, URL: strings.TrimRight(j.hub.URL, "/")}
	// A rehearsal finds what cannot be edited while the hub is still as it was.
	if _, err := j.folder.Plan(c, func(name string) (onboarding.Files, error) { return onboarding.Generate(name, onboarding.Workspace{}) }); err != nil {
		return onboarded{}, err
	}
	var err error
	j.tokens, err = client.List[auth.Token](ctx, j.hub, "/tokens", 0)
	for _, step := range []func(context.Context, *workspace.Credentials) error{j.register, j.subscribe, j.authorize} {
		if err == nil {
			err = step(ctx, &c)
		}
	}
	if err != nil {
		return onboarded{}, err
	}
	if chosen.Type != "" && !strings.EqualFold(chosen.Type, c.Type) {
		j.notes = append(j.notes, c.Project+" was already registered, so it keeps the type "+c.Type+".")
	}
	result, err := j.write(ctx, name, c)
	if err != nil && c.Token != j.folder.Saved.Token {
		return result, errors.Join(err, j.revoke(ctx, c.TokenName))
	}
	// Earlier tokens go last, so that a failure leaves the one that worked.
	for _, t := range j.tokens {
		if ours, _ := j.folder.Holder(t.Name); err == nil && ours && !t.Session && t.Name != c.TokenName {
			err = j.revoke(ctx, t.Name)
		}
	}
	return result, err
}

// subscribe drops only what the last onboarding chose, and leaves what an agent has added since.
func (j *joining) subscribe(ctx context.Context, c *workspace.Credentials) error {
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
func (j *joining) authorize(ctx context.Context, c *workspace.Credentials) error {
	// The same project's id shows that this is the hub that made the token.
	if last := j.folder.Saved; last.ProjectID == c.ProjectID && last.Agent == c.Agent && slices.Equal(last.Tools, c.Tools) && !j.folder.Leaked() {
		holder := j.hub
		holder.Token = last.Token
		if _, err := client.Get[any](ctx, holder, "/spaces"); err == nil {
			c.Token, c.TokenName = last.Token, last.TokenName
			return nil
		}
	}
	name := j.folder.NewTokenName(c.Project)
	reach := auth.Reach{Space: c.SpaceID, Projects: []string{c.ProjectID}, Agent: c.Agent, Tools: c.Tools}
	issued, err := client.Post[auth.Issued](ctx, j.hub, "/tokens", auth.NewToken{Name: name, Reach: reach})
	c.Token, c.TokenName = issued.Secret, name
	return err
}

func (j *joining) revoke(ctx context.Context, name string) error {
	_, err := client.Call[any](ctx, j.hub, http.MethodDelete, client.Path("tokens", name), nil)
	return err
}

func (j *joining) write(ctx context.Context, name string, c workspace.Credentials) (onboarded, error) {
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
	result.Notes = append(append([]string{}, plan.Notes...), j.notes...)
	result.Written, err = plan.Apply()
	return result, err
}
