package process

import (
	"context"
	"os"
	"syscall"

	"golang.org/x/sys/windows"

	"github.com/hubbub/hubbub/hub/internal/winjob"
	"github.com/hubbub/hubbub/protocol/goplugin"
)

// isolate parts a child from the console.
func isolate(program *goplugin.Program) error {
	program.Cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.DETACHED_PROCESS}
	return nil
}

// supervise puts the child in a job, which bounds its memory and ends with the hub.
func (c *child) supervise(process *os.Process, limit int64) error {
	end, err := winjob.Tie(process, limit)
	if err == nil {
		context.AfterFunc(c.ctx, end)
	}
	return err
}
