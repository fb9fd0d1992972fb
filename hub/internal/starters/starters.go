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
	"github.com/hubbub/hubbub/hub/internal/plugin"
	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

//go:embed hubbub.yaml basic negotiation procurement workflows web3 templates
var files embed.FS

// Starter is a ready-made home.
type Starter struct {
	Name  string
	Needs []Need
}

// Need is a bundled plugin's, to read the home's files folder. It may also have to write there, or to have all else that it asks for.
type Need struct {
	Plugin      string
	Writes, All bool
}

// Asks is what it needs beside the folder.
func (n Need) Asks() capability.Grant {
	if n.All {
		bundled, _ := plugin.Bundled() // No hub opens if that fails.
		for _, p := range bundled {
			if p.Name == n.Plugin {
				return capability.Asked(p.Capabilities)
			}
		}
	}
	return capability.Grant{}
}

// Grant is all that it needs.
func (n Need) Grant(folder string) capability.Grant {
	if n.Writes {
		return n.Asks().With(capability.Grant{Write: []string{folder}})
	}
	return n.Asks().With(capability.Grant{Files: []string{folder}})
}

// Words says that in short.
func (n Need) Words(folder string) string {
	switch {
	case n.Writes:
		return "read and write " + folder
	case n.All:
		return "read " + folder + ", and do all that it asks to (see `hubbub plugin show " + n.Plugin + "`)"
	}
	return "read " + folder
}

// The starters.
var (
	Basic       = Starter{Name: "basic"}
	Negotiation = Starter{"negotiation", []Need{{Plugin: "table"}}}
	Procurement = Starter{"procurement", []Need{{Plugin: "procurement"}}}
	Workflows   = Starter{"workflows", []Need{{Plugin: "files", Writes: true}}}
	Web3        = Starter{"web3", []Need{{Plugin: "web3", All: true}, {Plugin: "chainwatch", All: true}, {Plugin: "files", Writes: true}}}
	All         = []Starter{Basic, Negotiation, Procurement, Workflows, Web3}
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
	if len(s.Needs) > 0 {
		err = errors.Join(err, os.MkdirAll(filepath.Join(home, config.FilesDir), 0o700))
	}
	return written, kept, err
}
