package workspace

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// configs are where clients look for MCP servers, both in a workspace and in the user's home.
// Claude Code has no such file: its .mcp.json is meant to be committed, and waits for approval.
var configs = map[string]string{
	"kiro":   ".kiro/settings/mcp.json",
	"codex":  ".codex/config.toml",
	"cursor": ".cursor/mcp.json",
}

// server is the hub, as an MCP config has it.
type server struct{ name, url, authorization string }

// connect puts the hub into a client's config: the workspace's if that can be kept
// out of commits, and else the user's.
func (p *Plan) connect(client string, c Credentials) error {
	hub := server{"hubbub", c.URL + "/mcp", "Bearer " + c.Token}
	if client == "claude" {
		return p.connectClaude(hub)
	}
	change := func(text string) (string, error) {
		if client == "codex" {
			return hub.inTOML(text)
		}
		return hub.inJSON(text)
	}
	path, err := within(p.Root, configs[client])
	if err != nil {
		return err
	}
	if hidden, err := p.hide(path); err != nil {
		return err
	} else if hidden {
		if client == "codex" {
			p.Notes = append(p.Notes, "Codex reads "+configs[client]+" once you have told it to trust this folder.")
		}
		return p.edit(path, secret, change)
	}

	hub.name = p.ownName()
	home, err := os.UserHomeDir()
	if err != nil {
		return err
	}
	path = filepath.Join(home, configs[client])
	if dir := os.Getenv("CODEX_HOME"); client == "codex" && dir != "" {
		path = filepath.Join(dir, "config.toml")
	}
	p.Notes = append(p.Notes, fmt.Sprintf("%s could be committed, so the hub is %q in %s, where your other folders see it too.", configs[client], hub.name, path))
	return p.editUsers(path, change)
}

// connectClaude uses Claude Code's local scope, which is one for a repository with its subfolders and worktrees.
func (p *Plan) connectClaude(hub server) error {
	if p.anchor != p.repository {
		hub.name = p.ownName()
	}
	home, err := os.UserHomeDir()
	if home = cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), home); home == "" {
		return err
	}
	return p.editUsers(filepath.Join(home, ".claude.json"), func(text string) (string, error) {
		project := []string{"projects", filepath.ToSlash(p.repository)}
		text, err := hub.inJSON(text, project...)
		if err != nil {
			return "", err
		}
		return setJSON(text, "http", append(project, "mcpServers", hub.name, "type")...)
	})
}

// ownName is the server's name in a config that other workspaces share. It is
// short, since clients limit a server's and a tool's names to 60 characters together.
func (p *Plan) ownName() string {
	return strings.Join([]string{"hubbub", slug(p.Name(), 12), digest(p.anchor, 4)}, "-")
}

// editUsers edits a config of the user's. Its links are theirs, but may lead to a repository of dotfiles.
func (p *Plan) editUsers(path string, change func(string) (string, error)) error {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = resolve(path)
	}
	if err != nil {
		return err
	}
	if open, err := committable(path); err != nil {
		return err
	} else if open {
		return couldBeCommitted(path)
	}
	return p.edit(path, secret, change)
}

// inJSON sets only the address and the header, so that what a person added to the entry stays.
func (s server) inJSON(text string, under ...string) (string, error) {
	entry := slices.Concat(under, []string{"mcpServers", s.name})
	text, err := setJSON(text, s.authorization, append(entry, "headers", "Authorization")...)
	if err != nil {
		return "", err
	}
	return setJSON(text, s.url, append(entry, "url")...)
}
