package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/hubbub/hubbub/hub/internal/auth"
	"github.com/hubbub/hubbub/hub/internal/config"
)

// program is the path of the hubbub executable.
type program string

// findProgram builds it as a release does, unless one was named.
func findProgram(ctx context.Context, named, scratch string) (program, error) {
	if named != "" {
		path, err := filepath.Abs(named)
		return program(path), err
	}
	path := filepath.Join(scratch, "hubbub.exe")
	build := exec.CommandContext(ctx, "go", "build", "-C", "../..", "-ldflags=-s -w", "-o", path, "./hub/cmd/hubbub")
	build.Env, build.Stderr = append(os.Environ(), "CGO_ENABLED=0"), os.Stderr
	if err := build.Run(); err != nil {
		return "", fmt.Errorf("building hubbub, which works only from the bench's own folder: %w", err)
	}
	return program(path), nil
}

// on gives a command that can find no hub but the home's.
func (p program) on(ctx context.Context, home string, arguments ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, string(p), arguments...)
	command.Env = append(os.Environ(), "HUBBUB_HOME="+home, "HUBBUB_URL=")
	return command
}

// run gives all that a command has printed.
func (p program) run(ctx context.Context, home, input string, arguments ...string) ([]byte, error) {
	command := p.on(ctx, home, arguments...)
	if input != "" {
		command.Stdin = strings.NewReader(input)
	}
	output, err := command.CombinedOutput()
	if err != nil {
		err = fmt.Errorf("%w: %.300s", err, bytes.TrimSpace(output))
	}
	return output, err
}

// serve returns once the hub is healthy. Its log is beside its home.
func (p program) serve(ctx context.Context, home string) (*child, error) {
	log, err := os.Create(home + ".log")
	if err != nil {
		return nil, err
	}
	defer log.Close()
	process := p.on(ctx, home, "serve", "--json")
	process.Stderr = log
	out, err := process.StdoutPipe()
	if err == nil {
		err = process.Start()
	}
	if err != nil {
		return nil, err
	}
	c := &child{name: filepath.Base(home), process: process, in: interrupter{io.Discard, process.Process}}
	if err = json.NewDecoder(out).Decode(&c.address); err == nil {
		c.Token, err = auth.ReadToken(filepath.Join(home, config.TokenFile))
	}
	if err == nil {
		_, err = exchange(ctx, c.address, "GET /health", nil, "")
	}
	if err != nil {
		stopErr := c.stop()
		logged, _ := os.ReadFile(log.Name())
		return nil, errors.Join(fmt.Errorf("serving %s: %w: %s", home, err, logged), stopErr)
	}
	return c, nil
}

// interrupter stands in for the input of a child that stops at a signal.
type interrupter struct {
	io.Writer
	process *os.Process
}

func (i interrupter) Close() error { return i.process.Signal(os.Interrupt) }
