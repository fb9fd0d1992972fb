package plugin

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/protocol/contract"
)

// stagePrefix starts the name of a folder in which a plugin waits to be installed, or to be deleted.
const stagePrefix = ".installing-"

// folder is an installed plugin's two files, held to the digest that a person agreed to.
type folder struct {
	dir, artifact, digest string
	verified              atomic.Pointer[[2]fs.FileInfo]
}

func newFolder(dir string, p *Plugin) *folder {
	return &folder{dir: dir, artifact: p.Artifact(), digest: p.Digest}
}

func (f *folder) paths() [2]string {
	return [2]string{filepath.Join(f.dir, contract.ManifestFile), filepath.Join(f.dir, f.artifact)}
}

// read gives the artifact, if both files are as they were installed.
func (f *folder) read() ([]byte, error) {
	var infos [2]fs.FileInfo
	var contents [2][]byte
	var err error
	for i, path := range f.paths() {
		if infos[i], err = os.Stat(path); err == nil && infos[i].Mode().IsRegular() && infos[i].Size() <= config.MaxPluginSize {
			contents[i], _ = os.ReadFile(path) // What cannot be read does not match.
		}
	}
	if contract.Digest(contents[0], contents[1]) != f.digest {
		return nil, errors.New("its files have changed since it was installed; it runs again after `hubbub plugin install`")
	}
	f.verified.Store(&infos)
	return contents[1], nil
}

// executable verifies the files, and gives the artifact's path.
func (f *folder) executable() (string, error) {
	_, err := f.read()
	return f.paths()[1], err
}

// check notices a change without reading the files. It only makes the error
// prompt: code that runs was read, and matched the digest.
func (f *folder) check() error {
	known := f.verified.Load()
	for i, path := range f.paths() {
		now, err := os.Stat(path)
		if err != nil || known == nil || !os.SameFile(now, known[i]) || now.Size() != known[i].Size() || !now.ModTime().Equal(known[i].ModTime()) {
			_, err = f.read()
			return err
		}
	}
	return nil
}

func (f *folder) write(upload Upload) error {
	for i, content := range [][]byte{upload.Manifest, upload.Artifact} {
		file, err := os.OpenFile(f.paths()[i], os.O_WRONLY|os.O_CREATE|os.O_EXCL, []fs.FileMode{0o600, 0o700}[i])
		if err != nil {
			return err
		}
		_, err = file.Write(content)
		if err = cmp.Or(err, file.Sync(), file.Close()); err != nil {
			return err
		}
	}
	return nil
}

// moveTo moves the files that are there, one by one, which Windows allows even while one runs.
func (f *folder) moveTo(dir string) error {
	err := os.MkdirAll(dir, 0o700)
	for _, path := range f.paths() {
		if _, missing := os.Lstat(path); err == nil && missing == nil {
			err = os.Rename(path, filepath.Join(dir, filepath.Base(path)))
		}
	}
	if names, unopened := os.Open(dir); unopened == nil {
		_, _ = names.Sync(), names.Close() // Windows cannot sync a folder.
	}
	return err
}

// aside is where the files wait while an upgrade is not yet recorded. Its name says which record they belong to.
func (f *folder) aside() string { return filepath.Join(filepath.Dir(f.dir), stagePrefix+f.digest) }

// putBack returns the files that are aside, if any are.
func (f *folder) putBack() error {
	waiting := &folder{dir: f.aside(), artifact: f.artifact}
	if _, err := os.Lstat(waiting.dir); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err := waiting.moveTo(f.dir); err != nil {
		return fmt.Errorf("putting back the installed version: %w", err)
	}
	return os.RemoveAll(waiting.dir)
}
