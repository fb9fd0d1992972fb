package backup

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/klauspost/compress/zstd"

	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/hub/internal/store"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func fails(t *testing.T, err error, want string) {
	t.Helper()
	if !strings.Contains(fmt.Sprint(err), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

// forge makes a file that is whole, whatever its members are.
func forge(t *testing.T, label Label, members ...*tar.Header) []byte {
	var file bytes.Buffer
	packed, _ := zstd.NewWriter(&file, zstd.WithEncoderConcurrency(1))
	w := &writer{members: tar.NewWriter(packed)}
	must(t, w.add(labelName, store.JSON(label)))
	w.Contents = Contents{}
	for _, member := range members {
		must(t, w.begin(member))
		_, err := w.members.Write(bytes.Repeat([]byte{0x7f}, int(member.Size)))
		must(t, err)
	}
	must(t, w.add(endName, store.JSON(w.Contents)), w.members.Close(), packed.Close())
	return file.Bytes()
}

var current = Label{Format: Format, StoreFormat: store.Format}

func restore(home string, file io.Reader, answer error) error {
	_, err := Restore(config.Home(home), file, func(Report) error { return answer })
	return err
}

func tree(t *testing.T, dir string) (names string) {
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		names += strings.TrimPrefix(path, dir) + " "
		return err
	}))
	return filepath.ToSlash(strings.TrimSpace(names))
}

func TestEveryCutAndEveryFlippedByteIsNoticed(t *testing.T) {
	file, err := os.ReadFile("../../testdata/homes/store-1-file-1.backup")
	must(t, err)
	whole, err := Verify(bytes.NewReader(file))
	must(t, err)
	for at := 0; at < len(file); at += max(1, min(at, len(file)-at)/20) { // Each one near either end.
		if _, err := Verify(bytes.NewReader(file[:at])); err == nil {
			t.Fatalf("its first %d of %d bytes pass", at, len(file))
		}
		file[at] ^= 0x10
		// A few bits, such as those of the window's size, change nothing that is read.
		if _, err := Verify(bytes.NewReader(file)); err == nil && !bytes.Equal(unpacked(t, file), unpacked(t, flipped(file, at))) {
			t.Fatalf("it passes with byte %d changed", at)
		}
		file[at] ^= 0x10
	}
	if _, err := Verify(bytes.NewReader(append(file, "more"...))); err == nil || whole.Hub != "ada" {
		t.Errorf("%+v passes with bytes after its end", whole)
	}
}

func flipped(file []byte, at int) []byte {
	file = bytes.Clone(file)
	file[at] ^= 0x10
	return file
}

func unpacked(t *testing.T, file []byte) []byte {
	plain, err := zstd.DecodeTo(nil, file)
	must(t, err)
	return plain
}

func TestFailedRestoreLeavesNothing(t *testing.T) {
	file := func(name string) *tar.Header { return &tar.Header{Name: name, Size: 1, Typeflag: tar.TypeReg} }
	link := func(name, to string) *tar.Header {
		return &tar.Header{Name: name, Linkname: to, Typeflag: tar.TypeSymlink}
	}
	good := forge(t, current, file("home/hubbub.yaml"))
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"declined":        {good, "declined"},
		"cut":             {good[:len(good)-1], "cut short"},
		"text":            {[]byte("name: ada"), "not a file that `hubbub backup`"},
		"newer file":      {forge(t, Label{Format: Format + 1, StoreFormat: store.Format}), "use a newer hubbub"},
		"newer store":     {forge(t, Label{Format: Format, StoreFormat: store.Format + 1}), "use a newer hubbub"},
		"bad piece":       {forge(t, current, file("store/0")), "ends within a key"},
		"parent":          {forge(t, current, file("home/../../escaped")), "no place in a backup"},
		"disguised store": {forge(t, current, file("home/files/../data/FORMAT")), "no place in a backup"},
		"absolute":        {forge(t, current, file("home//escaped")), "no place in a backup"},
		"address":         {forge(t, current, file("home/hub.url")), "no place in a backup"},
		"linked token":    {forge(t, current, link("home/admin-token", "../../escaped")), "no place in a backup"},
		"hard link":       {forge(t, current, &tar.Header{Name: "home/files/x", Linkname: "../escaped", Typeflag: tar.TypeLink}), "no place in a backup"},
		"through a link":  {forge(t, current, link("home/files/up", "../../.."), file("home/files/up/escaped")), "escapes"},
		"twice":           {forge(t, current, file("home/files/x"), file("home/files/x")), "exists"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			fails(t, restore(filepath.Join(dir, "new", "home"), bytes.NewReader(c.file), errors.New("declined")), c.want)
			if left := tree(t, dir); left != "" {
				t.Errorf("it left %s", left)
			}
		})
	}
	fails(t, restore(t.TempDir(), io.MultiReader(bytes.NewReader(good[:len(good)-1]), iotest.ErrReader(errors.New("unplugged"))), nil), "unplugged")
}

func TestRestoreReplacesNothing(t *testing.T) {
	home, good := config.Home(t.TempDir()), forge(t, current, &tar.Header{Name: "home/agents/a.yaml", Mode: 0o600})
	claim, err := home.Claim()
	must(t, err)
	fails(t, restore(string(home), bytes.NewReader(good), nil), "already running")
	must(t, claim.Release(), os.WriteFile(home.Path("files", "mine"), nil, 0o600))
	fails(t, restore(string(home), bytes.NewReader(good), nil), "is not empty: it has files")
	must(t, os.Remove(home.Path("files", "mine")))
	fails(t, restore(string(home), bytes.NewReader(good), errors.New("declined")), "declined")
	if left := tree(t, string(home)); left != "/agents /files /hub.lock" {
		t.Errorf("it has %s", left)
	}
	must(t, os.MkdirAll(home.Path(stageDir, "left by a kill"), 0o700), restore(string(home), bytes.NewReader(good), nil))
	if got := tree(t, string(home)); !strings.HasPrefix(got, "/agents /agents/a.yaml /data ") || strings.Contains(got, "kill") {
		t.Errorf("it has %s", got)
	}
}

func TestFailedSaveKeepsTheBackupBefore(t *testing.T) {
	dir, good := t.TempDir(), forge(t, current)
	path := filepath.Join(dir, "hub.backup")
	writes := func(content []byte, failure error) func(io.Writer) error {
		return func(to io.Writer) error { _, err := to.Write(content); return errors.Join(err, failure) }
	}
	must(t, Save(path, writes(good, nil)), Save(path, writes(good, nil)))
	fails(t, Save(path, writes(good[:10], errors.New("cut"))), "cut")
	if kept, _ := os.ReadFile(path); !bytes.Equal(kept, good) || tree(t, dir) != "/hub.backup" {
		t.Errorf("it has %s, with %d bytes", tree(t, dir), len(kept))
	}
}

// shrinking empties a file when the backup has come to it.
type shrinking struct {
	bytes.Buffer
	path string
}

func (s *shrinking) Write(p []byte) (int, error) {
	if bytes.HasPrefix(p, []byte("home/log")) {
		_ = os.Truncate(s.path, 0)
	}
	return s.Buffer.Write(p)
}

func TestFileThatShrinksWhileItIsReadIsTold(t *testing.T) {
	home := config.Home(t.TempDir())
	w := &writer{home: home, members: tar.NewWriter(&shrinking{path: home.Path("log")})}
	must(t, os.WriteFile(home.Path("log"), []byte("some lines"), 0o600), w.addHome(nil), w.members.Close())
	fails(t, fmt.Errorf("%v", w.Warnings), "log changed while it was read")
}
