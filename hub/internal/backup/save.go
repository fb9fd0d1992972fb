package backup

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// Save has fill write a file that only its owner can read, and that takes its name once it is whole and on disk.
// It replaces nothing but another backup.
func Save(path string, fill func(io.Writer) error) error {
	if err := replaceable(path); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(path), "."+filepath.Base(path)+".unfinished-")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if err = fill(file); err == nil {
		err = errors.Join(file.Sync(), replaceable(path))
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = os.Rename(file.Name(), path)
	}
	syncFolder(filepath.Dir(path))
	return err
}

func replaceable(path string) error {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && (info.Size() == 0 || labelled(path)) {
		return nil
	} else if err != nil {
		return err
	}
	return refusal.Conflict.Errorf("%s is there already, and is not a backup; name another file, or remove it", path)
}

func labelled(path string) bool {
	file, err := os.Open(path)
	if err == nil {
		defer file.Close()
		_, err = open(file)
	}
	return err == nil
}

// syncFolder makes renames last, on the systems that can.
func syncFolder(path string) {
	if folder, err := os.Open(path); err == nil {
		_, _ = folder.Sync(), folder.Close()
	}
}
