// Package starters holds the ready-made homes that `hubbub init` writes, and the templates of `hubbub agent new`.
package starters

import (
	"embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

//go:embed hubbub.yaml basic negotiation procurement workflows templates
var files embed.FS

// Starter is a ready-made home.
type Starter struct {
	Name string
	// Plugin, if there is one, needs to read the home's files folder, and maybe to write there.
	Plugin string
	Writes bool
}

// Grant is what its Plugin needs of a folder.
func (s Starter) Grant(folder string) capability.Grant {
	if s.Writes {
		return capability.Grant{Write: []string{folder}}
	}
	return capability.Grant{Files: []string{folder}}
}

// The starters.
var (
	Basic       = Starter{Name: "basic"}
	Negotiation = Starter{Name: "negotiation", Plugin: "table"}
	Procurement = Starter{Name: "procurement", Plugin: "procurement"}
	Workflows   = Starter{Name: "workflows", Plugin: "files", Writes: true}
	All         = []Starter{Basic, Negotiation, Procurement, Workflows}
)

// Find gives the starter with a name, in any letter case.
func Find(name string) (Starter, error) {
	var names []string
	for _, starter := range All {
		if strings.EqualFold(starter.Name, name) {
			return starter, nil
		}
		names = append(names, starter.Name)
	}
	return Starter{}, refusal.NotFound.Errorf("there is no starter %q%s", name, refusal.Hint(name, slices.Values(names)))
}

// ReadFile gives one of the starter's files, by its path in a home.
func (s Starter) ReadFile(name string) ([]byte, error) { return files.ReadFile(s.Name + "/" + name) }

// Write copies the starter into a home. It keeps any file that is already there.
func (s Starter) Write(home string) (written, kept []string, err error) {
	write := func(source, name string) error {
		content, err := files.ReadFile(source)
		path := filepath.Join(home, name)
		if _, missing := os.Lstat(path); missing == nil {
			kept = append(kept, name)
			return nil
		}
		written = append(written, name)
		return errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, content, 0o600))
	}
	err = fs.WalkDir(files, s.Name, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		return write(path, path[len(s.Name)+1:])
	})
	err = errors.Join(err, write("hubbub.yaml", "hubbub.yaml"))
	if s.Writes {
		err = errors.Join(err, os.MkdirAll(filepath.Join(home, config.FilesDir), 0o700))
	}
	return written, kept, err
}
