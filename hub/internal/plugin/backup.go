package plugin

import (
	"os"
	"path"
	"path/filepath"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Freeze opens the installed plugins' files, by their paths in the home, and lets no plugin change until thaw.
// A snapshot of the store that is taken meanwhile has the digests of just these. The caller closes them.
func (h *Host) Freeze() (files map[string]*os.File, thaw func()) {
	h.changing.Lock()
	files = map[string]*os.File{}
	for name, l := range h.plugins {
		if p := l.now().Plugin; p.Bundled() {
			continue
		}
		for _, at := range l.folder.paths() {
			// Unlike os.Open, this lets Windows move the file while it is open. One that fails is an ordinary file of the home.
			if file, err := os.OpenInRoot(filepath.Split(at)); err == nil {
				files[path.Join(config.PluginsDir, name, filepath.Base(at))] = file
			}
		}
	}
	return files, h.changing.Unlock
}

// Staged reports whether a path in the home is a folder of an install or a removal that is under way.
func Staged(name string) bool {
	staged, _ := path.Match(path.Join(config.PluginsDir, stagePrefix+"*"), name)
	return staged
}

// Granted is a plugin that a backup brings back, and what it may do.
type Granted struct {
	Plugin string   `json:"plugin"`
	Digest string   `json:"digest,omitempty"`
	May    []string `json:"may"`
}

// Grants gives the plugins that are installed, and the bundled ones that have a grant.
func Grants(s *store.Snapshot) []Granted {
	all := []Granted{}
	for _, r := range store.All[record](s, recordPrefix) {
		if may := r.Grant.Words(); len(may) > 0 || !r.Bundled() {
			all = append(all, Granted{r.Name, r.Digest, may})
		}
	}
	return all
}
