package plugin

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
)

// stagedOver installs a version, and stages another, of the other runtime.
func stagedOver(t *testing.T, h *Host) (old *loaded, next record, staged *folder) {
	must(t, install(t, h, "1", true))
	upload := Upload{Manifest: []byte("{name: probe, contract: 1, runtime: wasm, version: 2}"), Artifact: []byte("newer")}
	next, parseErr := h.parse(upload)
	stage, stageErr := h.stage()
	old, err := h.named("probe")
	staged = newFolder(stage, &next.Plugin)
	must(t, parseErr, stageErr, err, staged.write(upload))
	return old, next, staged
}

func TestUpgradeWhoseFilesCannotMoveChangesNothing(t *testing.T) {
	hub := newHub(t)
	h := open(t, hub)
	old, next, staged := stagedOver(t, h)
	must(t, os.MkdirAll(filepath.Join(old.folder.dir, next.Artifact(), "in the way"), 0o700))
	if _, err := h.replace(auth.Owner, old, next, staged, old.log); err == nil {
		t.Error("the upgrade succeeded")
	}
	err := do(t, h, echo)
	h.Close()
	h = open(t, hub)
	defer h.Close()
	must(t, err, do(t, h, echo))
}

func TestCrashBeforeAnUpgradeIsRecordedLeavesTheOldVersion(t *testing.T) {
	hub := newHub(t)
	h := open(t, hub)
	old, _, staged := stagedOver(t, h)
	h.Close()
	must(t, old.folder.moveTo(old.folder.aside()), staged.moveTo(old.folder.dir))

	h = open(t, hub)
	err := do(t, h, echo)
	h.Close()
	if left, _ := os.ReadDir(hub.Home.Path(config.PluginsDir)); err != nil || len(left) != 1 {
		t.Errorf("got %v, and the folder has %v", err, left)
	}
}
