package conformance

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"github.com/hubbub/hubbub/protocol/contract"
)

// Probe gives the cases in which the hub hosts a plugin that misbehaves on request, in one runtime.
// They need a Program, and Go with this module's source, to build the plugin.
func (t Target) Probe(runtime string) (Suite, error) {
	cases, err := PluginCases()
	p := &probeSuite{Target: t, runtime: runtime}
	cases = slices.DeleteFunc(cases, func(c Case) bool { return c.Only != "" && c.Only != runtime })
	return Suite{Name: "hosting a plugin: " + runtime, Cases: cases, Play: p.play, Close: p.close}, err
}

type probeSuite struct {
	Target
	runtime string
	model   *httptest.Server
	program *program
	stage   *Stage
	fault   error // in setting up, which the first case does
}

func (p *probeSuite) setUp(ctx context.Context) (err error) {
	if p.Program == "" {
		return Skip("it installs a plugin, and looks at the hub's files, so it needs --program")
	}
	p.model = httptest.NewServer(http.HandlerFunc(Model))
	if p.program, err = startProgram(ctx, p.Program, p.model.URL, probeLimits); err != nil {
		return err
	}
	dir := filepath.Join(p.program.dir, "stage")
	artifact, err := buildProbe(ctx, p.runtime, filepath.Join(p.program.dir, "probe"))
	if err == nil {
		p.stage, err = p.program.Stage(p.program.home(), dir, p.runtime, artifact)
	}
	return err
}

func buildProbe(ctx context.Context, runtime, path string) ([]byte, error) {
	arguments, environment := []string{"build", "-o", path}, append(os.Environ(), "CGO_ENABLED=0")
	if runtime == contract.RuntimeWASM {
		arguments, environment = append(arguments, "-buildmode=c-shared"), append(environment, "GOOS=wasip1", "GOARCH=wasm")
	}
	command := exec.CommandContext(ctx, "go", append(arguments, "github.com/hubbub/hubbub/conformance/probe")...)
	command.Env = environment
	if output, err := command.CombinedOutput(); err != nil {
		return nil, Skip(fmt.Sprintf("it needs Go, and to be run in a clone, to build its plugin: %v: %.200s", err, output))
	}
	return os.ReadFile(path)
}

func (p *probeSuite) play(ctx context.Context, c Case) error {
	if p.stage == nil && p.fault == nil {
		p.fault = p.setUp(ctx)
	}
	if p.fault != nil {
		return p.fault
	} else if c.Confined && !p.stage.Confines(ctx) {
		return Skip("it needs Landlock and seccomp")
	}
	_, err := within(ctx, p.program.PID, 2*p.memory(), func(ctx context.Context) error { return p.stage.Run(ctx, c) }) // Compiling takes the rest.
	if err != nil {
		return fmt.Errorf("%w%s", err, p.program.lastWords())
	}
	return nil
}

func (p *probeSuite) close() {
	if p.stage != nil {
		p.stage.Close(context.Background())
	}
	if p.program != nil {
		p.program.close()
	}
	if p.model != nil {
		p.model.Close()
	}
}
