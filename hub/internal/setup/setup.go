// Package setup makes the changes that a person could also make by editing the
// home's files. It saves one only if every file that loaded still does. It also
// makes tokens, since what one may reach lies in those files and in the spaces.
package setup

import (
	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/document"
	"github.com/hubbub/hubbub/hub/internal/model"
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/starters"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Editor edits one hub's home.
type Editor struct {
	Config  *config.Live
	Store   *store.Store
	Secrets *auth.Secrets
	Tokens  *auth.Tokens
	Plugins *plugin.Host
	Models  *model.Client
	// Documents is nil in a brief hub, which makes no tokens.
	Documents *document.Documents
}

// replace saves or removes a file, and records who did.
func (e *Editor) replace(who auth.Caller, file config.File, text *string) (*config.Config, error) {
	files, err := e.Config.Replace(file, text)
	if err != nil {
		return nil, err
	}
	return files, e.Store.Update(func(tx *store.Tx) error {
		who.Audit(tx, "edit", file.Name)
		return nil
	})
}

// read gives the files to a caller who may change them. They hold prompts, never_send and headers, so no other sees them.
func (e *Editor) read(who auth.Caller) (*config.Config, error) {
	return e.Config.Refresh(), who.May(auth.Admin)
}

// SwitchLounge sets lounge.enabled.
func (e *Editor) SwitchLounge(who auth.Caller, enabled bool) error {
	files, err := e.read(who)
	if err == nil {
		_, err = e.changeSettings(who, files, config.Changes{"lounge": config.Changes{"enabled": enabled}})
	}
	return err
}

func (e *Editor) changeSettings(who auth.Caller, files *config.Config, changes config.Changes) (*config.Config, error) {
	file := files.File(config.SettingsFile)
	text, err := config.Patch[config.Settings](file, changes)
	if err != nil {
		return nil, err
	}
	return e.replace(who, file, &text)
}

// Started is what a starter has added.
type Started struct {
	Written []string `json:"written"`
	Kept    []string `json:"kept" doc:"These were there already"`
}

// Start writes a starter's files, and makes its plugins' grants.
func (e *Editor) Start(who auth.Caller, name string) (Started, error) {
	if err := who.May(auth.Admin); err != nil {
		return Started{}, err
	}
	starter, err := starters.Find(name)
	if err != nil {
		return Started{}, err
	}
	written, kept, err := starter.Write(string(e.Config.Home()))
	e.Config.Refresh()
	for _, need := range starter.Needs {
		if err == nil {
			_, err = e.Plugins.Grant(who, need.Plugin, need.Grant(config.FilesDir))
		}
	}
	return Started{append([]string{}, written...), append([]string{}, kept...)}, err
}
