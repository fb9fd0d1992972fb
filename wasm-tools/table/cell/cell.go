// Package cell reads a table's cell as people write it: a number, a date or text.
// It is pure, and reports what is ambiguous instead of guessing.
package cell

import (
	"cmp"
	"errors"
	"strings"
)

// ErrAmbiguous marks a cell that has two readings. It reads well once its Style is settled.
var ErrAmbiguous = errors.New("is ambiguous")

// Kind is what a cell holds. Kinds sort in this order.
type Kind int

// The kinds of Value.
const (
	Number Kind = iota
	Date
	Text
	Missing // empty, or a placeholder such as n/a
)

// Value is a cell that has been read.
type Value struct {
	Kind Kind
	// Text is the cell as it was written.
	Text string
	// Number is as it was written, so 98 for 98%. For a Date it is Unix seconds.
	Number Amount
	// Unit is a currency, "%", or a short word such as "kg".
	Unit string
	// Days is how long a Date lasts: a day or a month, or 0 if it has a time.
	Days int64

	// folded is the Text of a cell of that kind, as it is compared.
	folded string
}

// Clone copies a value's strings, which would otherwise keep a block of its file in memory.
func (v Value) Clone() Value {
	v.Text, v.Unit, v.folded = strings.Clone(v.Text), strings.Clone(v.Unit), strings.Clone(v.folded)
	return v
}

// Compare orders values by kind, and then by number or by folded text. It ignores units.
func (v Value) Compare(w Value) int {
	switch {
	case v.Kind != w.Kind:
		return cmp.Compare(v.Kind, w.Kind)
	case v.Kind == Text:
		return strings.Compare(v.folded, w.folded)
	case v.Kind == Missing:
		return 0
	}
	return v.Number.Compare(w.Number)
}

// AppendKey appends bytes that sort as Compare does, whatever follows them.
// Descending reverses the order within each kind.
func (v Value) AppendKey(key []byte, descending bool) []byte {
	key = append(key, byte(v.Kind))
	start := len(key)
	switch v.Kind {
	case Number, Date:
		key = v.Number.appendKey(key)
	case Text:
		text := v.folded
		if strings.IndexByte(text, 0) >= 0 {
			text = strings.ReplaceAll(text, "\x00", "\x00\xff")
		}
		key = append(append(key, text...), 0, 0)
	}
	if descending {
		invert(key[start:])
	}
	return key
}
