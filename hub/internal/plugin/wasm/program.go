package wasm

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/hubbub/hubbub/hub/internal/plugin/wasm/meter"
)

const (
	initTime = 10 * time.Second
	// compileTime is about a hundred times what the bundled module takes, so that a busy machine refuses no honest one.
	compileTime = 5 * time.Minute
)

var errSlowInit = fmt.Errorf("it was not done after %s", initTime)

// program is a module that is ready to be called.
type program struct {
	*engine
	limit int // bytes of memory for one instance
	reuse bool

	// snapshot is nil for a module with state that cannot be copied.
	snapshot *snapshot
	// unheard is what was printed before the snapshot, until a call logs it.
	unheard atomic.Pointer[output]

	memories  pool[*memory]
	instances pool[*instance]
}

// snapshot is the state of an instance after initialisation.
type snapshot struct {
	memory  []byte
	globals []uint64
}

func load(ctx context.Context, config Config) (*program, error) {
	code, err := config.Code()
	if err != nil {
		return nil, err
	}
	patience := cmp.Or(config.compileTime, compileTime)
	compiling, cancel := context.WithTimeoutCause(ctx, patience, fmt.Errorf("it was not compiled after %s; build a smaller one", patience))
	defer cancel()
	e, err := compileCached(withWorkers(compiling, config.Trusted), code, config.Cache)
	if err != nil {
		return nil, fmt.Errorf("cannot load the WASM module: %w", cmp.Or(context.Cause(compiling), err))
	}
	// wazero holds a memory's size in 32 bits, so the last page is out of reach.
	limit := int(min(config.Memory, 1<<32-1) / meter.PageSize * meter.PageSize)
	p := &program{engine: e, limit: limit, reuse: config.Reuse}
	p.memories.room, p.instances.room = limit, limit
	if err := p.takeSnapshot(ctx); err != nil {
		p.close()
		return nil, fmt.Errorf("initialising the WASM module: %w", err)
	}
	return p, nil
}

// takeSnapshot initialises even a module that can have no snapshot, so that a
// failure shows at install.
func (p *program) takeSnapshot(ctx context.Context) error {
	x := &exchange{ctx: ctx}
	in, err := p.instantiate(x)
	if err != nil {
		return x.explain(err)
	}
	defer in.close()
	if p.metered.Opaque {
		return nil
	}
	p.snapshot = &snapshot{memory: slices.Clone(in.memory.bytes())}
	for _, name := range p.metered.Globals {
		p.snapshot.globals = append(p.snapshot.globals, in.module.ExportedGlobal(name).Get())
	}
	p.metered.Data = nil
	p.unheard.Store(&x.printed)
	return nil
}

func (p *program) close() {
	p.instances.drain()
	p.memories.drain()
	p.engine.close()
}
