package plugin

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"

	"github.com/hubbub/hubbub/hub/internal/plugin/capability"
	"github.com/hubbub/hubbub/hub/internal/plugin/process"
	"github.com/hubbub/hubbub/hub/internal/plugin/wasm"
	"github.com/hubbub/hubbub/hub/internal/refusal"
	"github.com/hubbub/hubbub/protocol/contract"
)

// runtime carries calls to one plugin's code.
type runtime interface {
	// Prepare compiles or starts the code, unless that is done.
	Prepare(context.Context) error
	// Call hands each host call to dispatch, in order, from the calling goroutine.
	Call(ctx context.Context, call *contract.Call, dispatch contract.Dispatch) (*contract.Result, error)
	Close()
}

// loaded is one version of a plugin, from when it can be called until its last call ends.
type loaded struct {
	state   atomic.Pointer[state]
	holder  capability.Holder
	folder  *folder // nil for a bundled plugin
	runtime runtime
	close   func()
	log     *logbook
	// slots are by kind, so that agents that wait for a tool never keep it from running.
	slots        map[Kind]chan struct{}
	calls        sync.WaitGroup
	stopWatchers func()
}

// state is what a person can change of a loaded plugin.
type state struct {
	record
	settings []byte // as the plugin gets them
	fault    error
}

func (l *loaded) now() *state { return l.state.Load() }

func (l *loaded) adopt(r record) {
	next := &state{record: r}
	if next.settings, next.fault = r.effective(); r.Problem != "" {
		next.fault = errors.New(r.Problem)
	}
	l.state.Store(next)
}

func (h *Host) wasmCache() string { return filepath.Join(h.hub.Cache, "wasm") }

// load makes a plugin callable, and starts nothing.
func (h *Host) load(r record, dir string, log *logbook) *loaded {
	l := &loaded{log: log, slots: map[Kind]chan struct{}{}, stopWatchers: func() {}, close: func() {}}
	l.holder = capability.Holder{
		Name: r.Name, Space: r.Space, Log: log.add, Pace: capability.NewPace(),
		Grant: func() capability.Grant { return l.now().Grant },
	}
	for _, kind := range []Kind{Tool, Agent, Summarizer} {
		l.slots[kind] = make(chan struct{}, h.hub.Config.Now().Limits.PluginCalls)
	}
	l.adopt(r)
	child := process.Config{Memory: h.memory, Fresh: r.Instance == contract.InstanceFresh, Log: log.add}
	if r.Bundled() {
		child.Executable, child.Env = os.Executable, []string{childVariable + "=" + r.Name}
	} else {
		l.folder = newFolder(dir, &r.Plugin)
		child.Executable = l.folder.executable
	}
	switch {
	case r.Runtime == contract.RuntimeProcess:
		l.runtime = process.New(child)
	case r.Bundled():
		l.runtime = h.bundle
		return l
	default:
		l.runtime = wasm.New(wasm.Config{Code: l.folder.read, Cache: h.wasmCache(), Memory: h.memory, Reuse: r.Instance == contract.InstanceReuse})
	}
	l.close = l.runtime.Close
	return l
}

// confined is a variable so that a test can stand on a system that has no confinement.
var confined = process.Confined

// trusted says why the plugin's code may not run.
func (l *loaded) trusted() error {
	s := l.now()
	switch {
	case s.Bundled():
		return nil
	case s.Runtime == contract.RuntimeProcess && !s.Grant.Unconfined && !confined():
		return errors.New("this system cannot confine a process, which would have all of your user's access; " +
			"if you trust the plugin with that, install it with --unconfined")
	}
	return l.folder.check()
}

// problem says why the plugin cannot be called.
func (l *loaded) problem() error {
	if err := l.trusted(); err != nil {
		return err
	}
	return l.now().fault
}

func (l *loaded) prepare(ctx context.Context) error {
	if err := l.problem(); err != nil {
		return refusal.Conflict.Errorf("plugin %s: %v", l.holder.Name, err)
	}
	return l.blame(ctx, l.runtime.Prepare(ctx))
}

// blame tells the caller's own reason for stopping from a failure of the plugin.
func (l *loaded) blame(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	}
	l.log.add("failed: " + err.Error())
	return refusal.Invalid.Errorf("plugin %s: %s", l.holder.Name, fmt.Sprintf("%.4000s", err))
}
