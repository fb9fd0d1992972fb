package process

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hubbub/hubbub/hub/internal/background"
	"github.com/hubbub/hubbub/protocol/contract"
	"github.com/hubbub/hubbub/protocol/goplugin"
)

// child is one life of a plugin's process.
type child struct {
	plugin *Plugin
	// stop kills the process. The first cause is what its calls are told.
	ctx  context.Context
	stop context.CancelCauseFunc

	ready, gone chan struct{}
	retired     atomic.Bool // It takes no new call.
	out         chan *contract.Frame
	words       lastWords
	helpers     sync.WaitGroup

	mu       sync.Mutex
	lastCall uint64
	calls    map[uint64]*inbox
	overdue  map[uint64]*inbox // cancelled, and not yet ended
	draining bool              // It is killed once it has no calls.
}

func newChild(p *Plugin) *child {
	c := &child{
		plugin: p, ready: make(chan struct{}), gone: make(chan struct{}), out: make(chan *contract.Frame),
		calls: map[uint64]*inbox{}, overdue: map[uint64]*inbox{},
	}
	c.ctx, c.stop = context.WithCancelCause(p.ctx)
	return c
}

func (c *child) live() {
	defer c.helpers.Wait()
	defer close(c.gone)
	if !background.Sleep(c.ctx, c.plugin.backOff.left()) {
		return
	}
	born := time.Now()
	process, err := c.launch()
	if exit, ok := errors.AsType[goplugin.ExitError](err); ok {
		err = c.words.atStart(exit.ProcessState)
	}
	if err != nil {
		err = fmt.Errorf("it did not start: %w", err)
	} else {
		err = c.serve(process)
	}
	if !errors.Is(context.Cause(c.ctx), errClosed) {
		c.plugin.backOff.failed(time.Since(born))
	}
	c.kill(err)
}

func (c *child) launch() (*goplugin.Child, error) {
	config := c.plugin.config
	path, err := config.Executable()
	if err != nil {
		return nil, err
	}
	if path, err = filepath.Abs(path); err != nil {
		return nil, err
	}
	program := goplugin.Program{
		Started: func(p *os.Process) error { return c.supervise(p, config.Memory) },
		Output:  func(line string) { c.words.hear(line); config.Log(line) },
	}
	if program.Cmd, err = c.plugin.command(path, c.plugin.layers); err != nil {
		return nil, err
	}
	// A Go plugin is to collect its garbage before that counts against it.
	program.Cmd.Env = append([]string{fmt.Sprint("GOMEMLIMIT=", config.Memory/4*3)}, config.Env...)
	if err := isolate(&program); err != nil {
		return nil, err
	}
	return goplugin.Launch(c.ctx, program)
}

// kill stops the child for a fault of its own.
func (c *child) kill(cause error) {
	c.retired.Store(true)
	c.stop(cause)
}

// serve carries frames until the stream ends, and says why it did.
func (c *child) serve(process *goplugin.Child) error {
	c.helpers.Go(func() { c.write(process) })
	close(c.ready)
	err := c.route(process)
	c.retired.Store(true)
	defer process.Close()
	if !errors.Is(err, io.EOF) {
		return fmt.Errorf("its process broke the contract: %.300q", err.Error())
	}
	select {
	case <-process.Exited():
		return c.words.atExit(process.Close())
	case <-time.After(2 * time.Second):
		return errors.New("its process closed its stream")
	}
}

// write is the one goroutine that a child can block by not reading. It ignores
// errors: they mean that the stream has ended, which route reports.
func (c *child) write(process *goplugin.Child) {
	for {
		select {
		case frame := <-c.out:
			_ = process.Send(frame)
		case <-c.gone:
			return
		}
	}
}

// send says whether the frame was taken before giveUp closed.
func (c *child) send(frame *contract.Frame, giveUp <-chan struct{}) bool {
	select {
	case c.out <- frame:
		return true
	case <-giveUp:
	case <-c.gone:
	}
	return false
}
