// Package durable replaces a file in one step, so that a reader, or a crash, meets all of
// the old one or all of the new. It touches that file, and a draft beside it.
package durable

import (
	"crypto/rand"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// DraftPrefix starts the name of each draft of a file.
func DraftPrefix(name string) string { return "." + name + ".unfinished-" }

// Replace has fill write a draft, which takes the path once it is on disk. The umask narrows the mode only of a file that is new.
func Replace(path string, mode fs.FileMode, fill func(draft *os.File) error) error {
	folder := filepath.Dir(path)
	draft, err := os.OpenFile(filepath.Join(folder, DraftPrefix(filepath.Base(path))+rand.Text()[:8]), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if _, err := os.Lstat(path); err == nil {
		_ = draft.Chmod(mode) // Otherwise it is no more open than that.
	}
	if err = fill(draft); err == nil {
		err = draft.Sync()
	}
	if err = errors.Join(err, draft.Close()); err != nil {
		return err
	}
	defer SyncFolder(folder)
	return os.Rename(draft.Name(), path)
}

// Write is Replace for a text.
func Write(path string, mode fs.FileMode, text string) error {
	return Replace(path, mode, func(draft *os.File) error {
		_, err := draft.WriteString(text)
		return err
	})
}

// SyncFolder makes renames last, on the systems that can.
func SyncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_, _ = folder.Sync(), folder.Close()
	}
}
