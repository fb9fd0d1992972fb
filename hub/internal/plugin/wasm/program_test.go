package wasm

import (
	"testing"
	"time"
)

func TestCompilingEndsAtItsDeadline(t *testing.T) {
	m := open(t, Config{Code: buildGuest, Cache: t.TempDir(), compileTime: time.Millisecond})
	wantError(t, m.Prepare(t.Context()), "it was not compiled after 1ms")
}
