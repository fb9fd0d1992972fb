package rawhost

import (
	"context"
	"errors"
	"fmt"

	"github.com/tetratelabs/wazero/api"

	"github.com/hubbub/hubbub/protocol/contract"
	"github.com/hubbub/hubbub/protocol/contract/shape"
)

// mailbox holds the replies that a guest has not received.
type mailbox struct {
	*Exchange
	letters []letter
	bytes   int // of their host calls
	kept    bool
}

type letter struct {
	reply *contract.HostReply
	asked int
}

type mailboxKey struct{}

// importHost is the import of W3. A panic is how a host function ends a call.
func importHost(ctx context.Context, module api.Module, op, address, size uint32) uint32 {
	box, inCall := ctx.Value(mailboxKey{}).(*mailbox)
	if !inCall {
		panic(errors.New("it made a host call while it was starting"))
	}
	room, ok := module.Memory().Read(address, size)
	var answer int
	var err error
	switch {
	case !ok:
		err = fmt.Errorf("it gave the host %d bytes at %d, outside its memory (W4)", size, address)
	case op == contract.OpSend:
		err = box.post(room)
	case op == contract.OpReceive:
		answer, err = box.collect(room)
	default:
		err = fmt.Errorf("it asked for the unknown operation %d (W3)", op)
	}
	if err != nil {
		panic(err)
	}
	return uint32(answer)
}

func (m *mailbox) post(encoded []byte) error {
	asked := new(contract.HostCall)
	if err := decode("HostCall", encoded, shape.HostCall, asked.UnmarshalVT); err != nil {
		return err
	}
	reply, err := m.take(asked)
	if reply == nil {
		return err
	}
	m.letters, m.bytes = append(m.letters, letter{reply, len(encoded)}), m.bytes+len(encoded)
	if len(m.letters) > contract.MaxOverlap || m.bytes > contract.MaxFrame {
		return fmt.Errorf("it has not received the replies to %d host calls, of %d bytes (W4)", len(m.letters), m.bytes)
	}
	return nil
}

func (m *mailbox) collect(room []byte) (int, error) {
	last := len(m.letters) - 1
	if last < 0 {
		return 0, errors.New("it waited for a reply with no host call open (W4)")
	}
	if !m.kept { // G2 allows any order, and the newest first is the one that a guest least expects.
		m.letters[0], m.letters[last] = m.letters[last], m.letters[0]
	}
	next := m.letters[0]
	encoded, err := next.reply.MarshalVT()
	if m.kept = len(encoded) > len(room); !m.kept {
		copy(room, encoded)
		m.letters, m.bytes = m.letters[1:], m.bytes-next.asked
		m.answered(next.reply.Id)
	}
	return len(encoded), err
}
