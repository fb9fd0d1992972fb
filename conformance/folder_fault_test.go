package conformance

import (
	"encoding/binary"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hubbub/hubbub/protocol/contract"
)

// pluginFaults has, for each fault of testdata/faulty, the case that must fail and what it must say.
var pluginFaults = []struct{ name, runtime, fails, says string }{
	{"spaced", "", "G1 it describes parts", `the tool "look up"`},
	{"twins", "", "I4", `the summarizer "sum" has the name of the tool`},
	{"array", "", "G1 the schemas", `"look" does not have the type object`},
	{"fickle", "", "G1 it describes itself", `"look" is not the same`},
	{"nameless", "", "G1 .* an unknown part", `nobody.*want "error", got "output"`},
	{"kindless", "", "G1 .* a wrong kind", `"look", given summarizer work`},
	{"silent", "", "G1 .* an unknown kind", "holds nothing, where error fits"},
	{"strict", "", "G1 unknown fields", "cannot decode"},
	{"prose", "", "G1 .* requires", `"look".*its output is not`},
	{"summary", "", "G1 .* requires", `"look".*holds summary, where output fits`},
	{"trusting", "", "G1 .* not JSON", `"look".*panic: bad arguments`},
	{"first", "", "G1 .* that is empty", `"sum".*index out of range`},
	{"spin", "", "G1 .* requires", `"look".*no Result within`},
	{"numbered", "", "G2", `"look".*its log has the id 9`},
	{"unnumbered", "", "G2", `"look".*its get has the id 0`},
	{"say", "", "G3", `"look".*used say outside`},
	{"shout", "", "G5", `"talk".*unknown type "shout"`},
	{"proud", "", "B1", `"look".*exit.*3`},
	{"flood", "", "B1", `"look".*no Result within .* made \d\d+ host calls`},
	{"reused", "wasm", "G2", "two of its open host calls have the id 1"},
	{"watching", "wasm", "B7", `the watcher "watch" needs`},
	{"operation", "wasm", "W3", "unknown operation 2"},
	{"eager", "wasm", "W4", "no host call open"},
	{"greedy", "wasm", "W4", "replies to 65 host calls"},
	{"twice", "process", "G1 .* requires", "look, it sent a second Result"},
	{"mute", "process", "X1 .* of its own", "did not start.*not that way"},
	{"listener", "process", "X1 .* handed", "did not start.*not that way"},
	{"small", "process", "X2 a frame", "cannot decode"},
	{"truncated", "process", "X2 calls that", "which no call has"},
	{"serial", "process", "X2 a call that waits", `"look".*no Result and asked for no reply`},
	{"reused", "process", "X2 a call that waits", "two of its open host calls have the id 1"},
	{"deaf", "process", "X3 .* waiting for the host", `"look".*no Result within 500ms`},
	{"sleepless", "process", "X3 .* a watcher", `"watch".*no Result within 500ms`},
	{"lingering", "process", "X3 it exits when the stream ends$", "still runs"},
}

func TestFolderWithAFaultFailsTheCaseOfItsRule(t *testing.T) {
	t.Parallel()
	for _, runtime := range []string{contract.RuntimeWASM, contract.RuntimeProcess} {
		artifact := buildArtifact(t, "faulty", runtime)
		t.Run(runtime+"/none", func(t *testing.T) {
			for _, result := range passes(t, writeFolder(t, "none", manifestFor("none", runtime), artifact), "") {
				if result.Case.Only == "" || result.Case.Only == runtime && !strings.Contains(string(result.Skip), "this system") {
					t.Errorf("%v was skipped: %v", result.Case, result.Skip)
				}
			}
		})
		t.Run(runtime+"/the other instance", func(t *testing.T) {
			instance := map[string]string{contract.RuntimeWASM: contract.InstanceReuse, contract.RuntimeProcess: contract.InstanceFresh}[runtime]
			passes(t, writeFolder(t, "none", manifestFor("none", runtime)+"instance: "+instance, artifact), "^[BWX]")
		})
		for _, fault := range pluginFaults {
			if fault.runtime != "" && fault.runtime != runtime {
				continue
			}
			t.Run(runtime+"/"+fault.name, func(t *testing.T) {
				f := writeFolder(t, fault.name, manifestFor(fault.name, runtime), artifact)
				if strings.Contains(fault.says, "no Result") || fault.name == "lingering" {
					f.callTime = time.Second
				}
				failsWith(t, f, fault.fails, fault.says)
			})
		}
	}
}

