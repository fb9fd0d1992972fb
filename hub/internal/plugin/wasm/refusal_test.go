package wasm

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/hub/internal/plugin/wasm/meter"
)

func TestABadModuleIsRefusedByName(t *testing.T) {
	changed := func(i int, f fn) []byte {
		s := plugin("")
		s.functions[i] = f
		return s.bytes()
	}
	fine := plugin("").bytes()
	manyLocals := func(n int, code string) []byte {
		return plugin("", fn{locals: []string{number(n) + i64}, code: code}).bytes()
	}
	for want, code := range map[string][]byte{
		"not a WebAssembly module":          []byte("#!/bin/sh"),
		"cut short":                         fine[:len(fine)-1],
		"section 13 is unknown":             append(slices.Clone(fine), 13, 1, 0),
		"section 6 is unknown or out of":    append(slices.Clone(fine), globals, 1, 0),
		"not valid WebAssembly":             plugin(add).bytes(),
		`imports "env.system"`:              changed(writeImport, fn{module: "env", name: "system"}),
		`"wasi_snapshot_preview1.fork"`:     changed(writeImport, fn{module: "wasi_snapshot_preview1", name: "fork"}),
		`imports "meter.refuel"`:            changed(writeImport, fn{module: meter.ImportModule, name: meter.ImportRefuel, results: i32}),
		`imports "env.memory"`:              plugin("").with(imports, sized("env")+sized("memory")+"\x02\x00\x01").bytes(),
		"imports hubbub.host as () -> ()":   changed(hostImport, fn{module: "hubbub", name: "host"}),
		"export the function hubbub_call":   changed(callExport, fn{name: "other"}),
		"hubbub_buffer as () -> (), not":    changed(bufferExport, fn{name: "hubbub_buffer"}),
		"_initialize as (i32) -> ()":        plugin("", fn{name: "_initialize", params: i32}).bytes(),
		"does not export its memory":        plugin("").with(exports).bytes(),
		"reserved":                          plugin("", fn{name: meter.ExportStart}).bytes(),
		"names global 0":                    plugin(const32(1) + setGlobal(0)).bytes(),
		"names global 4294967295":           plugin(const32(1) + "\x24\xff\xff\xff\xff\x0f").bytes(),
		"names function 6":                  plugin(callTo(firstExtra) + drop).bytes(),
		"names local 1":                     plugin(local(1) + drop).bytes(),
		"names type 6":                      plugin(const32(0)+"\x11\x06\x00"+drop).with(tables, funcref+"\x00\x01").bytes(),
		"SIMD":                              plugin("\xfd\x0c" + strings.Repeat("\x00", 16) + drop).bytes(),
		"instruction 0x12":                  plugin("\x12\x05").bytes(), // a tail call
		"instruction 0xfe":                  plugin("\xfe\x03\x00").bytes(),
		"instruction 0xfc 266":              plugin(consts(0, 0, 0) + "\xfc\x8a\x02\x00\x00").bytes(),
		"shared":                            plugin("").with(memories, "\x03\x01\x01").bytes(),
		"too many memories":                 plugin("").with(memories, "\x00\x01", "\x00\x01").bytes(),
		"too many table entries":            plugin("").with(tables, funcref+"\x00"+number(1<<26)).bytes(),
		"too many table elements":           plugin("").with(elements, "\x01\x00"+number(1<<30)).bytes(),
		"too many locals":                   manyLocals(1<<30, ""),
		"too many variables and branches":   manyLocals(8000, strings.Repeat(block+end, 2000)),
		"variables and branches to compile": plugin(strings.Repeat(local(0), 20_000) + strings.Repeat(block+end, 1000) + strings.Repeat(drop, 20_000)).bytes(),
		"too many bytes in one function":    plugin(strings.Repeat(nop, 1<<20)).bytes(),
		"data outside its memory":           plugin("").with(data, segment(-1, "ab")).bytes(),
		"limits.plugin_memory":              plugin("").with(memories, "\x00"+number(60000)).bytes(),
		"host call during initialisation":   plugin("", fn{name: "_initialize", code: hello}).bytes(),
		"trap: unreachable, in _initializ":  plugin("", fn{name: "_initialize", code: unreachable}).bytes(),
	} {
		t.Run(want, func(t *testing.T) {
			m := open(t, Config{Code: func() ([]byte, error) { return code, nil }})
			wantError(t, m.Prepare(t.Context()), want)
		})
	}
}

func TestACacheCannotServeAnOlderMetersWork(t *testing.T) {
	hash := sha256.New()
	for seed := range uint64(50) {
		metered, err := meter.Apply(generate(randomChoices(seed)).bytes(), func([]byte) error { return nil })
		check(t, err)
		fmt.Fprint(hash, *metered)
	}
	if got := fmt.Sprintf("%d %.8x", meter.Version, hash.Sum(nil)); got != "2 6f736246bcbc1bb8" {
		t.Fatalf("the meter's output is now %q: raise meter.Version, unless only the generator changed", got)
	}
}
