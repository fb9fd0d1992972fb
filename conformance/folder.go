package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/hubbub/hubbub/conformance/rawhost"
	"github.com/hubbub/hubbub/protocol/contract"
)

// folderTime bounds a case, in which each call has its own limit.
const folderTime = 10 * time.Minute

// folder is a plugin that is under test.
type folder struct {
	manifest      contract.Manifest
	manifestFault error
	artifact      string
	callTime      time.Duration
	cache         string // a folder for machine code, or none

	// These are found once, so that a plugin that cannot start fails one case, and the rest are skipped.
	module           *rawhost.Module
	moduleFault      error
	description      *contract.Description
	descriptionFault error

	trial // the case under way
}

// folderVerbs are the steps of its cases.
var folderVerbs = map[string]func(*run, context.Context, step) error{
	"manifest": (*run).checkManifest, "module": (*run).checkModule, "parts": (*run).checkParts,
	"start": (*run).startPlugin, "hangup": (*run).hangUp, "describe": (*run).describeAgain, "call": (*run).callParts,
	"begin": (*run).beginCalls, "finish": (*run).finishCalls, "cancel": (*run).cancelCalls,
}

// Folder gives the cases for the plugin in dir. They need no hub, and run a
// process plugin unconfined.
func Folder(ctx context.Context, dir string) (Suite, error) {
	f, err := openFolder(dir)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return Suite{}, err
	}
	return f.suite()
}

func openFolder(dir string) (*folder, error) {
	dir, err := filepath.Abs(dir) // A process starts in another folder.
	if err != nil {
		return nil, err
	}
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return nil, fmt.Errorf("%s is not a folder; name the one that holds a plugin's %s", dir, contract.ManifestFile)
	}
	written, err := os.ReadFile(filepath.Join(dir, contract.ManifestFile))
	if errors.Is(err, os.ErrNotExist) {
		return nil, fmt.Errorf("%s has no %s, so it is not a plugin", dir, contract.ManifestFile)
	} else if err != nil {
		return nil, err
	}
	f := &folder{callTime: patience}
	if f.manifest, err = readManifest(written); err != nil {
		f.manifestFault = fmt.Errorf("%s: %w", contract.ManifestFile, err)
	}
	f.artifact = filepath.Join(dir, f.manifest.Artifact())
	if info, err := os.Stat(f.artifact); f.runnable() && (err != nil || !info.Mode().IsRegular()) {
		return nil, fmt.Errorf("%s has no %s, which `runtime: %s` needs; build the plugin first", dir, f.manifest.Artifact(), f.manifest.Runtime)
	}
	f.manifest.Name = cmp.Or(f.manifest.Name, filepath.Base(dir))
	return f, nil
}

func (f *folder) runnable() bool {
	return f.manifest.Runtime == contract.RuntimeWASM || f.manifest.Runtime == contract.RuntimeProcess
}

func (f *folder) suite() (Suite, error) {
	cases, err := loadCases("folder.yaml")
	return Suite{Name: f.manifest.Name, Cases: cases, Play: f.play, Close: f.close}, err
}

func (f *folder) play(ctx context.Context, c Case) (err error) {
	if !f.runnable() {
		return f.manifestFault
	} else if c.Only != "" && c.Only != f.manifest.Runtime {
		return Skip("its runtime is not " + c.Only)
	}
	if f.moduleFault != nil || f.descriptionFault != nil {
		return Skip("an earlier case has found that the plugin does not start")
	}
	// Instances outlast the steps, so that the end of those is not taken for a crash.
	f.trial = trial{ctx: ctx}
	defer func() {
		if late := f.stopAll(); late != nil && (err == nil || errors.As(err, new(Skip))) {
			err = late
		}
	}()
	r := newRun()
	r.folder = f
	return r.playAll(ctx, c, folderTime)
}

func (f *folder) close() {
	if f.module != nil {
		f.module.Close()
		f.module = nil
	}
}
