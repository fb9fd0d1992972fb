//go:build unix

package conformance

import (
	"os"
	"os/exec"
	"syscall"
)

// ownGroup has a command lead a group, so that killGroup ends whatever it has started too.
func ownGroup(command *exec.Cmd) { command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} }

func killGroup(leader *os.Process) { _ = syscall.Kill(-leader.Pid, syscall.SIGKILL) }
