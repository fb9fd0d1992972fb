package capability

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/protocol/contract"
)

// putInPlace gives a whole draft its name.
type putInPlace func(root *os.Root, draft, path string) error

// write goes where open would look, so that a plugin reads back what it wrote.
func (s *Session) write(file *contract.Pair, put putInPlace) error {
	if s.ReadOnly {
		return s.refuse("files", file.Name, "a read-only tool cannot write")
	} else if len(file.Name) > maxPath || strings.HasSuffix(file.Name, "/") {
		return fmt.Errorf("a file's path has at most %d bytes, and no slash at its end", maxPath)
	}
	places := s.places(file.Name)
	present := slices.IndexFunc(places, exists)
	chosen := slices.IndexFunc(places, func(at place) bool {
		return len(at.grant.Write) > 0 && (present < 0 || exists(at) && os.SameFile(at.info, places[present].info))
	})
	if chosen < 0 {
		return s.deny("files", file.Name, "--write DIR")
	}
	return failed(file.Name, places[chosen].write(file.Data, put))
}

func (at place) write(data []byte, put putInPlace) error {
	mode := fs.FileMode(0o666)
	if exists(at) {
		if mode = at.info.Mode().Perm(); !at.info.Mode().IsRegular() || mode&0o200 == 0 {
			return errors.New("not a plain file that can be changed")
		}
	}
	root, err := os.OpenRoot(at.folder)
	if err != nil {
		return err
	}
	defer root.Close()
	draft := filepath.Join(filepath.Dir(at.path), ".hubbub-"+rand.Text())
	if err := root.MkdirAll(filepath.Dir(at.path), 0o777); errors.Is(err, fs.ErrExist) {
		return errors.New("a file is where its folder would be")
	} else if err != nil {
		return err
	}
	file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	defer root.Remove(draft) //nolint:errcheck // A rename has taken it away.
	if _, err = file.Write(data); exists(at) {
		err = cmp.Or(err, file.Chmod(mode)) // The umask has narrowed it.
	}
	if err = cmp.Or(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return put(root, draft, at.path)
}
