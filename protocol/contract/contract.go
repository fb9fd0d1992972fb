// Package contract holds what a hub and a plugin agree on: their messages, the
// WASM ABI and the manifest. protocol/SPEC.md gives the rules.
package contract

import (
	"context"
	"errors"
	fmt "fmt"
	"io/fs"
	"strings"
	"sync/atomic"
)

// Version is the contract version that a manifest names.
const Version = 1

// MaxFrame bounds one encoded message in either runtime.
const MaxFrame = 64 << 20

// MaxOverlap is how many host calls of one call the hub works on at once.
const MaxOverlap = 64

// The names in the WASM ABI.
const (
	// ExportBuffer is (size i32) -> (address i32): room for the next Call.
	ExportBuffer = "hubbub_buffer"
	// ExportCall is () -> (i64): it answers the Call in the buffer, and gives the
	// Result's address in the high half and its size in the low half.
	ExportCall = "hubbub_call"
	// ImportModule is the module that ImportHost comes from.
	ImportModule = "hubbub"
	// ImportHost is (op, address, size i32) -> (i32), where op is OpSend or OpReceive.
	ImportHost = "host"
)

// The operations of ImportHost.
const (
	// OpSend hands the hub a HostCall, and returns 0 without waiting for its reply.
	OpSend = 0
	// OpReceive waits for the next HostReply and returns its size. A reply that
	// does not fit is not copied, and stays next.
	OpReceive = 1
)

// The origins that a hub stamps on a Message.
const (
	OriginSelf   = "self"
	OriginPeer   = "peer"
	OriginPerson = "person"
	OriginAgent  = "agent"
)

// The types of a Message.
const (
	TypeMessage  = "message"
	TypeProposal = "proposal"
	TypeDecision = "decision"
	TypeHandoff  = "handoff"
	TypeClose    = "close"
)

// Causes has the error that each HostReply.Cause stands for.
var Causes = map[string]error{"denied": fs.ErrPermission, "missing": fs.ErrNotExist, "exists": fs.ErrExist, "timeout": context.DeadlineExceeded}

// Caused is an error with its own words, that errors.Is knows by one of Causes.
type Caused struct {
	Message string
	Cause   error
}

func (c Caused) Error() string { return c.Message }
func (c Caused) Unwrap() error { return c.Cause }

// Failure is the reply to a host call that failed.
func Failure(id uint64, err error) *HostReply {
	reply := &HostReply{Id: id, Error: strings.ToValidUTF8(fmt.Sprintf("%.4000s", err), "?")}
	for name, cause := range Causes {
		if errors.Is(err, cause) {
			reply.Cause = name
		}
	}
	return reply
}

// Dispatch takes a plugin's host call. Unless the call's id is 0, it later
// calls reply, once and from any goroutine.
type Dispatch func(call *HostCall, reply func(*HostReply))

// Backlog counts the replies that a plugin has not taken yet, whose memory is the hub's.
type Backlog struct{ bytes atomic.Int64 }

// Add counts a reply or, if 32 MiB wait already, gives an error in its place.
func (b *Backlog) Add(reply *HostReply) *HostReply {
	if b.bytes.Load() > MaxFrame/2 {
		reply = Failure(reply.Id, errors.New("over 32 MiB of replies wait to be received, so this one was dropped"))
	}
	b.bytes.Add(int64(reply.SizeVT()))
	return reply
}

// Remove takes off a reply that Add gave.
func (b *Backlog) Remove(reply *HostReply) { b.bytes.Add(-int64(reply.SizeVT())) }
