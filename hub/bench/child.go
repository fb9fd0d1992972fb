package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"time"
)

// childArgument makes this executable a server. Its parent talks to it in JSON:
// an order, answered with an address, and then a word that the timed part
// begins. It stops when its input ends, and so cannot outlive its parent.
const childArgument = "child"

// roles start the servers that a child can be.
var roles = map[string]func(order) (at address, stop func() error, err error){
	"hub":    serveHub,
	"a2a":    serveA2A,
	"bare":   serveBareA2A,
	"script": serveScript,
	"files":  serveFiles,
}

type order struct {
	Role, Home, Cache, Model string
	Merge                    bool
	Pace                     pace
}

type address struct{ URL, Token string }

func runChild() (err error) {
	slog.SetLogLoggerLevel(slog.LevelWarn)
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	var o order
	if err := in.Decode(&o); err != nil {
		return err
	}
	serve, ok := roles[o.Role]
	if !ok {
		return fmt.Errorf("unknown role %q", o.Role)
	}
	at, stop, err := serve(o)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, stop()) }()
	var profile string
	if err := out.Encode(at); err != nil || in.Decode(&profile) != nil {
		return err
	}
	return profiled(profile, func() error {
		if err := out.Encode("ready"); err != nil {
			return err
		}
		_, err := io.Copy(io.Discard, os.Stdin)
		return err
	})
}

// child is a server in a process of its own, so that its memory can be read.
type child struct {
	address
	name    string
	process *exec.Cmd
	in      io.WriteCloser
	out     *json.Decoder
}

func startChild(ctx context.Context, name string, o order) (*child, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	process := exec.CommandContext(ctx, self, childArgument)
	process.Stderr = os.Stderr
	in, inErr := process.StdinPipe()
	out, outErr := process.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	if err := process.Start(); err != nil {
		return nil, err
	}
	c := &child{name: name, process: process, in: in, out: json.NewDecoder(out)}
	if err := c.ask(o, &c.address); err != nil {
		return nil, errors.Join(err, c.stop())
	}
	return c, nil
}

func (c *child) ask(question, answer any) error {
	err := json.NewEncoder(c.in).Encode(question)
	if err == nil {
		err = c.out.Decode(answer)
	}
	if err != nil {
		return fmt.Errorf("%s does not answer: %w", c.name, err)
	}
	return nil
}

// profile has the child profile itself from now until it stops, if the site wants that.
func (c *child) profile(at site) error {
	if at.profile == "" {
		return nil
	}
	return c.ask(at.profile+"-"+c.name, new(string))
}

func (c *child) stop() error {
	if err := errors.Join(c.in.Close(), c.process.Wait()); err != nil {
		return fmt.Errorf("stopping %s: %w", c.name, err)
	}
	return nil
}

// peakMemory is the most that the child has had resident, in MB.
func (c *child) peakMemory() (float64, error) {
	if runtime.GOOS != "linux" {
		return 0, errors.ErrUnsupported
	}
	// Not rusage, whose peak starts from that of the parent.
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", c.process.Process.Pid))
	if err != nil {
		return 0, err
	}
	_, peak, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes float64
	if _, err := fmt.Sscan(peak, &kibibytes); err != nil {
		return 0, fmt.Errorf("reading the peak memory of %s: %w", c.name, err)
	}
	return kibibytes * 1024 / 1e6, nil
}

// cpuTime is how long the child's threads have run, if the system tells.
func (c *child) cpuTime() (total time.Duration, known bool) {
	threads, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", c.process.Process.Pid))
	for _, thread := range threads {
		var ran time.Duration
		text, _ := os.ReadFile(thread)
		if _, err := fmt.Sscan(string(text), &ran); err == nil {
			total, known = total+ran, true
		}
	}
	return total, known
}
