package wasm

import (
	"context"
	"errors"
	"fmt"
	"runtime"

	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"github.com/hubbub/hubbub/hub/internal/plugin/wasm/meter"
)

// runtimeConfig has the features that the meter knows.
var runtimeConfig = wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 &^ api.CoreFeatureSIMD).WithDebugInfoEnabled(false)

// engine is the compiled code of a metered module, with the imports that it needs.
type engine struct {
	metered  *meter.Module
	cache    wazero.CompilationCache
	runtime  wazero.Runtime
	compiled wazero.CompiledModule
}

// compile finds the machine code in dir, or leaves it there.
func compile(ctx context.Context, metered meter.Module, dir string) (*engine, error) {
	cache, err := wazero.NewCompilationCacheWithDir(dir)
	if err != nil {
		return nil, err
	}
	e := &engine{metered: &metered, cache: cache, runtime: wazero.NewRuntimeWithConfig(ctx, runtimeConfig.WithCompilationCache(cache))}
	if err = offerImports(ctx, e.runtime); err == nil {
		err = checkABI(e.runtime, e.metered)
	}
	if err == nil {
		e.compiled, err = e.runtime.CompileModule(ctx, metered.Code)
	}
	if err != nil {
		e.close()
		return nil, err
	}
	e.metered.Code = nil
	return e, nil
}

// withWorkers bounds the memory of a compile, as each worker can need over a gigabyte for a hostile function.
// There are never fewer than two, because a lone one does not watch its context.
func withWorkers(ctx context.Context, trusted bool) context.Context {
	workers := 2
	if trusted {
		workers = max(workers, runtime.GOMAXPROCS(0))
	}
	return experimental.WithCompilationWorkers(ctx, workers)
}

// validate has wazero check a module. It does that only on the way to compiling,
// which a context that is already cancelled cuts short.
func validate(code []byte) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	ctx, cancel := context.WithCancel(context.Background())
	r := wazero.NewRuntimeWithConfig(ctx, runtimeConfig)
	defer r.Close(ctx)
	cancel()
	if _, err := r.CompileModule(withWorkers(ctx, false), code); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func (e *engine) close() {
	_, _ = e.runtime.Close(context.Background()), e.cache.Close(context.Background())
}
