// Package wire holds what two hubs agree on: frames, keys, pairing codes and the
// hash chain. protocol/SPEC.md gives the rules.
package wire

import (
	"bufio"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/hubbub/hubbub/protocol/contract/shape"
)

const (
	// Version is the protocol version that a hub advertises.
	Version = "1"
	// ALPN names the protocol and its version in the TLS handshake.
	ALPN = "hubbub/" + Version
	// Service is the DNS-SD service type.
	Service = "_hubbub._udp"
)

// Sizes, in bytes.
const (
	MaxFrame        = 8 << 20
	MaxControlFrame = 256 << 10 // any frame but an Entry or a Preview
	MaxAgentCard    = 2 << 10   // one Agent in a Profile
	MaxAttached     = 16 << 20  // all of one side's attachments
	MinMessageLimit = 1 << 10   // the least and the most that a hub
	MaxMessageLimit = 4 << 20   // may name as its largest message
)

const (
	// MaxStreams is how many QUIC streams a hub lets the other have open, besides the first.
	MaxStreams = 2048
	// MaxRounds is the most rounds that an invitation can ask for.
	MaxRounds = 100
	// MaxAttachments is the most files that one side can attach.
	MaxAttachments = 8
	// MaxToolUses is the most tool calls that a message can list.
	MaxToolUses = 256
)

// The application error codes with which a hub closes a connection.
const (
	CloseNormal    = 0
	CloseViolation = 1 // the other hub broke a rule
	CloseRefused   = 2 // the pairing is refused
	CloseRemoved   = 3 // this hub no longer has the other as a peer
)

// ErrBadFrame marks bytes that are not a frame, as opposed to a failure to read.
var ErrBadFrame = errors.New("bad frame")

// AppendFrame appends a frame to b, after its size as a varint.
func AppendFrame(b []byte, frame *Frame) []byte {
	size := frame.SizeVT()
	b = binary.AppendUvarint(b, uint64(size))
	b = slices.Grow(b, size)[:len(b)+size]
	_, _ = frame.MarshalToSizedBufferVT(b[len(b)-size:]) // It fails only for want of room.
	return b
}

// The lists in a Frame, and in an Event.
var (
	frameShape = shape.Shape{3: {1: {}}, 7: {}}   // profile and its agents; preview
	eventShape = shape.Shape{3: {}, 4: {}, 6: {}} // invite, accept, message
)

// MaxPieces is how many pieces a Preview can have, whatever they hold.
const MaxPieces = shape.MaxFields/3 - 2

// DecodeEvent reads the body of an entry of a conversation.
func DecodeEvent(body []byte) (*Event, error) {
	e := new(Event)
	if err := eventShape.Check(body); err != nil {
		return nil, err
	}
	return e, e.UnmarshalVT(body)
}

// ReadFrame reads a frame of at most limit bytes.
func ReadFrame(r *bufio.Reader, limit int) (*Frame, error) {
	size, err := ReadSize(r, limit)
	if err != nil {
		return nil, err
	}
	return ReadSized(r, size)
}

// ReadSize reads the size with which a frame starts.
func ReadSize(r *bufio.Reader, limit int) (int, error) {
	size := 0
	for shift, more := 0, true; more; shift += 7 {
		b, err := r.ReadByte()
		if err != nil {
			return 0, err
		}
		if size, more = size|int(b&0x7f)<<shift, b > 0x7f; size > limit || more && shift == 21 {
			return 0, fmt.Errorf("%w: it is over the limit of %d bytes", ErrBadFrame, limit)
		}
	}
	return size, nil
}

// ReadSized reads the rest of a frame.
func ReadSized(r *bufio.Reader, size int) (*Frame, error) {
	encoded, err := next(r, size)
	if err != nil {
		return nil, err
	}
	frame := new(Frame)
	if err = frameShape.Check(encoded); err == nil {
		err = frame.UnmarshalVT(encoded)
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBadFrame, err)
	}
	return frame, nil
}

// next gives n bytes, valid until the next read. Memory follows the bytes that
// arrive, never the size that the sender claims.
func next(r *bufio.Reader, n int) ([]byte, error) {
	if n <= r.Size() {
		b, err := r.Peek(n)
		_, _ = r.Discard(len(b))
		return b, err
	}
	var b bytes.Buffer
	_, err := io.CopyN(&b, r, int64(n))
	return b.Bytes(), err
}
