package main

import (
	"encoding/json"
	"encoding/xml"
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"testing/fstest"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func exits(t *testing.T, status int, wanted string, arguments ...string) {
	t.Helper()
	var out strings.Builder
	got := run(t.Context(), arguments, &out, &out)
	for want := range strings.SplitSeq(wanted, "|") {
		if got != status || !strings.Contains(out.String(), want) {
			t.Fatalf("%v: want %d and %q, got %d:\n%s", arguments, status, want, got, &out)
		}
	}
}

func TestRunningHubIsCheckedByItsAPIOrByItsWireAlone(t *testing.T) {
	dir := t.TempDir()
	binary, home, junit := filepath.Join(dir, "hubbub.exe"), filepath.Join(dir, "home"), filepath.Join(dir, "junit.xml")
	free, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err, free.Close(), exec.Command("go", "build", "-o", binary, "../../../hub/cmd/hubbub").Run())
	model := free.Addr().String()
	must(t, os.CopyFS(home, fstest.MapFS{
		"hubbub.yaml":       {Data: fmt.Appendf(nil, `{http: "127.0.0.1:0", quic: "127.0.0.1:0", discovery: off, notify: {desktop: false}, models: {default: {url: "http://%s", model: m}}}`, model)},
		"agents/first.yaml": {Data: []byte("public: {}")},
	}))
	server := exec.CommandContext(t.Context(), binary, "serve", "--json", "--home", home)
	output, err := server.StdoutPipe()
	var hub struct{ URL, QUIC string }
	must(t, err, server.Start(), json.NewDecoder(output).Decode(&hub))
	t.Cleanup(func() { _ = server.Wait() })
	token, err := os.ReadFile(filepath.Join(home, "admin-token"))
	must(t, err)

	byAPI := []string{"hub", "--url", hub.URL, "--model", model, "--junit", junit, "--only"}
	t.Setenv("HUBBUB_TOKEN", "wrong")
	exits(t, 2, "POST /peers/invite gave no code: 401", append(byAPI, "")...)
	t.Setenv("HUBBUB_TOKEN", strings.TrimSpace(string(token)))
	exits(t, 0, "ok    V6   the hub has the odd turns|1 skipped: it restarts the hub|1 passed, 0 failed and 1 skipped", append(byAPI, "odd turns|outlives a kill")...)
	exits(t, 2, "no case was run", append(byAPI, "outlives a kill")...)

	// This hub does not have the caps that the flag claims.
	exits(t, 1, "FAIL  V15  a conversation past the cap|the hub took it|Broken rules: V15", append(byAPI, "conversation past the cap|odd turns", "--capped")...)
	var report struct {
		Suite struct {
			Tests    int `xml:"tests,attr"`
			Failures int `xml:"failures,attr"`
			Skipped  int `xml:"skipped,attr"`
			Cases    []struct {
				Rule    string `xml:"classname,attr"`
				Failure string `xml:"failure"`
			} `xml:"testcase"`
		} `xml:"testsuite"`
	}
	written, err := os.ReadFile(junit)
	must(t, err, xml.Unmarshal(written, &report))
	if s := report.Suite; s.Tests != 2 || s.Failures != 1 || s.Skipped != 1 || s.Cases[0].Rule != "V15" || !strings.Contains(s.Cases[0].Failure, "the hub took it") {
		t.Errorf("the report is:\n%s", written)
	}

	if runtime.GOOS != "windows" {
		exits(t, 0, "ok    F2|ok    V3|ok    M4|it needs the hub's API", "hub", hub.QUIC, "--model", model, "--only", "^(C1|P4|F2|V3|M4)", "--invite", fmt.Sprintf("%q peer invite --json --home %q", binary, home))
	}
}

func TestBadUseSaysWhatToGive(t *testing.T) {
	exits(t, 2, "name a hub", "hub")
	exits(t, 2, "missing", "hub", "--program", "./missing")
	exits(t, 2, "--only", "hub", "--program", "none", "--only", "(")
	exits(t, 2, "plugin.yaml", "plugin", t.TempDir())
}
