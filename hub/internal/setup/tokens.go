package setup

import (
	"slices"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/tool"
)

// CreateToken makes a token, if all that it is to reach is there. It holds its space and projects by their ids.
func (e *Editor) CreateToken(who auth.Caller, wanted auth.NewToken) (auth.Issued, error) {
	files, err := e.read(who)
	if err == nil {
		err = e.checkReach(files, wanted.Reach)
	}
	if err == nil {
		wanted.Reach, err = e.Documents.Reach(who, wanted.Reach)
	}
	if err != nil {
		return auth.Issued{}, err
	}
	return e.Tokens.Create(who, wanted)
}

// checkReach refuses an agent, a tool or a workflow that a token could not use.
func (e *Editor) checkReach(files *config.Config, reach auth.Reach) error {
	if i, err := tool.Whitelist(reach.Tools).Check(e.Plugins.Catalog().Names(plugin.Tool), files.ToolPrefixes()); err != nil && slices.Contains(tool.BuiltIn, reach.Tools[i]) {
		return refusal.Invalid.Errorf("%s is for the hub's own agents alone", reach.Tools[i])
	} else if err != nil {
		return refusal.Invalid.Errorf("%v", err)
	}
	for _, name := range reach.Workflows {
		if _, err := files.Workflow(name); err != nil {
			return err
		}
	}
	for _, name := range reach.A2A {
		if served, err := files.Agent(name); err != nil {
			return err
		} else if served.Public == nil || !served.Public.A2A {
			return refusal.Invalid.Errorf("%s is not served over A2A; add `public: {a2a: true}` to %s", served.Name, served.Source.File)
		}
	}
	if reach.Agent == "" {
		return nil
	}
	named, err := files.Agent(reach.Agent)
	if err != nil {
		return err
	} else if err := named.MustBePublic(); err != nil { // The request is at fault, and not its token.
		return refusal.Invalid.Errorf("%v", err)
	}
	return nil
}
