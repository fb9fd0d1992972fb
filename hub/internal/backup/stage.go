package backup

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/durable"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// stageDir is in the home, since that may be a disk of its own, to which nothing can be renamed from outside.
const stageDir = ".restoring"

// stage claims a home with no data, has fill make a folder, and moves what that holds into the home. If anything fails, it undoes it all.
func stage(home config.Home, fill func(dir config.Home) error) (err error) {
	if home.URL() != "" {
		return refusal.Conflict.Errorf("a hub is running on %s; restore into another --home", home)
	}
	had, err := vacant(home)
	if err != nil {
		return err
	}
	missing := missingFolders(string(home))
	claim, err := home.Claim()
	if err != nil {
		return err
	}
	claimed, err := vacant(home) // A hub may have come and gone meanwhile.
	if err == nil {
		dir := config.Home(home.Path(stageDir))
		if err = errors.Join(os.RemoveAll(string(dir)), os.Mkdir(string(dir), 0o700)); err == nil { // A restore that was killed leaves one.
			err = fill(dir)
		}
		if err == nil {
			err = move(dir, home)
		}
		err = errors.Join(err, os.RemoveAll(string(dir)))
	}
	if err = errors.Join(err, claim.Release()); err != nil {
		for _, name := range slices.DeleteFunc(claimed, func(name string) bool { return slices.Contains(had, name) }) {
			_ = os.Remove(home.Path(name))
		}
		for _, folder := range missing {
			_ = os.Remove(folder)
		}
	}
	return err
}

// vacant refuses a home with data, and otherwise gives the names that it does have.
func vacant(home config.Home) (names []string, err error) {
	entries, err := os.ReadDir(string(home))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if inside, err := os.ReadDir(home.Path(entry.Name())); !foreign(entry.Name()) && (!entry.IsDir() || err != nil || len(inside) > 0) {
			return nil, refusal.Conflict.Errorf("%s is not empty: it has %s, and a restore replaces nothing; move that home away, or name another --home", home, entry.Name())
		}
		names = append(names, entry.Name())
	}
	return names, err
}

// missingFolders gives those that must be made for a path, deepest first.
func missingFolders(path string) (missing []string) {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		missing = append(missing, path)
	}
	return missing
}

// move moves all that a folder holds, or none of it.
func move(from, to config.Home) error {
	entries, err := os.ReadDir(string(from))
	for i := 0; i < len(entries) && err == nil; i++ {
		name := entries[i].Name()
		if info, err := os.Lstat(to.Path(name)); err == nil && info.IsDir() {
			_ = os.Remove(to.Path(name)) // It is empty, or else the rename fails.
		}
		if err = os.Rename(from.Path(name), to.Path(name)); err != nil {
			for _, moved := range entries[:i] {
				err = errors.Join(err, os.Rename(to.Path(moved.Name()), from.Path(moved.Name())))
			}
		}
	}
	durable.SyncFolder(string(to))
	return err
}
