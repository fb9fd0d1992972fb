package conformance

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"sync"
	"testing"

	"github.com/hubbub/hubbub/protocol/contract"
)

var scratch string

func TestMain(m *testing.M) {
	scratch, _ = os.MkdirTemp("", "conformance")
	defer os.RemoveAll(scratch)
	m.Run()
}

var built = sync.OnceValues(func() (binary string, output []byte) {
	if binary := os.Getenv("HUBBUB_BINARY"); binary != "" {
		return binary, nil
	}
	binary = filepath.Join(scratch, "hubbub.exe") // Windows needs the ending, and the rest do not mind it.
	if output, err := exec.Command("go", "build", "-o", binary, "../hub/cmd/hubbub").CombinedOutput(); err != nil {
		return "", append(output, err.Error()...)
	}
	return binary, nil
})

func build(t *testing.T) string {
	binary, output := built()
	if binary == "" {
		t.Fatalf("%s", output)
	}
	return binary
}

// subtests makes one of each case. In CI only a slow one may be skipped.
func subtests(t *testing.T, suite Suite) {
	defer suite.Close()
	for _, c := range suite.Cases {
		t.Run(c.Rule+"/"+c.Name, func(t *testing.T) {
			for result := range (Suite{Cases: []Case{c}, Play: suite.Play, Close: func() {}}).Run(t.Context(), regexp.MustCompile("")) {
				if must(t, result.Failure); result.Skip != "" && (c.Slow || os.Getenv("CI") == "") {
					t.Skip(result.Skip)
				} else if result.Skip != "" {
					t.Fatal(result.Skip)
				} else if result.Note != "" {
					t.Log(result.Note)
				}
			}
		})
	}
}

func TestHub(t *testing.T) {
	suite, err := Target{Program: build(t)}.Wire(t.Context())
	must(t, err)
	subtests(t, suite)
}

func TestPlugins(t *testing.T) {
	for _, runtime := range []string{contract.RuntimeWASM, contract.RuntimeProcess} {
		t.Run(runtime, func(t *testing.T) {
			suite, err := Target{Program: build(t)}.Probe(runtime)
			must(t, err)
			subtests(t, suite)
		})
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
