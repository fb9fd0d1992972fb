package wasm

import (
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tetratelabs/wazero/experimental"

	"github.com/hubbub/hubbub/hub/internal/plugin/wasm/meter"
)

func TestCompilingEndsAtItsDeadline(t *testing.T) {
	m := open(t, Config{Code: buildGuest, Cache: t.TempDir(), compileTime: time.Millisecond})
	wantError(t, m.Prepare(t.Context()), "it was not compiled after 1ms")
}

func TestMoreCoresGiveAStrangersModuleNoMoreWorkers(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	for trusted, want := range map[bool]int{false: 2, true: 8} {
		if got := experimental.GetCompilationWorkers(withWorkers(t.Context(), trusted)); got != want {
			t.Errorf("trusted is %v, and it has %d", trusted, got)
		}
	}
}

func TestPaddingBuysAModuleNoMoreEffort(t *testing.T) {
	heavy := []fn{{locals: []string{number(3500) + i64}, code: strings.Repeat(block+end, 2000)}}
	apply := func(count, padding int) error {
		code := append(plugin("", slices.Repeat(heavy, count)...).bytes(), 0)
		_, err := meter.Apply(append(code, sized(sized("padding")+strings.Repeat(" ", padding))...), func([]byte) error { return nil })
		return err
	}
	check(t, apply(48, 0)) // That is twice the effort of 64 MiB of Go.
	wantError(t, apply(60, 32<<20), "its functions together have too many")
}
