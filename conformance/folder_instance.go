package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/hubbub/hubbub/conformance/rawhost"
	"github.com/hubbub/hubbub/protocol/contract"
)

// trial is what one case has started.
type trial struct {
	ctx       context.Context
	handed    bool
	instances []rawhost.Instance
	unused    bool // The last of them has had no call.
	begun     []begunCall
}

func (f *folder) compiled() (*rawhost.Module, error) {
	if f.module == nil && f.moduleFault == nil {
		ctx, cancel := context.WithTimeout(f.ctx, longTime)
		defer cancel()
		var binary []byte
		if binary, f.moduleFault = os.ReadFile(f.artifact); f.moduleFault == nil {
			f.module, f.moduleFault = rawhost.Compile(ctx, binary, f.cache)
		}
	}
	return f.module, f.moduleFault
}

func (f *folder) launch() (rawhost.Instance, error) {
	if f.manifest.Runtime == contract.RuntimeProcess {
		process, err := rawhost.Launch(f.ctx, f.artifact, f.handed)
		if f.handed && errors.Is(err, errors.ErrUnsupported) {
			err = Skip("this system cannot hand a process a socket")
		}
		return process, err
	}
	module, err := f.compiled()
	if err != nil {
		return nil, err
	}
	return module.Start(f.ctx)
}

func (f *folder) start() error {
	instance, err := f.launch()
	if err == nil {
		f.instances, f.unused = append(f.instances, instance), true
	}
	return err
}

func (f *folder) fresh() bool { return f.manifest.Instance == contract.InstanceFresh }

// instance gives the one for the next call, as G7 has it.
func (f *folder) instance() (rawhost.Instance, error) {
	if len(f.instances) == 0 || f.fresh() && !f.unused {
		var err error
		if len(f.begun) == 0 {
			err = f.stopAll()
		}
		if err = cmp.Or(err, f.start()); err != nil {
			return nil, err
		}
	}
	f.unused = false
	return f.instances[len(f.instances)-1], nil
}

func (f *folder) stopAll() (err error) {
	for _, instance := range f.instances {
		err = cmp.Or(err, instance.Close())
	}
	f.instances = nil
	return err
}

func (r *run) startPlugin(_ context.Context, s step) error {
	r.folder.handed = s.text() == "handed"
	return r.folder.start()
}

func (r *run) hangUp(context.Context, step) error {
	for _, instance := range r.folder.instances {
		if err := instance.(*rawhost.Process).HangUp(r.folder.callTime); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) checkModule(_ context.Context, s step) error {
	switch module, err := r.folder.compiled(); {
	case err != nil:
		return err
	case s.text() == "imports":
		return module.CheckImports()
	case s.text() == "exports":
		return module.CheckExports()
	case s.text() == "compiles":
		return nil
	}
	return fmt.Errorf("a module has no %q", s.text())
}
