package backup

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/hubbub/hubbub/hub/internal/durable"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

// Save has fill write a file that only its owner can read, and that takes its name once it is whole and on disk.
// It replaces nothing but another backup of the same hub.
func Save(path string, fill func(io.Writer) error) error {
	if _, err := replaced(path); err != nil {
		return err
	}
	return durable.Replace(path, 0o600, func(draft *os.File) error {
		if err := fill(draft); err != nil {
			return err
		}
		old, err := replaced(path)
		if old != nil && old.Hub != cmp.Or(labelOf(draft.Name()), old).Hub {
			return refusal.Conflict.Errorf("%s is a backup of another hub, %.80q; name another file, or remove it", path, old.Hub)
		}
		return err
	})
}

// replaced gives the label of the backup at a path, or nil if there is nothing to lose.
func replaced(path string) (label *Label, err error) {
	info, err := os.Lstat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Mode().IsRegular() && info.Size() == 0 {
		return nil, nil
	} else if err == nil && info.Mode().IsRegular() {
		label = labelOf(path)
	}
	if err == nil && label == nil {
		err = refusal.Conflict.Errorf("%s is there already, and is not a backup; name another file, or remove it", path)
	}
	return label, err
}

func labelOf(path string) *Label {
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()
	if r, err := open(file); err == nil {
		return &r.Label
	}
	return nil
}
