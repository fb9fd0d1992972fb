// Package workspace joins a repository to a hub: it edits the coding agents' instructions
// and MCP configs. It touches the repository and those configs, and asks git what could be committed.
package workspace

import (
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/document/onboarding"
)

// Workspace is a folder that is one project.
type Workspace struct {
	// Root is the folder, with its links resolved.
	Root string
	// Saved is what the last onboarding left, if there was one.
	Saved Credentials
	// repository is the top of the main checkout, and anchor is Root's counterpart in it.
	// They are the same for all worktrees, which therefore share one project and one token.
	repository, anchor string
}

// Open gives the workspace in dir. With no dir it is the nearest one that was
// onboarded around the working folder, else the top of the repository.
func Open(dir string) (*Workspace, error) {
	root, err := filepath.Abs(dir)
	if err == nil {
		root, err = filepath.EvalSymlinks(root)
	}
	if err != nil {
		return nil, err
	}
	top, repository, err := checkout(root)
	if err != nil {
		return nil, err
	}
	w := &Workspace{Root: root, repository: repository, anchor: filepath.Join(repository, strings.TrimPrefix(root, top))}
	// A home that is a repository of dotfiles is not the project of the folders in it.
	for dir == "" && w.Root != top && !isHome(top) && !w.onboarded() {
		w.Root, w.anchor = filepath.Dir(w.Root), filepath.Dir(w.anchor)
	}
	return w, w.load()
}

// onboarded reports whether the folder has joined a hub, here or in the clone that a commit came from.
func (w *Workspace) onboarded() bool {
	return exists(filepath.Join(w.anchor, credentialsFile)) || exists(filepath.Join(w.Root, onboarding.StateFile))
}

// Named gives the projects that the folder's push scripts name, each once. In a clone, that is what a colleague chose.
func (w *Workspace) Named() (named []onboarding.Workspace) {
	for _, client := range onboarding.Clients {
		path, err := within(w.Root, onboarding.ScriptPath(client))
		if err != nil {
			continue // The plan refuses a file that it needs and cannot have.
		}
		text, _ := read(path)
		if project, ours := onboarding.ReadScript(text); ours && !slices.Contains(named, project) {
			named = append(named, project)
		}
	}
	return named
}

// Name is the folder's name in the main checkout.
func (w *Workspace) Name() string { return filepath.Base(w.anchor) }

// mark tells this workspace from others, on this machine and on any other.
func (w *Workspace) mark() string {
	host, _ := os.Hostname()
	home, _ := os.UserHomeDir()
	return digest(host+"\n"+home+"\n"+w.anchor, 8)
}

// NewTokenName gives a name that no other token has, with the workspace's mark in it.
func (w *Workspace) NewTokenName(project string) string {
	return strings.Join([]string{slug(project, 40), w.mark(), strings.ToLower(rand.Text()[:4])}, "-")
}

var tokenMark = regexp.MustCompile(`-([0-9a-f]{8})-[a-z2-7]{4}$`)

// Holder tells by a token's name whether it was made for this workspace, for another, or for none.
func (w *Workspace) Holder(token string) (this, another bool) {
	match := tokenMark.FindStringSubmatch(token)
	this = token == w.Saved.TokenName || match != nil && match[1] == w.mark()
	return this, match != nil && !this
}

func digest(text string, digits int) string {
	return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))[:digits]
}

var notWord = regexp.MustCompile(`[^a-z0-9]+`)

// slug gives up to most of a name's ASCII letters and digits, with dashes between.
func slug(name string, most int) string {
	words := strings.Trim(notWord.ReplaceAllString(strings.ToLower(name), "-"), "-")
	if words == "" {
		return "project"
	}
	return strings.TrimRight(words[:min(len(words), most)], "-")
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func isHome(dir string) bool {
	home, _ := os.UserHomeDir()
	home, _ = filepath.EvalSymlinks(home)
	return dir == home
}
