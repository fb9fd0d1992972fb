package backup

import (
	"archive/tar"
	"cmp"
	"errors"
	"io"
	"log/slog"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/hub/internal/store"
)

// Restore makes a home of a backup, once confirm has accepted what that brings back.
// Until then all of it is in a folder of its own, so any failure leaves the home as it was.
func Restore(home config.Home, from io.Reader, confirm func(Report) error) (report Report, err error) {
	r, err := open(from)
	if err != nil {
		return report, err
	} else if err := r.known(); err != nil {
		return report, err
	}
	err = stage(home, func(dir config.Home) error {
		if report, err = r.unpack(dir); err != nil {
			return err
		}
		return confirm(report)
	})
	if refusal.CodeOf(err) == refusal.DiskFull {
		err = refusal.DiskFull.Errorf("the disk that holds %s has too little room; free some, or name a --home on another", home)
	}
	return report, err
}

func (r *reader) unpack(dir config.Home) (report Report, err error) {
	log := slog.New(slog.DiscardHandler) // What fails is returned.
	root, err := os.OpenRoot(string(dir))
	if err != nil {
		return report, err
	}
	defer root.Close()
	data, err := store.Open(dir.Path(config.DataDir), log)
	if err != nil {
		return report, err
	}
	report.Summary, err = r.each(func(member *tar.Header, content io.Reader) error {
		if !strings.HasPrefix(member.Name, storePrefix) || member.Size > store.MaxPiece {
			return extract(root, member, content)
		}
		piece := make([]byte, member.Size)
		if _, err := io.ReadFull(content, piece); err != nil {
			return damaged(err)
		}
		return data.Import(piece)
	})
	if err == nil {
		err = report.settle(data, log)
	}
	return report, errors.Join(err, data.Close())
}

// extract makes one of the home's files. The root keeps a link that came earlier from leading it outside.
func extract(root *os.Root, member *tar.Header, content io.Reader) error {
	name, inHome := strings.CutPrefix(strings.TrimSuffix(member.Name, "/"), homePrefix)
	kind, mode := member.Typeflag, member.FileInfo().Mode().Perm()
	if !inHome || !filepath.IsLocal(name) || path.Clean(name) != name || !kept(name) ||
		kind != tar.TypeDir && kind != tar.TypeReg && (kind != tar.TypeSymlink || followed(name)) {
		return refusal.Invalid.Errorf("it holds %.200q, which has no place in a backup; use another", member.Name)
	}
	switch err := root.MkdirAll(path.Dir(name), 0o700); {
	case err != nil:
		return err
	case kind == tar.TypeDir:
		return root.MkdirAll(name, mode|0o700)
	case kind == tar.TypeSymlink:
		return root.Symlink(member.Linkname, name)
	}
	file, err := root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_, err = io.Copy(file, content)
	return cmp.Or(err, file.Chmod(mode), file.Sync(), file.Close(), root.Chtimes(name, member.ModTime, member.ModTime))
}
