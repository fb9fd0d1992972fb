package main

import (
	"fmt"
	"os/exec"
	"runtime"
	"strings"
)

// machine is a network namespace, held by one thread. A socket or a process that is made on that thread is in it for
// good, so the soak reaches each hub on the hub's own loopback, where no fault falls.
type machine struct {
	thread int
	jobs   chan func()
}

func newMachine() (*machine, error) {
	m := &machine{jobs: make(chan func())}
	go func() {
		runtime.LockOSThread()
		for job := range m.jobs {
			job()
		}
	}()
	var err error
	m.do(func() { m.thread, err = newNetwork() })
	return m, err
}

func (m *machine) do(job func()) {
	done := make(chan struct{})
	m.jobs <- func() { job(); close(done) }
	<-done
}

// run gives a script to a command, and returns what that prints.
func (m *machine) run(script []string, command ...string) (output []byte, err error) {
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin = strings.NewReader(strings.Join(script, "\n") + "\n")
	if m.do(func() { output, err = cmd.CombinedOutput() }); err != nil {
		return nil, fmt.Errorf("%s: %w: %s", cmd, err, output)
	}
	return output, nil
}

func (m *machine) ip(commands ...string) error {
	_, err := m.run(commands, "ip", "-batch", "-")
	return err
}

func (m *machine) nft(commands ...string) ([]byte, error) { return m.run(commands, "nft", "-f", "-") }
