package capability

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/protocol/contract"
)

const (
	maxPath    = 4096
	maxEntries = 100_000
)

func exists(at place) bool { return at.info != nil }

// existing gives the places that have something at a path.
func (s *Session) existing(path string) ([]place, error) {
	if len(path) > maxPath {
		return nil, fmt.Errorf("a path has at most %d bytes", maxPath)
	}
	places := s.places(path)
	if len(places) == 0 {
		return nil, s.deny("files", path, "--files DIR")
	}
	if places = slices.DeleteFunc(places, func(at place) bool { return !exists(at) }); len(places) == 0 {
		return nil, contract.Caused{Cause: fs.ErrNotExist, Message: fmt.Sprintf(
			"%s: no such file in the folders granted to %s; a path starts inside one, such as the home's %s/", path, s.plugin.Name, config.FilesDir)}
	}
	return places, nil
}

// failed names no granted folder, since the error may reach a model that faces a peer.
func failed(path string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %w", path, cmp.Or(errors.Unwrap(err), err))
}

func (s *Session) open(path string) (uint32, error) {
	places, err := s.existing(path)
	if err != nil {
		return 0, err
	}
	if !places[0].info.Mode().IsRegular() { // Opening a pipe would block.
		return 0, fmt.Errorf("%s: not a plain file", path)
	}
	file, err := os.OpenInRoot(places[0].folder, places[0].path)
	if err != nil {
		return 0, failed(path, err)
	}
	return s.handles.add(streamHandle(permit{"files", path, places[0].grant}, file, func() { _ = file.Close() }))
}

func (s *Session) list(path string) ([]*contract.Entry, error) {
	places, err := s.existing(path)
	if err != nil {
		return nil, err
	}
	if !places[0].info.IsDir() {
		return nil, fmt.Errorf("%s: not a folder", path)
	}
	entries := map[string]*contract.Entry{}
	for _, at := range places {
		if at.info.IsDir() {
			err = cmp.Or(err, s.listInto(entries, at))
		}
	}
	return slices.SortedFunc(maps.Values(entries), func(a, b *contract.Entry) int { return cmp.Compare(a.Name, b.Name) }), failed(path, err)
}

// listInto leaves out what the plugin could not open.
func (s *Session) listInto(entries map[string]*contract.Entry, at place) error {
	folder, err := os.OpenInRoot(at.folder, at.path)
	if err != nil {
		return err
	}
	defer folder.Close()
	infos, err := folder.Readdir(maxEntries + 1)
	if len(infos) > maxEntries {
		return fmt.Errorf("the folder has over %d entries", maxEntries)
	} else if err != nil && !errors.Is(err, io.EOF) {
		return err
	}
	for _, info := range infos {
		name, link := info.Name(), info.Mode()&fs.ModeSymlink != 0
		if !info.Mode().IsRegular() {
			inner, _ := s.hub.locate(at.folder, filepath.Join(at.path, name))
			info = inner.info
		}
		if info != nil && (info.IsDir() || info.Mode().IsRegular()) && entries[name] == nil && utf8.ValidString(name) {
			entries[name] = &contract.Entry{Name: name, Folder: info.IsDir(), Size: uint64(info.Size()), Modified: info.ModTime().Unix(), Link: link}
		}
	}
	return s.ctx.Err()
}
