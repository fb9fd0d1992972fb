// Package shape checks what a plugin or a peer sends before it is decoded: an empty item
// of a list takes two bytes in a message, and about a hundred once decoded.
package shape

import (
	"errors"
	"fmt"

	"google.golang.org/protobuf/encoding/protowire"
)

// MaxFields bounds the fields of one message, with those of its lists.
const MaxFields = 10_000

// Shape leads, by field number, to the messages that hold lists. A nil Shape forbids its field.
type Shape map[protowire.Number]Shape

// The messages that a plugin can send.
var (
	Result   = Shape{2: {}}          // description
	HostCall = Shape{11: {}, 12: {}} // fetch, dial
	Frame    = Shape{2: nil, 3: Result, 4: HostCall, 5: nil}
)

// Check refuses an encoded message that would take much more memory than its size.
func (s Shape) Check(message []byte) error {
	left := MaxFields
	return s.check(message, &left)
}

func (s Shape) check(message []byte, left *int) error {
	for len(message) > 0 {
		number, kind, size := protowire.ConsumeField(message)
		if size < 0 {
			return protowire.ParseError(size)
		}
		if *left--; *left < 0 {
			return fmt.Errorf("a message has more than %d fields", MaxFields)
		}
		switch inner, listed := s[number]; {
		case listed && inner == nil:
			return errors.New("only a hub may send a call or a host reply")
		case listed && kind == protowire.BytesType:
			_, _, tag := protowire.ConsumeTag(message)
			body, _ := protowire.ConsumeBytes(message[tag:])
			if err := inner.check(body, left); err != nil {
				return err
			}
		}
		message = message[size:]
	}
	return nil
}
