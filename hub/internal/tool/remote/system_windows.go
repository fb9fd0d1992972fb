package remote

import (
	"os/exec"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/hubbub/hubbub/hub/internal/winjob"
)

// inherited is what a program gets of the hub's environment without asking.
var inherited = []string{"PATH", "PATHEXT", "SYSTEMROOT", "COMSPEC", "TEMP", "USERPROFILE", "APPDATA", "LOCALAPPDATA"}

// startTied starts a program in a job, which ends when the hub's handle to it closes.
func startTied(cmd *exec.Cmd) (killAll func(), err error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NO_WINDOW}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	if killAll, err = winjob.Tie(cmd.Process, 0); err != nil {
		_, _ = cmd.Process.Kill(), cmd.Wait()
	}
	return killAll, err
}
