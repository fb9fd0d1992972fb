package process

import (
	"bytes"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/hub/internal/config"
	"github.com/hubbub/hubbub/protocol/goplugin"
)

const (
	// fastestGrowth, in bytes a millisecond, decides how soon memory must be measured again.
	fastestGrowth = 4 << 20
	// threadCost stands for a thread's stack and records in the kernel.
	threadCost = 64 << 10
)

// isolate parts a child from the terminal, ties its life to the hub's, and hands
// it a connected socket, since it may make none.
func isolate(program *goplugin.Program) error {
	program.Cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
	ends, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
	if err != nil {
		return os.NewSyscallError("socketpair", err)
	}
	ours := os.NewFile(uintptr(ends[0]), "socket")
	defer ours.Close()
	program.Handed = os.NewFile(uintptr(ends[1]), "socket")
	if program.Socket, err = net.FileConn(ours); err != nil {
		program.Handed.Close()
	}
	return err
}

// supervise kills the child when it holds too much memory. A resource limit
// would count addresses, of which Go reserves far more than it uses.
func (c *child) supervise(process *os.Process, limit int64) error {
	c.helpers.Go(func() {
		for {
			held := memoryOf(process.Pid)
			if held > limit {
				c.kill(fmt.Errorf("its process used more than its %s of memory (limits.plugin_memory)", config.Size(limit)))
				return
			}
			if !background.Sleep(c.ctx, time.Duration(max((limit-held)/fastestGrowth, 5))*time.Millisecond) {
				return
			}
		}
	})
	return nil
}

func memoryOf(pid int) int64 {
	folder := "/proc/" + strconv.Itoa(pid)
	if held := memoryIn(folder); held > 0 {
		return held
	}
	// A process whose first thread has ended shows its memory only under the others.
	threads, _ := filepath.Glob(folder + "/task/*")
	for _, thread := range threads {
		if held := memoryIn(thread); held > 0 {
			return held
		}
	}
	return 0
}

// memoryIn leaves out the pages of files, which the kernel can take back.
func memoryIn(folder string) int64 {
	status, _ := os.ReadFile(folder + "/status")
	field := func(name string) int64 {
		_, rest, _ := bytes.Cut(status, []byte("\n"+name+":"))
		line, _, _ := bytes.Cut(rest, []byte("\n"))
		n, _ := strconv.ParseInt(string(bytes.Trim(line, "\t kB")), 10, 64)
		return n
	}
	held := (field("RssAnon") + field("RssShmem") + field("VmSwap") + field("VmPTE")) << 10
	if held == 0 {
		return 0
	}
	return held + field("Threads")*threadCost
}
