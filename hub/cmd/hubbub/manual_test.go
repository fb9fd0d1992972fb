package main

import (
	"maps"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
)

// notRun has the commands of the manual that no test can run, by how they start, each with the reason.
var notRun = map[string]string{
	"go test ":                       "it is this suite, or a benchmark that takes minutes",
	"go install ":                    "it writes outside the test; `just installed` runs it",
	"export GOPRIVATE=":              "it belongs to `go install`",
	"export GIT_CONFIG_KEY_0=":       "it belongs to `go install`",
	"git tag ":                       "it changes the clone",
	"just release ":                  "it builds every target; `just installed` runs it for one",
	"just installed":                 "it builds the product twice",
	"sha256sum --check ":             "it needs a release; `just installed` runs it",
	"tar -xf hubbub_":                "it needs a release; `just installed` runs it",
	"install -D hubbub_":             "it needs a release",
	"sudo ":                          "it changes the machine's packages, users or services",
	"alias hub=":                     "it needs the service's user",
	"hub ":                           "it needs the service's user",
	"journalctl ":                    "it needs systemd",
	"docker ":                        "it needs Docker",
	"hubbub tool call get_balances ": "it asks a public node",
}

// shownOnly are the languages of blocks that are not the reader's to run, or the hub's to load.
var shownOnly = []string{"go", "json", "text", "markdown", "csv", "nginx", "yml"}

func (s step) startsWith(start string) bool { return strings.HasPrefix(s.command, start) }

func TestTheManualWorksAsWritten(t *testing.T) {
	excused := map[string]bool{}
	for name, page := range pages(t) {
		steps := stepsOf(t, page, shownOnly...)
		for start := range notRun {
			all := len(steps)
			steps = slices.DeleteFunc(steps, func(s step) bool { return s.startsWith(start) })
			excused[start] = excused[start] || len(steps) < all
		}
		if name == guide || len(steps) == 0 {
			continue
		}
		name := strings.TrimSuffix(path.Base(name), ".md")
		t.Run(name, func(t *testing.T) {
			if t.Parallel(); isolated(t) {
				follow(t, name, steps)
			}
		})
	}
	maps.DeleteFunc(excused, func(_ string, used bool) bool { return used })
	for start := range excused {
		t.Errorf("no page has a command that starts with %q", start)
	}
}

// follow takes a page's steps, after the fixture that all pages share and its own, if it has one.
func follow(t *testing.T, name string, steps []step) {
	fixture, err := txtar.ParseFile("testdata/manual/shared.txtar")
	must(t, err)
	if own, err := txtar.ParseFile("testdata/manual/" + name + ".txtar"); !os.IsNotExist(err) {
		must(t, err)
		fixture.Comment, fixture.Files = slices.Concat(fixture.Comment, own.Comment), append(fixture.Files, own.Files...)
	}
	script := filepath.Join(t.TempDir(), name+".txtar")
	must(t, os.WriteFile(script, scriptOf(t, steps, fixture), 0o600))

	model := modeltest.Start(answerReader)
	t.Cleanup(model.Close)
	local, err := net.Listen("tcp", "127.0.0.1:11434") // Where the manual has a local model.
	must(t, err)
	t.Cleanup(func() { _ = local.Close() })
	go http.Serve(local, model.Config.Handler) //nolint:errcheck // It ends with its listener.

	goEnv, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE", "GOROOT").Output()
	must(t, err)
	folders, bin := strings.Split(string(goEnv), "\n"), os.Getenv(binVariable)
	testscript.Run(t, testscript.Params{
		Files: []string{script},
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", bin+":"+folders[2]+"/bin:"+os.Getenv("PATH"))
			env.Vars = append(env.Vars, "COMPILED="+filepath.Join(bin, "wasm"),
				"GOCACHE="+folders[0], "GOMODCACHE="+folders[1], "GOPROXY=off", "GOTOOLCHAIN=local", "GOFLAGS=-mod=readonly -trimpath", "CGO_ENABLED=0")
			env.Values["t"] = env.T()
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"until": until, "capture": capture, "expand": expand, "needs": needs},
	})
}

func answerReader(c *modeltest.Call) {
	switch {
	case c.Has("You grade an agent's answer"):
		c.Say(`{"verdict": "satisfied", "feedback": ""}`)
	case c.Has("Write it down") && !strings.Contains(c.Body, `"role":"tool"`):
		c.Use("file_write", `{"path": "note", "text": "42", "replace": true}`)
	case c.Has("From the other side"):
		c.Say("[CLOSE] Agreed.")
	default:
		c.Say("Quokka.")
	}
}
