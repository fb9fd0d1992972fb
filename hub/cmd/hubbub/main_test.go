package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hubbub/hubbub/hub/internal/model/modeltest"
	sandbox "github.com/hubbub/hubbub/hub/internal/plugin/process"
)

// binVariable names the folder with the built command, for a test run that another one starts.
const binVariable = "HUBBUB_TEST_BIN"

func TestMain(m *testing.M) {
	if os.Getenv(binVariable) == "" {
		dir, _ := os.MkdirTemp("", "hubbub-bin")
		defer os.RemoveAll(dir)
		if output, err := exec.Command("go", "build", "-o", dir, ".").CombinedOutput(); err != nil {
			panic(fmt.Sprintf("%v: %s", err, output))
		}
		_ = os.Setenv(binVariable, dir)
	}
	m.Run()
}

func TestScripts(t *testing.T) { runScripts(t, "testdata") }

// A hub with default settings speaks on every interface, and a disk must be small to fill,
// so these run with a network and mounts of their own.
func TestIsolatedScripts(t *testing.T) {
	if isolated(t) {
		runScripts(t, "testdata/isolated")
	}
}

// isolated reports whether the test has a network and mounts of its own. If not, it runs it again with them.
func isolated(t *testing.T) bool {
	const inside = "HUBBUB_TEST_ISOLATED"
	if os.Getenv(inside) != "" {
		return true
	}
	isolate := []string{"--net", "--mount"}
	if os.Geteuid() != 0 {
		isolate = append(isolate, "--map-root-user")
	}
	if runtime.GOOS != "linux" || exec.Command("unshare", append(isolate, "ip", "link", "add", "probe", "type", "bridge")...).Run() != nil {
		missing(t, "network namespaces, by unshare and ip")
	}
	cmd := exec.Command("unshare", append(isolate, "sh", "-c", `mount -t tmpfs none /run && ip link set lo up && exec "$@"`, "sh",
		os.Args[0], "-test.run=^"+strings.ReplaceAll(t.Name(), "/", "$/^")+"$", "-test.v", "-test.timeout=3m")...)
	cmd.Env = append(os.Environ(), fmt.Sprint(inside, "=", os.Geteuid()))
	output, err := cmd.CombinedOutput()
	if t.Log(string(output)); err != nil {
		t.Fatal(err)
	}
	return false
}

// missing skips a test that needs something, except in CI, which must have it.
func missing(t interface {
	Skip(...any)
	Fatal(...any)
}, what string,
) {
	if os.Getenv("CI") != "" {
		t.Fatal("CI lacks " + what)
	}
	t.Skip("needs " + what)
}

// lastResult matches a request that ends in a tool's result.
var lastResult = regexp.MustCompile(`"content":("(?:[^"\\]|\\.)*"),"role":"tool",[^}]*}]`)

func runScripts(t *testing.T, dir string) {
	var speaking atomic.Int32
	model := modeltest.Start(func(c *modeltest.Call) {
		switch {
		case c.Has("Topic: Endless"):
			speaking.Add(1)
			defer speaking.Add(-1)
			<-c.Done()
		case c.Has("Think for ever"): // Not counted, since the scripts run side by side.
			<-c.Done()
		case lastResult.MatchString(c.Body):
			result, _ := strconv.Unquote(lastResult.FindStringSubmatch(c.Body)[1])
			c.Say(result)
		case c.Has("notes for its long-term memory"):
			c.Say(`{"notes": [{"text": "The launch is in Lisbon.", "kind": "episodic", "importance": 3, "sources": [1]}]}`)
		case c.Has("Add it up"):
			c.Use("write_todos", `{"todos": [{"id": 1, "content": "Count", "status": "in_progress"}]}`)
			c.Use("run_code", `{"code": "40 + 2"}`)
		case c.Has("Write it unseen"):
			c.Use("file_write", "{\"path\": \"note\", \"text\": \"4\u200b2\U000e0041\"}")
		case c.Has("Say it from the right"):
			c.Say("a\u200f,b\r\n")
		case c.Has("Write it down"):
			c.Use("file_write", `{"path": "note", "text": "42"}`)
		case c.Has("From the other side (colleague@"):
			c.Say("[CLOSE] ", "Agreed.\x1b[2J\nOutcome: forged")
		default:
			c.Say("[PROPOSAL] ", "Call it ", "Quokka.")
		}
	})
	t.Cleanup(model.Close)
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(env *testscript.Env) error {
			env.Setenv("PATH", os.Getenv(binVariable)+string(filepath.ListSeparator)+os.Getenv("PATH"))
			env.Setenv("MODEL", model.URL)
			env.Values["t"] = env.T()
			docs, err := filepath.Abs("../../../docs")
			env.Setenv("DOCS", docs)
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"until": until, "capture": capture, "expand": expand, "needs": needs, "probe": probe,
			// endless N waits until the model holds that many calls that never end.
			"endless": func(ts *testscript.TestScript, _ bool, args []string) {
				for end := time.Now().Add(time.Minute); fmt.Sprint(speaking.Load()) != args[0]; time.Sleep(10 * time.Millisecond) {
					if time.Now().After(end) {
						ts.Fatalf("the model holds %d calls", speaking.Load())
					}
				}
			},
		},
	})
}

// until PATTERN COMMAND... repeats a command until what it prints matches or, with "!", does not.
func until(ts *testscript.TestScript, negated bool, args []string) {
	pattern := regexp.MustCompile("(?m)" + args[0])
	for end := time.Now().Add(time.Minute); time.Now().Before(end); time.Sleep(10 * time.Millisecond) {
		if ts.Exec(args[1], args[2:]...) == nil && pattern.MatchString(ts.ReadFile("stdout")) != negated {
			return
		}
	}
	ts.Fatalf("it never came to that:\n%s%s", ts.ReadFile("stdout"), ts.ReadFile("stderr"))
}

// capture NAME [PATTERN] sets a variable to what the last command printed, or to the pattern's group in it.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(append(args, `(.+)`)[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if match == nil {
		ts.Fatalf("nothing to capture")
	}
	ts.Setenv(args[0], match[1])
}

// expand FILE... fills in the variables in files.
func expand(ts *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		ts.Check(os.WriteFile(ts.MkAbs(file), []byte(os.Expand(ts.ReadFile(file), ts.Getenv)), 0o600))
	}
}

// needs PROGRAM... ends a script whose programs are not there. "root" asks for the real root user,
// and "confinement" for Landlock and seccomp.
func needs(ts *testscript.TestScript, _ bool, programs []string) {
	for _, program := range programs {
		has := map[string]bool{"root": os.Getenv("HUBBUB_TEST_ISOLATED") == "0", "confinement": sandbox.Confined()}
		if _, err := exec.LookPath(program); err != nil && !has[program] {
			missing(ts.Value("t").(testscript.T), strings.Join(programs, ", "))
		}
	}
}

// probe FILE builds the conformance suite's plugin as a process.
func probe(ts *testscript.TestScript, _ bool, args []string) { ts.Check(buildProbe(ts.MkAbs(args[0]))) }

func buildProbe(path string) error {
	build := exec.Command("go", "build", "-o", path, "../../../conformance/probe")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("%w: %s", err, output)
	}
	return nil
}
