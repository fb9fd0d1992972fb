//go:build unix

package durable_test

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/durable"
)

func TestAWriteThatFailsLeavesTheOldFileAndNoDraft(t *testing.T) {
	path, full := filepath.Join(t.TempDir(), "file"), errors.New("the disk is full")
	if err := durable.Write(path, 0o600, "old"); err != nil {
		t.Fatal(err)
	}
	err := durable.Replace(path, 0o600, func(draft *os.File) error {
		_, _ = draft.WriteString("ne")
		return full
	})
	text, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(filepath.Dir(path)); !errors.Is(err, full) || string(text) != "old" || len(files) != 1 {
		t.Errorf("got %v, with %q and %v", err, text, files)
	}
}

func TestTheUmaskNarrowsOnlyANewFile(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o077))
	path := filepath.Join(t.TempDir(), "file")
	for _, want := range []os.FileMode{0o600, 0o664} {
		if err := durable.Write(path, 0o664, "text"); err != nil {
			t.Fatal(err)
		}
		if info, _ := os.Stat(path); info.Mode() != want {
			t.Errorf("got %v, want %v", info.Mode(), want)
		}
	}
}
