package conformance

import (
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hubbub/hubbub/plugins"
	"github.com/hubbub/hubbub/protocol/contract"
	wasmtools "github.com/hubbub/hubbub/wasm-tools"
)

func TestFolderOfEachBundledProcessPasses(t *testing.T) {
	artifact := buildArtifact(t, "bundled", contract.RuntimeProcess)
	for name := range plugins.All {
		t.Run(name, func(t *testing.T) {
			manifest, err := plugins.Manifests.ReadFile(name + "/plugin.yaml")
			must(t, err)
			passes(t, writeFolder(t, name, string(manifest), artifact), "")
		})
	}
}

func TestFolderOfEachBundledModulePasses(t *testing.T) {
	t.Parallel() // It starts no process, which could inherit a file that another test is about to run.
	unzipped, err := gzip.NewReader(bytes.NewReader(wasmtools.Module))
	must(t, err)
	module, err := io.ReadAll(unzipped)
	must(t, err)
	names, err := fs.ReadDir(wasmtools.Manifests, ".")
	must(t, err)
	for _, entry := range names {
		t.Run(entry.Name(), func(t *testing.T) {
			manifest, err := wasmtools.Manifests.ReadFile(entry.Name() + "/plugin.yaml")
			must(t, err)
			// The one module has the parts of all, so the only manifest with settings makes every call for them.
			only := "^I5"
			if entry.Name() == "procurement" {
				only = ""
			}
			passes(t, writeFolder(t, entry.Name(), string(manifest), module), only)
		})
	}
}

func TestFolderOfTheRustTemplatesPasses(t *testing.T) {
	if _, err := exec.LookPath("cargo"); err != nil && os.Getenv("CI") == "" {
		t.Skip("needs cargo")
	}
	sdk, err := filepath.Abs("../sdk/rust")
	must(t, err)
	fill := strings.NewReplacer("{{.Name}}", "greet", `".hubbub/sdk"`, "'"+sdk+"'")
	for _, kind := range []string{"tool", "agent", "summarizer"} {
		t.Run(kind, func(t *testing.T) {
			dir, target := t.TempDir(), folderCache(t, "cargo")
			must(t, os.Mkdir(filepath.Join(dir, "src"), 0o755))
			const templates = "../hub/internal/cli/author/templates/rust/"
			for to, from := range map[string]string{"Cargo.toml": templates + "Cargo.toml.tmpl", "src/lib.rs": templates + kind + ".rs.tmpl", "Cargo.lock": sdk + "/Cargo.lock"} {
				written, err := os.ReadFile(from)
				must(t, err)
				must(t, os.WriteFile(filepath.Join(dir, to), []byte(fill.Replace(string(written))), 0o644))
			}
			command := exec.Command("cargo", "build", "--target", "wasm32-unknown-unknown", "--target-dir", target)
			command.Dir, command.Env = dir, append(os.Environ(), "CARGO_PROFILE_DEV_DEBUG=false", "CARGO_INCREMENTAL=0")
			module := builtBy(t, command, filepath.Join(target, "wasm32-unknown-unknown/debug/plugin_greet.wasm"))
			passes(t, writeFolder(t, "greet", manifestFor("greet", contract.RuntimeWASM), module), "")
		})
	}
}

func TestFolderThatLacksSomethingIsAnError(t *testing.T) {
	empty, unbuilt := t.TempDir(), t.TempDir()
	must(t, os.WriteFile(filepath.Join(unbuilt, contract.ManifestFile), []byte(manifestFor("a", contract.RuntimeWASM)), 0o644))
	for dir, want := range map[string]string{filepath.Join(empty, "gone"): "is not a folder", empty: "has no plugin.yaml", unbuilt: "has no plugin.wasm"} {
		if _, err := Folder(t.Context(), dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("want %q, got %v", want, err)
		}
	}
}

// passes gives the cases that were skipped.
func passes(t *testing.T, f *folder, only string) (skipped []Result) {
	t.Helper()
	results := playFolder(t, f, only)
	for _, result := range results {
		if result.Failure != nil {
			t.Errorf("%v: %v", result.Case, result.Failure)
		} else if result.Skip != "" {
			skipped = append(skipped, result)
		}
	}
	if t.Logf("%d cases, %d skipped", len(results), len(skipped)); len(skipped) == len(results) {
		t.Error("no case ran")
	}
	return skipped
}

func playFolder(t *testing.T, f *folder, only string) (results []Result) {
	suite, err := f.suite()
	must(t, err)
	for result := range suite.Run(t.Context(), regexp.MustCompile(only)) {
		results = append(results, result)
	}
	return results
}

func manifestFor(name, runtime string) string {
	return "name: " + name + "\nversion: 1.0.0\ncontract: 1\nruntime: " + runtime + "\nsettings: {fault: {type: string, default: " + name + "}}\n"
}

func writeFolder(t *testing.T, name, manifest string, artifact []byte) *folder {
	dir := filepath.Join(t.TempDir(), name)
	parsed, _ := readManifest([]byte(manifest))
	must(t, os.Mkdir(dir, 0o755))
	must(t, os.WriteFile(filepath.Join(dir, contract.ManifestFile), []byte(manifest), 0o644))
	must(t, os.WriteFile(filepath.Join(dir, parsed.Artifact()), artifact, 0o755))
	f, err := openFolder(dir)
	must(t, err)
	f.cache = folderCache(t, "wazero")
	return f
}

// folderCache outlasts the test, since compiling would take most of its time.
func folderCache(t *testing.T, name string) string {
	dir, err := os.UserCacheDir()
	if err != nil {
		return t.TempDir()
	}
	return filepath.Join(dir, "hubbub-conformance", name)
}

func buildArtifact(t *testing.T, program, runtime string) []byte {
	path := filepath.Join(t.TempDir(), program)
	command := exec.Command("go", "build", "-buildvcs=false", "-ldflags=-s -w", "-o", path)
	if runtime == contract.RuntimeWASM {
		command.Args, command.Env = append(command.Args, "-buildmode=c-shared"), append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	}
	command.Args = append(command.Args, "./testdata/"+program)
	return builtBy(t, command, path)
}

func builtBy(t *testing.T, command *exec.Cmd, path string) []byte {
	if output, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	artifact, err := os.ReadFile(path)
	must(t, err)
	return artifact
}
