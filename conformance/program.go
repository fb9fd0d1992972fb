package conformance

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing/fstest"
	"time"
)

const settings = `name: tested
http: %s
quic: %s
notify: {desktop: false}
models: {default: {url: %q, model: scripted}}
limits: %s
`

// The limits of the hubs that the runner starts.
const (
	usualLimits  = "{message: 1 MiB}"
	cappedLimits = "{peer_conversations: 2, peer_storage: 64 KiB}"
	probeLimits  = "{tool_time: 3s, model_calls: 5, plugin_response: 1 MiB}"
)

// program is a hub that the runner has started, on loopback and in a folder of its own.
type program struct {
	Hub
	path, dir, model, limits string
	command                  *exec.Cmd
}

func startProgram(ctx context.Context, path, modelURL, limits string) (*program, error) {
	dir, err := os.MkdirTemp("", "conformance")
	if err != nil {
		return nil, err
	}
	p := &program{path: path, dir: dir, model: modelURL, limits: limits}
	err = os.CopyFS(p.home(), fstest.MapFS{
		"agents/speaker.yaml": {Data: []byte("description: Speaks.\nsystem_prompt: Speak.\npublic: {tools: [], auto_accept: [" + strings.Join(guests, ", ") + "]}\n")},
		"agents/private.yaml": {Data: []byte("system_prompt: Keep quiet.\n")},
	})
	if err == nil {
		err = p.start(ctx)
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return p, nil
}

// guests are the peers whose invitations such a hub takes unasked.
var guests = []string{"rustpeer"}

func (p *program) home() string { return filepath.Join(p.dir, "home") }

// start keeps the addresses of any start before.
func (p *program) start(ctx context.Context) error {
	const anywhere = "127.0.0.1:0"
	text := fmt.Sprintf(settings, cmp.Or(strings.TrimPrefix(p.URL, "http://"), anywhere), cmp.Or(p.QUIC, anywhere), p.model, p.limits)
	log, err := os.OpenFile(filepath.Join(p.dir, "log"), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	defer log.Close()
	command := exec.Command(p.path, "serve", "--json", "--home", p.home())
	command.Stderr, command.Env = log, append(os.Environ(), "HUB_SECRET=visible") // No plugin may see that.
	ownGroup(command)
	output, err := command.StdoutPipe()
	if err = cmp.Or(err, os.WriteFile(filepath.Join(p.home(), "hubbub.yaml"), []byte(text), 0o600)); err != nil {
		return err
	} else if err := command.Start(); err != nil {
		return err
	}
	p.command = command
	ctx, cancel := context.WithTimeout(ctx, 6*patience)
	defer cancel()
	defer context.AfterFunc(ctx, func() { _ = output.Close() })()
	if err := json.NewDecoder(io.LimitReader(output, 1<<20)).Decode(&p.Hub); err != nil || p.URL == "" || p.QUIC == "" {
		return fmt.Errorf(`%s did not print {"url", "quic"}%s`, strings.Join(command.Args, " "), p.lastWords())
	}
	token, err := os.ReadFile(filepath.Join(p.home(), "admin-token"))
	p.Token, p.PID = strings.TrimSpace(string(token)), command.Process.Pid
	return cmp.Or(err, measurable(p.PID))
}

// stop fails if the hub was asked to end, and had to be killed.
func (p *program) stop(gently bool) (err error) {
	if p.command == nil {
		return nil
	}
	process := p.command.Process
	if !gently || process.Signal(syscall.SIGTERM) != nil {
		killGroup(process)
	}
	late := time.AfterFunc(2*patience, func() { killGroup(process) })
	if _ = p.command.Wait(); !late.Stop() {
		err = errors.New("the hub did not stop when it was asked to")
	}
	killGroup(process)
	p.command = nil
	return err
}

func (p *program) close() {
	_ = p.stop(false)
	_ = os.RemoveAll(p.dir)
}

func (p *program) lastWords() string {
	log, _ := os.ReadFile(filepath.Join(p.dir, "log")) // It only adds to another failure.
	lines := slices.Collect(strings.Lines(string(log)))
	if len(lines) == 0 {
		return ""
	}
	return fmt.Sprintf("\nthe end of the hub's log:\n%.2000s", strings.TrimSpace(strings.Join(lines[max(len(lines)-3, 0):], "")))
}

// restart stops the hub, "gently" or by a "kill", and starts it again.
func (r *run) restart(_ context.Context, s step) error {
	r.restarted()
	return errors.Join(r.program.stop(s.text() == "gently"), r.program.start(r.ctx))
}
