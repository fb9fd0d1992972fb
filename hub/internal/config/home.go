// Package config reads the files that people edit in a home folder, and keeps
// the last good version of each. It never touches the store.
package config

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
)

// Home is the absolute path of a hub's folder.
type Home string

// What a home holds.
const (
	SettingsFile = "hubbub.yaml"
	AgentsDir    = "agents"
	WorkflowsDir = "workflows"
	FilesDir     = "files"
	PluginsDir   = "plugins"
	DataDir      = "data"
	CacheDir     = "cache"
	TokenFile    = "admin-token"
	// LoginFile names the remote hub to which the home's commands go.
	LoginFile = "login.json"
	lockFile  = "hub.lock"
	urlFile   = "hub.url"
)

// Passing reports whether a name at the top of a home is of use only here and now, so that a copy of the home does without it.
func Passing(name string) bool {
	return slices.Contains([]string{CacheDir, LoginFile, lockFile, urlFile}, name)
}

// FindHome gives dir, else $HUBBUB_HOME, else hubbub in the user's config directory.
func FindHome(dir string) (Home, error) {
	if dir = cmp.Or(dir, os.Getenv("HUBBUB_HOME")); dir == "" {
		base, err := os.UserConfigDir()
		if err != nil {
			return "", fmt.Errorf("%w; name a home with --home or HUBBUB_HOME", err)
		}
		dir = filepath.Join(base, "hubbub")
	}
	dir, err := filepath.Abs(dir)
	return Home(dir), err
}

// Path gives the path of something in the home.
func (h Home) Path(elem ...string) string { return filepath.Join(string(h), filepath.Join(elem...)) }

// Resolve places a path that a person wrote: a relative one is in the home.
func (h Home) Resolve(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return h.Path(path)
}

// Make creates what is missing of the home, and closes it to other users.
func (h Home) Make() error {
	if err := h.checkOwner(); err != nil {
		return err
	}
	for _, dir := range []string{AgentsDir, FilesDir} {
		if err := os.MkdirAll(h.Path(dir), 0o700); err != nil {
			return err
		}
	}
	return os.Chmod(string(h), 0o700)
}
