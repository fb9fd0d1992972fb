//go:build linux && (amd64 || arm64)

package process

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/plugin/process/confine"
	"github.com/hubbub/hubbub/protocol/contract"
)

const (
	defaultMemory = 128 << 20
	roomy         = 2 << 30
	// patience bounds a wait for what must happen, and brief is a deadline that is meant to pass.
	patience = 30 * time.Second
	brief    = 200 * time.Millisecond
)

// subject is a Plugin that is this test binary in some role.
type subject struct {
	*Plugin
	t *testing.T

	logging sync.Mutex
	log     []string
}

func start(t *testing.T, as string, changes ...func(*Plugin)) *subject {
	s := &subject{t: t}
	s.Plugin = New(Config{Executable: probeFile, Env: []string{role + "=" + as}, Memory: defaultMemory, Log: func(line string) {
		s.logging.Lock()
		defer s.logging.Unlock()
		if len(s.log) < 1000 {
			s.log = append(s.log, line)
		}
	}})
	for _, change := range changes {
		change(s.Plugin)
	}
	t.Cleanup(s.Close)
	return s
}

// probeFile is this binary, unless another build of it is running these tests.
func probeFile() (string, error) {
	self, err := os.Executable()
	return cmp.Or(os.Getenv("PROBE"), self), err
}

func withRoom(p *Plugin) { p.config.Memory = roomy }

func withNoShim(p *Plugin) {
	p.command = func(path string, _ confine.Layers) (*exec.Cmd, error) { return exec.Command(path), nil }
}

func (s *subject) logged() string {
	s.logging.Lock()
	defer s.logging.Unlock()
	return strings.Join(s.log, "\n")
}

func (s *subject) try(ctx context.Context, name, text string, dispatch contract.Dispatch) (string, error) {
	arguments, _ := json.Marshal(input{text})
	result, err := s.Call(ctx, &contract.Call{Name: name, Work: &contract.Call_Arguments{Arguments: arguments}}, dispatch)
	switch {
	case err != nil:
		return "", err
	case result.GetError() != "":
		return "", errors.New(result.GetError())
	}
	err = json.Unmarshal(result.GetOutput(), &text)
	return text, err
}

func ignore(*contract.HostCall, func(*contract.HostReply)) {}

func (s *subject) within(limit time.Duration, name, text string) (string, error) {
	ctx, cancel := context.WithTimeout(s.t.Context(), limit)
	defer cancel()
	return s.try(ctx, name, text, ignore)
}

func (s *subject) must(name, text string) string {
	s.t.Helper()
	output, err := s.within(patience, name, text)
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", name, err, s.logged())
	}
	return output
}

// begin returns once a call has made its first host call.
func (s *subject) begin(ctx context.Context, name string) <-chan error {
	s.t.Helper()
	begun, ended := background.NewSignal(), make(chan error, 1)
	go func() {
		_, err := s.try(ctx, name, "", func(*contract.HostCall, func(*contract.HostReply)) { begun.Raise() })
		ended <- err
	}()
	receive(s.t, begun)
	return ended
}

func receive[T any](t *testing.T, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(patience):
		t.Fatal("it never came")
		panic("unreachable")
	}
}

func check(t testing.TB, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) || strings.Contains(err.Error(), "\n") {
			t.Fatalf("want one line with %q, got: %v", part, err)
		}
	}
}

// watchExit gives a function that waits until the process has ended.
func watchExit(t *testing.T, pid string) func() {
	t.Helper()
	number, err := strconv.Atoi(pid)
	check(t, err)
	fd, err := unix.PidfdOpen(number, 0)
	check(t, err)
	t.Cleanup(func() { _ = unix.PidfdSendSignal(fd, unix.SIGKILL, nil, 0); unix.Close(fd) })
	return func() {
		t.Helper()
		n, err := 0, error(unix.EINTR)
		for errors.Is(err, unix.EINTR) {
			n, err = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, int(patience.Milliseconds()))
		}
		if n != 1 {
			t.Fatalf("process %s lives on (%v)", pid, err)
		}
	}
}

func needConfinement(t *testing.T) {
	t.Helper()
	if !Confined() && os.Getenv("CI") != "" {
		t.Fatalf("CI must have Landlock and seccomp, and has %s", Confinement())
	} else if !Confined() {
		t.Skipf("this needs Landlock and seccomp, and the system has %s", Confinement())
	}
}

func racing() bool {
	info, _ := debug.ReadBuildInfo()
	return slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func liveHeap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // Pools empty on the second.
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
