package workspace

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"unicode/utf8"

	"github.com/hubbub/hubbub/hub/internal/durable"
	"github.com/hubbub/hubbub/hub/internal/refusal"
)

const bom = "\uFEFF"

// The modes of new files.
const (
	public fs.FileMode = 0o644
	secret fs.FileMode = 0o600
)

// file is one file's part in a plan.
type file struct {
	path          string
	mode          fs.FileMode
	before, after string
}

// within gives the path of a file in root. A clone's links can point anywhere, so the only
// one that is followed leads from a Markdown file to another in root, as from CLAUDE.md to AGENTS.md.
func within(root, name string) (string, error) {
	if !filepath.IsLocal(name) {
		return "", refusal.Invalid.Errorf("%q is outside the repository", name)
	}
	path := filepath.Join(root, name)
	target, err := resolve(path)
	markdown := func(path string) bool { return strings.HasPrefix(filepath.Ext(path), ".md") }
	if err == nil && (target == path || markdown(path) && markdown(target) && strings.HasPrefix(target, root+string(filepath.Separator))) {
		return target, nil
	} else if err == nil || errors.Is(err, fs.ErrNotExist) {
		return "", refusal.Conflict.Errorf("%s is behind a symbolic link, which onboard does not write through; put a real file or folder there", path)
	}
	return "", err
}

// resolve follows the links in the part of a path that exists.
func resolve(path string) (string, error) {
	if exists(path) || path == filepath.Dir(path) {
		return filepath.EvalSymlinks(path)
	}
	dir, err := resolve(filepath.Dir(path))
	return filepath.Join(dir, filepath.Base(path)), err
}

// read takes a missing file for an empty one.
func read(path string) (string, error) {
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	text := string(content)
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return "", refusal.Invalid.Errorf("%s is not UTF-8 text; save it as UTF-8, and onboard again", path)
	}
	return text, err
}

// write replaces the file in one step, since its client may be running.
func (f *file) write() (changed bool, err error) {
	mode := f.mode
	if info, err := os.Stat(f.path); err == nil {
		if f.mode == public || runtime.GOOS == "windows" {
			mode = info.Mode().Perm()
		}
		if f.after == f.before && mode == info.Mode().Perm() {
			return false, nil
		}
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o755); err != nil {
		return false, err
	}
	return true, durable.Write(f.path, mode, f.after)
}
