// Package config reads the files that people edit in a home folder, and keeps
// the last good version of each. It never touches the store.
package config

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/hubbub/hubbub/hub/internal/refusal"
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

// Claim is one process's hold on a home. The system ends it with the process.
type Claim struct {
	home Home
	lock *flock.Flock
}

// Claim makes the home, and takes it unless another hub has it.
func (h Home) Claim() (*Claim, error) {
	if err := h.Make(); err != nil {
		return nil, err
	}
	// URL takes the lock for an instant, and must not be mistaken for a hub.
	ctx, cancel := context.WithTimeout(context.Background(), 100*time.Millisecond)
	defer cancel()
	lock := flock.New(h.Path(lockFile))
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); errors.Is(err, context.DeadlineExceeded) {
		return nil, refusal.Conflict.Errorf("a hub is already running on %s; stop it, or give this one its own --home", h)
	} else if err != nil {
		return nil, err
	}
	claim := &Claim{home: h, lock: lock}
	return claim, claim.Publish("") // A killed hub leaves its address behind.
}

// Publish tells commands where the hub listens.
func (c *Claim) Publish(url string) error {
	return os.WriteFile(c.home.Path(urlFile), []byte(url), 0o600)
}

// Release lets go of the home.
func (c *Claim) Release() error { return errors.Join(os.Remove(c.home.Path(urlFile)), c.lock.Unlock()) }

// URL gives the address of the hub that runs on the home, or "" if none does.
// It trusts the address only while the home is claimed: another user may have
// taken a dead hub's port, and must not be sent the token.
func (h Home) URL() string {
	url, err := os.ReadFile(h.Path(urlFile))
	if err != nil {
		return ""
	}
	lock := flock.New(h.Path(lockFile))
	if free, err := lock.TryRLock(); free || err != nil {
		_ = lock.Unlock()
		return ""
	}
	return strings.TrimSpace(string(url))
}
