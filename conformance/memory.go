package conformance

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// held gives the bytes of a process that are in memory and in no file, or 0 where the system does not say.
func held(pid int) (kibibytes int) {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	_, rest, _ := strings.Cut(string(status), "RssAnon:")
	_, _ = fmt.Sscan(rest, &kibibytes)
	return kibibytes << 10
}

// measurable refuses a process that cannot be a hub, whose bound would hold whatever happened.
func measurable(pid int) error {
	if runtime.GOOS != "linux" || pid == 0 {
		return nil
	}
	if program, _ := os.Readlink(fmt.Sprintf("/proc/%d/exe", pid)); held(pid) == 0 || slices.Contains([]string{"sh", "dash", "bash", "zsh"}, filepath.Base(program)) {
		return fmt.Errorf("process %d is not the hub, so its memory cannot be checked; a script must end in `exec`", pid)
	}
	return nil
}

// within does some work, and ends it as soon as a process holds more than it may. It gives the most that it saw.
func within(ctx context.Context, pid, most int, work func(context.Context) error) (peak int, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan error)
	go func() { done <- safely(func() error { return work(ctx) }) }()
	for ended := false; !ended; {
		select {
		case err = <-done:
			ended = true
		case <-time.After(10 * time.Millisecond):
		}
		if peak = max(peak, held(pid)); peak > most {
			cancel()
		}
	}
	if peak > most {
		return peak, fmt.Errorf("the hub held %d MiB, and may hold %d", peak>>20, most>>20)
	}
	return peak, err
}