func TestFolderWithABadManifestFailsI5(t *testing.T) {
	good := manifestFor("a", contract.RuntimeWASM)
	for says, manifest := range map[string]string{
		`contract: want "1", got "2"`: strings.Replace(good, "contract: 1", "contract: 2", 1),
		"neither wasm nor process":    manifestFor("a", "lua"),
		`the name "A"`:                manifestFor("A", contract.RuntimeWASM),
		`unknown field "runtme"`:      good + "runtme: wasm",
		"has an alias":                good + "description: *a",
		"neither read nor write":      good + "capabilities: {files: all}",
		"the secret KEY needs":        good + "capabilities: {secrets: {KEY: {query: key}}}",
		`fault.*want "integer"`:       strings.Replace(good, "type: string", "type: integer", 1),
		"the setting fault":           strings.Replace(good, "type: string", "type: 5", 1),
		`plugin.yaml: \[1:`:           "[",
	} {
		t.Run(says, func(t *testing.T) { failsWith(t, writeFolder(t, "a", manifest, nil), "I5", says) })
	}
}

func TestFolderWithABadModuleFailsTheCaseOfItsRule(t *testing.T) {
	sized := func(s string) string { return string(binary.AppendUvarint(nil, uint64(len(s)))) + s }
	section := func(id byte, items ...string) string {
		return string(id) + sized(string(byte(len(items)))+strings.Join(items, ""))
	}
	// Function 0 is the import, and the others are hubbub_buffer, hubbub_call and _initialize.
	module := func(imported, exported, start string) string {
		return "\x00asm\x01\x00\x00\x00" +
			section(1, "\x60\x03\x7f\x7f\x7f\x01\x7f", "\x60\x01\x7f\x01\x7f", "\x60\x00\x01\x7e", "\x60\x00\x00") +
			section(2, sized("hubbub")+sized(imported)+"\x00\x00") +
			section(3, "\x01", "\x02", "\x03") + section(5, "\x00\x01") +
			section(7, sized("memory")+"\x02\x00", sized("hubbub_buffer")+"\x00\x01", sized("hubbub_call")+"\x00\x02", sized(exported)+"\x00\x03") +
			section(10, sized("\x00\x41\x00\x0b"), sized("\x00\x42\x7f\x0b"), sized(start+"\x0b"))
	}
	plain := module("host", "_initialize", "\x00")
	for _, bad := range []struct{ module, fails, says string }{
		{"#!/bin/sh", "W1 .* imports", "not a WebAssembly"},
		{plain[:len(plain)-2], "W1 .* imports", "not a WebAssembly"},
		{module("guest", "_initialize", "\x00"), "W1 .* imports", "hubbub.guest, which no hub offers"},
		{module("host", "meter:fuel", "\x00"), "W1 .* exports", "reserved"},
		{strings.Replace(plain, "hubbub_call", "hubbub_fall", 1), "W1 .* exports", "does not export hubbub_call"},
		{module("host", "_initialize", "\x00\xfd\x0c"+strings.Repeat("\x00", 16)+"\x1a"), "W1 .* imports", "without SIMD"},
		{module("host", "_initialize", "\x01\x81\x40\x7f"), "W5", "8193 locals"},
		{module("host", "_initialize", "\x00\x41\x00\x41\x00\x41\x00\x10\x00\x1a"), "W2", "host call while it was starting"},
		{module("host", "_initialize", "\x00\x00"), "W2", "unreachable"},
		{plain, "G1 it describes parts", "outside its memory"},
	} {
		t.Run(bad.says, func(t *testing.T) {
			failsWith(t, writeFolder(t, "a", manifestFor("a", contract.RuntimeWASM), []byte(bad.module)), bad.fails, bad.says)
		})
	}
}

func failsWith(t *testing.T, f *folder, only, says string) {
	t.Helper()
	results := playFolder(t, f, "^"+only)
	if len(results) != 1 {
		t.Fatalf("%q names %d cases", only, len(results))
	}
	switch result := results[0]; {
	case strings.Contains(string(result.Skip), "this system"):
		t.Skip(result.Skip)
	case result.Failure == nil || !regexp.MustCompile(says).MatchString(result.Failure.Error()):
		t.Errorf("%v: want a failure like %q, got %v %s", result.Case, says, result.Failure, result.Skip)
	}
}
