package main

import (
	"unsafe"

	"github.com/hubbub/hubbub/protocol/contract"
)

const watches = false

var buffer []byte

func main() {}

//go:wasmimport hubbub host
func importHost(op uint32, address unsafe.Pointer, size uint32) uint32

//go:wasmexport hubbub_buffer
func exportBuffer(size uint32) unsafe.Pointer {
	buffer = make([]byte, size)
	return address(buffer)
}

//go:wasmexport hubbub_call
func exportCall() uint64 {
	call := new(contract.Call)
	_ = call.UnmarshalVT(buffer)
	if has(call, "operation") && call.Name == "look" {
		importHost(2, nil, 0)
	}
	buffer, _ = answer(call, guest{}).MarshalVT()
	return uint64(uintptr(address(buffer)))<<32 | uint64(len(buffer))
}

type guest struct{}

func (guest) send(call *contract.HostCall) {
	encoded, _ := call.MarshalVT()
	importHost(contract.OpSend, address(encoded), uint32(len(encoded)))
}

func (guest) receive() bool {
	room := make([]byte, importHost(contract.OpReceive, nil, 0))
	importHost(contract.OpReceive, address(room), uint32(len(room)))
	return true
}

func address(b []byte) unsafe.Pointer { return unsafe.Pointer(unsafe.SliceData(b)) }
