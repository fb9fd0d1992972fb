package backup

import (
	"archive/tar"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/hubbub/hubbub/hub/internal/config"
)

// followed reports whether the hub itself reads through a link at a path, as to files that are kept with other dotfiles.
// A backup holds what such a link leads to. Any other stays a link, and so brings in nothing from outside the home.
func followed(name string) bool {
	return slices.ContainsFunc([]string{
		config.SettingsFile, config.TokenFile, config.AgentsDir, config.WorkflowsDir, config.PluginsDir,
		config.AgentsDir + "/*.y*ml", config.WorkflowsDir + "/*.y*ml", config.PluginsDir + "/*",
	}, func(pattern string) bool {
		matches, _ := path.Match(pattern, name)
		return matches
	})
}

// addHome adds the files. Those that are pinned are as they were at the snapshot, and the rest as they are when their turn comes.
func (w *writer) addHome(pinned map[string]*os.File) error {
	for _, name := range slices.Sorted(maps.Keys(pinned)) {
		if err := w.addFile(name, pinned[name]); err != nil {
			return err
		}
	}
	return w.addFolder("", func(name string) bool { return kept(name) && pinned[name] == nil })
}

func (w *writer) addFolder(folder string, wanted func(string) bool) error {
	entries, err := os.ReadDir(w.home.Path(folder))
	for _, entry := range entries {
		if name := path.Join(folder, entry.Name()); err == nil && wanted(name) {
			if err = w.addEntry(name, wanted); errors.Is(err, fs.ErrNotExist) { // It has just been removed, or is a link to nothing.
				err = nil
			}
		}
	}
	if errors.Is(err, fs.ErrPermission) && folder == "" {
		return fmt.Errorf("%w; let the hub read that, or move it out of the home", err)
	}
	return err
}

func (w *writer) addEntry(name string, wanted func(string) bool) error {
	at, stat := w.home.Path(name), os.Lstat
	if followed(name) {
		stat = os.Stat
	}
	info, err := stat(at)
	switch {
	case err != nil:
		return err
	case info.IsDir():
		if err := w.begin(headerOf(name+"/", tar.TypeDir, info)); err != nil {
			return err
		}
		return w.addFolder(name, wanted)
	case info.Mode().Type() == fs.ModeSymlink:
		return w.addLink(name, info)
	case !info.Mode().IsRegular():
		w.warn(name, "is left out, as it is neither a file nor a folder")
		return nil
	}
	file, err := os.Open(at)
	if err != nil {
		return err
	}
	defer file.Close()
	return w.addFile(name, file)
}

func (w *writer) addLink(name string, info fs.FileInfo) error {
	target, err := os.Readlink(w.home.Path(name))
	if err != nil {
		return err
	}
	if filepath.IsAbs(target) || !filepath.IsLocal(filepath.Join(filepath.Dir(name), target)) {
		w.warn(name, "is kept as a link, without what it leads to outside the home")
	}
	member := headerOf(name, tar.TypeSymlink, info)
	member.Linkname = filepath.ToSlash(target)
	return w.begin(member)
}

// addFile writes as many bytes as the file had at first, since the header has promised those.
func (w *writer) addFile(name string, file *os.File) error {
	before, err := file.Stat()
	if err != nil {
		return err
	}
	member := headerOf(name, tar.TypeReg, before)
	member.Size = before.Size()
	if err := w.begin(member); err != nil {
		return err
	}
	_, err = io.CopyN(w.members, io.MultiReader(file, zeros{}), member.Size)
	after, statErr := file.Stat()
	if statErr == nil && (after.Size() != before.Size() || !after.ModTime().Equal(before.ModTime())) {
		w.warn(name, "changed while it was read, so its copy may be a mixture")
	}
	return cmp.Or(err, statErr)
}

func headerOf(name string, kind byte, info fs.FileInfo) *tar.Header {
	return &tar.Header{Name: homePrefix + name, Typeflag: kind, Mode: int64(info.Mode().Perm()), ModTime: info.ModTime()}
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) {
	clear(p)
	return len(p), nil
}
