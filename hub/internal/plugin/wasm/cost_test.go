package wasm

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/plugin/wasm/meter"
)

// BenchmarkMeter gives what deadlines cost: the same calls of the same module, with the meter and without.
func BenchmarkMeter(b *testing.B) {
	guest, err := buildGuest()
	check(b, err)
	var words strings.Builder
	for i := range 20_000 {
		fmt.Fprint(&words, "Word", i*i%5003, " ")
	}
	// The loop adds up the first page of memory, word by word, 64 times over.
	const and, tee = "\x71", "\x22\x00"
	sum := fn{results: i32, locals: []string{number(2) + i32}, code: const32(4<<20) + setLocal(0) +
		loop + local(1) + local(0) + const32(0xfffc) + and + load32 + add + setLocal(1) +
		local(0) + const32(4) + sub + tee + brIf(0) + end + local(1)}

	for _, c := range []struct {
		name, text string
		code       []byte
	}{{"go", words.String(), guest}, {"loop", "", plugin(callTo(firstExtra)+drop, sum).bytes()}} {
		metered, err := meter.Apply(c.code, validate)
		check(b, err)
		plain := *metered
		plain.Code, plain.Data = c.code, nil
		b.Run(c.name+"/plain", func(b *testing.B) { callRepeatedly(b, plain, c.text) })
		b.Run(c.name+"/metered", func(b *testing.B) { callRepeatedly(b, *metered, c.text) })
	}
}

// callRepeatedly uses one instance, so that only the guest's own work is timed.
func callRepeatedly(b *testing.B, module meter.Module, text string) {
	e, err := compile(withWorkers(b.Context(), true), module, scratch)
	check(b, err)
	p := &program{engine: e, limit: testMemory, reuse: true}
	defer p.close()
	p.instances.room = testMemory
	m := New(Config{})
	m.ready.Store(p)
	if first := try(b.Context(), m, "tally", text); first.err != nil || text != "" && !strings.Contains(first.text, `"word1":`) {
		b.Fatalf("got %.200q, %v", first.text, first.err)
	}
	for b.Loop() {
		check(b, try(b.Context(), m, "tally", text).err)
	}
}
