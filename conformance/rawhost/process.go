package rawhost

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"sync"
	"time"

	"github.com/hubbub/hubbub/protocol/contract"
	"github.com/hubbub/hubbub/protocol/goplugin"
)

// Process is a plugin that runs as a child, unconfined and with an empty environment.
type Process struct {
	child   *goplugin.Child
	command *exec.Cmd
	socket  net.Conn // nil if it listens
	printed printed
	// outbox keeps a plugin that does not read from blocking a case.
	outbox  chan *contract.Frame
	ctx     context.Context // Its cause is the first fault.
	fail    context.CancelCauseFunc
	workers sync.WaitGroup

	mu    sync.Mutex
	calls map[uint64]*Exchange
}

// Launch starts an executable in one of the ways of X1. Where no socket can be
// handed, the error is errors.ErrUnsupported.
func Launch(ctx context.Context, path string, handed bool) (_ *Process, err error) {
	p := &Process{command: exec.Command(path), outbox: make(chan *contract.Frame, 1024), calls: map[uint64]*Exchange{}}
	p.command.Env = []string{}
	program := goplugin.Program{
		Cmd:     p.command,
		Started: func(*os.Process) error { return nil },
		Output:  func(line string) { fmt.Fprintln(&p.printed, line) },
	}
	if handed {
		if program.Socket, program.Handed, err = socketPair(); err != nil {
			return nil, err
		}
	}
	if p.child, err = goplugin.Launch(ctx, program); err != nil {
		return nil, p.printed.explain(fmt.Errorf("it did not start (X1): %w", err))
	}
	p.socket = program.Socket
	p.ctx, p.fail = context.WithCancelCause(ctx)
	p.workers.Go(p.write)
	p.workers.Go(p.read)
	return p, nil
}

// Begin implements Instance.
func (p *Process) Begin(call *contract.Call) *Exchange { return p.begin(call, false) }

// Hold is Begin for a call whose host calls get no reply before Exchange.Release.
func (p *Process) Hold(call *contract.Call) *Exchange { return p.begin(call, true) }

func (p *Process) begin(call *contract.Call, hold bool) *Exchange {
	p.mu.Lock()
	// Ids are neither small nor in a row, so that a plugin must echo them, and in full.
	id, x := 1<<40+7*uint64(len(p.calls)), newExchange(call)
	x.holding = hold
	x.cancel = func() { p.send(&contract.Frame{CallId: id, Body: &contract.Frame_Cancel{Cancel: true}}) }
	x.deliver = func(reply *contract.HostReply) {
		x.answered(reply.Id)
		p.send(&contract.Frame{CallId: id, Body: &contract.Frame_HostReply{HostReply: reply}})
	}
	p.calls[id] = x
	p.mu.Unlock()
	context.AfterFunc(p.ctx, func() { x.end(nil, context.Cause(p.ctx)) })
	p.printed.forget()
	p.send(&contract.Frame{CallId: id, Body: &contract.Frame_Call{Call: call}})
	return x
}

func (p *Process) send(frame *contract.Frame) {
	select {
	case p.outbox <- frame:
	case <-p.ctx.Done():
	case <-time.After(5 * time.Second):
		p.fail(errors.New("it has stopped reading its stream (X2)"))
	}
}

func (p *Process) write() {
	for {
		select {
		case frame := <-p.outbox:
			_ = p.child.Send(frame) // read learns why the stream has ended.
		case <-p.ctx.Done():
			return
		}
	}
}

func (p *Process) read() {
	for p.ctx.Err() == nil {
		frame, err := p.child.Receive()
		switch {
		case errors.Is(err, io.EOF):
			p.fail(p.departure())
		case err != nil:
			p.fail(fmt.Errorf("its stream broke (X2): %w", err))
		default:
			if err := p.route(frame); err != nil {
				p.fail(err)
			}
		}
	}
}

func (p *Process) departure() error {
	select {
	case <-p.child.Exited():
		return p.printed.explain(fmt.Errorf("its process ended: %v", p.command.ProcessState))
	case <-time.After(time.Second):
		return p.printed.explain(errors.New("it ended the stream (X2)"))
	}
}

func (p *Process) route(frame *contract.Frame) error {
	p.mu.Lock()
	x := p.calls[frame.CallId]
	p.mu.Unlock()
	if x == nil {
		return fmt.Errorf("it sent a frame with the call_id %d, which no call has (X2)", frame.CallId)
	}
	err := x.receive(frame)
	if err != nil && x.call.Name != "" { // Another call may be the first to report it.
		return fmt.Errorf("in a call of %s, %w", x.call.Name, err)
	}
	return err
}

func (x *Exchange) receive(frame *contract.Frame) error {
	switch result := frame.GetResult(); {
	case result != nil && x.Ended():
		return errors.New("it sent a second Result (G1)")
	case result != nil:
		err := checkResult(x.call, result)
		if err == nil {
			x.end(result, nil)
		}
		return err
	case frame.GetHostCall() == nil:
		return errors.New("it sent a frame that holds neither a Result nor a HostCall (X2)")
	case x.Ended():
		return errors.New("it made a host call after its Result (G2)")
	}
	reply, err := x.take(frame.GetHostCall())
	if reply != nil {
		x.deliver(reply)
	}
	return err
}

// HangUp ends the stream as the death of a hub would, and waits for the process
// to exit. It needs a process that was handed its socket.
func (p *Process) HangUp(limit time.Duration) error {
	p.fail(nil)
	if err := p.socket.Close(); err != nil && !errors.Is(err, net.ErrClosed) {
		return err
	}
	select {
	case <-p.child.Exited():
		return nil
	case <-time.After(limit):
		return fmt.Errorf("it still runs %v after its stream ended (X3)", limit)
	}
}

// Close implements Instance.
func (p *Process) Close() error {
	p.fail(nil)
	p.child.Close()
	p.workers.Wait()
	if fault := context.Cause(p.ctx); !errors.Is(fault, context.Canceled) {
		return fault
	}
	return nil
}
