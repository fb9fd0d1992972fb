package capability

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/config"
)

// place is where a path leads within one granted folder. Links are followed here
// only to learn that; os.Root is what holds the boundary.
type place struct {
	folder, path string
	grant        Grant       // the part that names the folder
	info         fs.FileInfo // nil if nothing is there yet
}

// places gives a path's place in each granted folder that it stays within.
func (s *Session) places(path string) (found []place) {
	grant := s.plugin.Grant()
	for _, part := range (Grant{Files: grant.Files, Write: grant.Write}).Each() {
		if at, ok := s.hub.locate(s.hub.Home.Resolve(slices.Concat(part.Files, part.Write)[0]), filepath.FromSlash(path)); ok {
			at.grant = part
			found = append(found, at)
		}
	}
	return found
}

func (h *Hub) locate(folder, path string) (at place, ok bool) {
	if filepath.IsAbs(path) {
		path, _ = filepath.Rel(folder, path)
	} else if path == "" {
		path = "."
	}
	folder, err := filepath.EvalSymlinks(folder)
	if err != nil || !filepath.IsLocal(path) {
		return at, false
	}
	existing, missing := folder, filepath.Clean(path)
	for whole := filepath.Join(folder, path); whole != folder; whole = filepath.Dir(whole) {
		if _, err := os.Lstat(whole); err == nil {
			existing = whole
			missing, _ = filepath.Rel(whole, filepath.Join(folder, path))
			break
		}
	}
	real, err := filepath.EvalSymlinks(existing) // A link to nothing fails here, wherever it points.
	inside, _ := filepath.Rel(folder, real)
	if err != nil || !filepath.IsLocal(inside) || h.offLimits(real) {
		return at, false
	}
	at = place{folder: folder, path: filepath.Join(inside, missing)}
	if missing == "." {
		at.info, err = os.Stat(real)
	}
	return at, err == nil
}

// offLimits reports whether a path without links holds the hub's own state: it
// is in the home but not in its files folder, or in the cache, or in /proc,
// which has the hub's environment. It compares files, as names may differ only
// in letter case.
func (h *Hub) offLimits(path string) bool {
	var barred []fs.FileInfo
	for _, folder := range []string{string(h.Home), h.Cache, "/proc"} {
		info, err := os.Stat(folder)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return true
		}
		barred = append(barred, info)
	}
	files, _ := os.Lstat(h.Home.Path(config.FilesDir))
	for ; ; path = filepath.Dir(path) {
		here, err := os.Stat(path)
		if err != nil || slices.ContainsFunc(barred, func(info fs.FileInfo) bool { return os.SameFile(here, info) }) {
			return true
		}
		if os.SameFile(here, files) || path == filepath.Dir(path) {
			return false
		}
	}
}
