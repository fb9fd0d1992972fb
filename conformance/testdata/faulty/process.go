//go:build !wasip1

package main

import (
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/hubbub/hubbub/protocol/contract"
	"github.com/hubbub/hubbub/protocol/goplugin"
)

const watches = true

func main() {
	fault := filepath.Base(filepath.Dir(os.Args[0])) // No call has brought the settings yet.
	if handed := os.Getenv("HUBBUB_PLUGIN_SOCKET") != ""; fault == "listener" && handed || fault == "mute" && !handed {
		println("not that way")
		os.Exit(1)
	}
	goplugin.Serve(func(stream *goplugin.Stream) {
		var serial sync.Mutex
		calls := map[uint64]*child{}
		for frame, err := stream.Receive(); err == nil; frame, err = stream.Receive() {
			switch c := calls[frame.CallId]; {
			case frame.GetCall() != nil:
				c = &child{stream, frame.CallId, make(chan bool, 128)}
				calls[c.id] = c
				go c.serve(frame.GetCall(), &serial)
			case frame.GetCancel() && fault == "deaf":
			default:
				c.heard <- !frame.GetCancel()
			}
		}
		if fault == "lingering" {
			time.Sleep(time.Minute)
		}
	})
}

type child struct {
	stream *goplugin.Stream
	id     uint64
	heard  chan bool
}

func (c *child) serve(call *contract.Call, serial *sync.Mutex) {
	if has(call, "serial") && call.GetWatch() == nil {
		serial.Lock()
		defer serial.Unlock()
	}
	frame := &contract.Frame{CallId: c.id, Body: &contract.Frame_Result{Result: answer(call, c)}}
	if has(call, "truncated") {
		frame.CallId = uint64(uint32(c.id))
	}
	if _ = c.stream.Send(frame); has(call, "twice") && call.Name == "look" {
		_ = c.stream.Send(frame)
	}
}

func (c *child) send(call *contract.HostCall) {
	_ = c.stream.Send(&contract.Frame{CallId: c.id, Body: &contract.Frame_HostCall{HostCall: call}})
}

func (c *child) receive() bool { return <-c.heard }
