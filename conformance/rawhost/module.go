package rawhost

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
	"github.com/tetratelabs/wazero/imports/wasi_snapshot_preview1"

	"github.com/hubbub/hubbub/protocol/contract"
)

// mostPages is 512 MiB. The rules leave the cap on memory to each hub.
const mostPages = 8192

// working is the part of WASI that W1 offers.
var working = []string{
	"args_get", "args_sizes_get", "environ_get", "environ_sizes_get", "clock_res_get", "clock_time_get",
	"poll_oneoff", "sched_yield", "random_get", "fd_write", "fd_fdstat_get", "proc_exit",
}

// Module is a compiled plugin.wasm.
type Module struct {
	outline  Outline
	runtime  wazero.Runtime
	cache    wazero.CompilationCache
	compiled wazero.CompiledModule
}

// Compile keeps machine code in the folder cache, unless that is empty.
func Compile(ctx context.Context, binary []byte, cache string) (*Module, error) {
	outline, err := ReadOutline(binary)
	if err = cmp.Or(outline.Limits, err); err != nil {
		return nil, err
	}
	m := &Module{outline: outline, cache: wazero.NewCompilationCache()}
	if cache != "" {
		if m.cache, err = wazero.NewCompilationCacheWithDir(cache); err != nil {
			return nil, err
		}
	}
	m.runtime = wazero.NewRuntimeWithConfig(ctx, wazero.NewRuntimeConfig().WithCompilationCache(m.cache).
		WithCoreFeatures(api.CoreFeaturesV2&^api.CoreFeatureSIMD).WithMemoryLimitPages(mostPages).
		WithCloseOnContextDone(true).WithDebugInfoEnabled(false))
	compiled := make(chan error, 1)
	go func() { compiled <- m.compile(ctx, binary) }()
	select {
	case err = <-compiled:
	case <-ctx.Done(): // wazero cannot be stopped inside a function.
		go func() { <-compiled; m.Close() }()
		return nil, fmt.Errorf("it was not compiled in time: %w", ctx.Err())
	}
	if err != nil {
		m.Close()
		return nil, err
	}
	return m, nil
}

func (m *Module) compile(ctx context.Context, binary []byte) (err error) {
	m.compiled, err = m.runtime.CompileModule(experimental.WithCompilationWorkers(ctx, runtime.GOMAXPROCS(0)), binary)
	if err != nil {
		return fmt.Errorf("it is not WebAssembly 2.0 without SIMD (W1): %w", err)
	}
	_, err = m.runtime.NewHostModuleBuilder(contract.ImportModule).
		NewFunctionBuilder().WithFunc(importHost).Export(contract.ImportHost).Instantiate(ctx)
	return cmp.Or(err, m.offerWASI(ctx))
}

func (m *Module) offerWASI(ctx context.Context) error {
	const badDescriptor = 8
	whole, err := wasi_snapshot_preview1.NewBuilder(m.runtime).Compile(ctx)
	if err != nil {
		return err
	}
	builder := m.runtime.NewHostModuleBuilder(wasi_snapshot_preview1.ModuleName)
	wasi_snapshot_preview1.NewFunctionExporter().ExportFunctions(builder)
	refuse := api.GoFunc(func(_ context.Context, stack []uint64) { stack[0] = badDescriptor })
	for name, f := range whole.ExportedFunctions() {
		if !slices.Contains(working, name) {
			builder.NewFunctionBuilder().WithGoFunction(refuse, f.ParamTypes(), f.ResultTypes()).Export(name)
		}
	}
	_, err = builder.Instantiate(ctx)
	return err
}

// CheckImports finds an import that W1 does not allow.
func (m *Module) CheckImports() error {
	for _, f := range m.compiled.ImportedFunctions() {
		module, name, _ := f.Import()
		var offered api.FunctionDefinition
		if host := m.runtime.Module(module); host != nil {
			offered = host.ExportedFunctionDefinitions()[name]
		}
		if offered == nil {
			return fmt.Errorf("it imports %.80s.%.80s, which no hub offers (W1)", module, name)
		} else if signature(f) != signature(offered) {
			return fmt.Errorf("it imports %s.%s as %s, and not %s (W1)", module, name, signature(f), signature(offered))
		}
	}
	return m.outline.Imports
}

// CheckExports finds an export that W1 misses, or does not allow.
func (m *Module) CheckExports() error {
	if m.compiled.ExportedMemories()["memory"] == nil {
		return errors.New(`it does not export its memory as "memory" (W1)`)
	}
	for _, want := range [][2]string{{contract.ExportBuffer, "(i32) -> (i32)"}, {contract.ExportCall, "() -> (i64)"}} {
		if f := m.compiled.ExportedFunctions()[want[0]]; f == nil || signature(f) != want[1] {
			return fmt.Errorf("it does not export %s as %s (W1)", want[0], want[1])
		}
	}
	return m.outline.Exports
}

func signature(f api.FunctionDefinition) string {
	list := func(types []api.ValueType) string {
		names := make([]string, len(types))
		for i, t := range types {
			names[i] = api.ValueTypeName(t)
		}
		return "(" + strings.Join(names, ", ") + ")"
	}
	return list(f.ParamTypes()) + " -> " + list(f.ResultTypes())
}

// Close frees the machine code.
func (m *Module) Close() {
	_ = m.runtime.Close(context.Background())
	_ = m.cache.Close(context.Background())
}
