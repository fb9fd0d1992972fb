package setup

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/memory"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/starters"
	"github.com/hubbub/hubbub/hub/internal/store"
	"github.com/hubbub/hubbub/hub/internal/tool"
	"github.com/hubbub/hubbub/protocol/wire"
)

// AgentFile is an agent as it is written.
type AgentFile struct {
	config.File
	Name string `json:"name"`
	// Loaded is its last good version, if it has had one.
	Loaded *config.Agent `json:"-"`
}

// AgentEdit changes an agent's file, or makes one.
type AgentEdit struct {
	Version string         `json:"version,omitempty" doc:"That of the file as it was read. None makes a new agent"`
	From    string         `json:"from,omitempty" doc:"Start a new agent as a copy of this local agent's file, or else of this template"`
	Text    *string        `json:"text,omitempty" doc:"The whole file"`
	Set     config.Changes `json:"set,omitempty" doc:"Keys to change, with the rest and the comments left as written. null removes one"`
}

// Agent gives an agent's file.
func (e *Editor) Agent(who auth.Caller, name string) (AgentFile, error) {
	files, err := e.read(who)
	if err != nil {
		return AgentFile{}, err
	}
	found := AgentFile{File: files.AgentFile(name), Name: name}
	if found.Loaded, err = files.Agent(name); found.Version == "" {
		return AgentFile{}, err
	}
	return found, nil
}

// SaveAgent writes an agent's file, if it then loads.
func (e *Editor) SaveAgent(who auth.Caller, name string, edit AgentEdit) (AgentFile, error) {
	files, err := e.read(who)
	if err != nil {
		return AgentFile{}, err
	}
	file := files.AgentFile(name)
	switch {
	case file.Version == "" && !wire.ValidName(name):
		return AgentFile{}, refusal.Invalid.Errorf("%.80q cannot name an agent: use %s, as in %q", name, config.NameRule, cmp.Or(wire.Name(name), "buyer"))
	case file.Version != "" && edit.Version == "":
		return AgentFile{}, refusal.Conflict.Errorf("there is already an agent %s, in %s; choose another name, or edit that one", name, file.Name)
	case edit.From != "" && (edit.Version != "" || edit.Text != nil):
		return AgentFile{}, refusal.Invalid.Errorf("`from` makes a new agent's text, so it goes with neither `version` nor `text`")
	case edit.From != "":
		if file.Text, err = copyAgent(files, edit.From, name); err != nil {
			return AgentFile{}, err
		}
	}
	if file.Version = edit.Version; edit.Text != nil {
		if strings.Contains(file.Text, "\r\n") && !strings.Contains(*edit.Text, "\r") { // A browser has dropped them.
			*edit.Text = strings.ReplaceAll(*edit.Text, "\n", "\r\n")
		}
		file.Text, file.Problem = *edit.Text, ""
	}
	if len(edit.Set) > 0 {
		if file.Text, err = config.Patch[config.Agent](file, edit.Set); err != nil {
			return AgentFile{}, err
		}
	}
	if name, err = file.AgentName(); err == nil { // The text may have renamed it.
		err = e.startAfresh(files, file.Name, name)
	}
	if err == nil {
		files, err = e.replace(who, file, &file.Text)
	}
	if err != nil {
		return AgentFile{}, err
	}
	return AgentFile{File: files.File(file.Name), Name: name}, nil
}

// startAfresh keeps an agent that takes a free name from what an earlier one had under it.
// A file that has never loaded is only being mended, and the name in it may have been its own all along.
func (e *Editor) startAfresh(files *config.Config, file, name string) error {
	loaded := slices.ContainsFunc(files.Agents, func(a *config.Agent) bool { return a.Source.File == file })
	if _, err := files.Agent(name); refusal.CodeOf(err) != refusal.NotFound || files.Problems[file] != nil && !loaded {
		return nil
	}
	return e.Store.Update(func(tx *store.Tx) error {
		if memory.Held(&tx.Snapshot, name) {
			return refusal.Conflict.Errorf("an earlier agent %s has left memories; choose another name, run `hubbub memory forget %[1]s --all`, "+
				"or, to keep them, write %s by hand", name, file)
		}
		tool.DropStandings(tx, name)
		return nil
	})
}

// Templates gives the bundled files that a new agent can be copied from.
func (e *Editor) Templates(who auth.Caller) ([]starters.Template, error) {
	return starters.Templates(), who.May(auth.Read)
}

// copyAgent gives the text of a new agent, which does not inherit the trust of peers.
func copyAgent(files *config.Config, from, name string) (string, error) {
	source, err := original(files, from)
	if err != nil {
		return "", err
	}
	var agent config.Agent
	if _, err := config.Decode(source.Name, []byte(source.Text), &agent); err != nil {
		return "", err
	}
	changes := config.Changes{"name": name}
	if public := agent.Public; public != nil && (public.A2A || len(public.AutoAccept) > 0) {
		distrust := config.Changes{"auto_accept": []any{}} // Removing the key could leave `public:` empty, which is a fault.
		if changes["public"] = distrust; public.A2A {
			distrust["a2a"] = false
		}
	}
	return config.Patch[config.Agent](source, changes)
}

// original gives the file of a local agent, or else of a template.
func original(files *config.Config, name string) (config.File, error) {
	if file := files.AgentFile(name); file.Problem != "" {
		return file, refusal.Conflict.Errorf("%s cannot be copied until this is mended: %s", name, file.Problem)
	} else if file.Version != "" {
		return file, nil
	}
	var choices []string
	for _, template := range starters.Templates() {
		if strings.EqualFold(template.Name, name) {
			return config.File{Name: template.Name, Text: template.Text}, nil
		}
		choices = append(choices, template.Name)
	}
	for _, agent := range files.Agents {
		if !slices.Contains(choices, agent.Name) {
			choices = append(choices, agent.Name)
		}
	}
	return config.File{}, refusal.NotFound.Errorf("there is no template or agent %.80q; choose from %s", name, strings.Join(choices, ", "))
}

// RemoveAgent deletes an agent's file and its standing approvals, and gives what the file held. Its runs and threads stay.
func (e *Editor) RemoveAgent(who auth.Caller, name string) (AgentFile, error) {
	found, err := e.Agent(who, name)
	if err == nil {
		_, err = e.replace(who, found.File, nil)
	}
	if err == nil {
		err = e.Store.Update(func(tx *store.Tx) error { tool.DropStandings(tx, name); return nil })
	}
	return found, err
}
