package rawhost

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
)

// Outline is what a module's declarations break. wazero shows too few of them,
// and a module past the limits is not safe to compile.
type Outline struct{ Imports, Exports, Limits error }

// The sections of a module.
const (
	typeSection     = 1
	importSection   = 2
	functionSection = 3
	tableSection    = 4
	globalSection   = 6
	exportSection   = 7
	codeSection     = 10
)

// ReadOutline fails only for what is not WebAssembly 2.0.
func ReadOutline(module []byte) (Outline, error) {
	rest, ok := bytes.CutPrefix(module, []byte("\x00asm\x01\x00\x00\x00"))
	o := new(outliner)
	for r := o.reader(rest); ok && r.more(); {
		id := r.number()
		o.section(id, o.reader(r.sized()))
	}
	if !ok || o.malformed {
		return o.Outline, errors.New("plugin.wasm is not a WebAssembly 2.0 module (W1)")
	}
	return o.Outline, nil
}

type outliner struct {
	Outline
	malformed bool
}

func (o *outliner) reader(data []byte) *reader { return &reader{data, &o.malformed} }

func (o *outliner) section(id uint64, r *reader) {
	switch id {
	case typeSection:
		for n := o.limit("types", r.number(), 8192); n > 0 && r.more(); n-- {
			r.number()
			o.limit("parameters in a function", uint64(len(r.sized())), 128)
			o.limit("results in a function", uint64(len(r.sized())), 16)
		}
	case importSection:
		for n := o.limit("imports", r.number(), 256); n > 0 && r.more() && o.Imports == nil; n-- {
			if module, name := r.sized(), r.sized(); r.number() != 0 {
				o.Imports = fmt.Errorf("it imports %.80s.%.80s, which is not a function (W1)", module, name)
			}
			r.number()
		}
	case functionSection:
		o.limit("functions", r.number(), 262_144)
	case tableSection:
		for n := o.limit("tables", r.number(), 4); n > 0 && r.more(); n-- {
			_, bounded := r.number(), r.number()
			if o.limit("entries in a table", r.number(), 262_144); bounded == 1 {
				r.number()
			}
		}
	case globalSection:
		o.limit("globals", r.number(), 1024)
	case exportSection:
		for n := o.limit("exports", r.number(), 4096); n > 0 && r.more(); n-- {
			if name, _, _ := string(r.sized()), r.number(), r.number(); strings.HasPrefix(name, "meter:") {
				o.Exports = fmt.Errorf("it exports %.80q, a name that is reserved (W1)", name)
			}
		}
	case codeSection:
		for n := r.number(); n > 0 && r.more(); n-- {
			o.body(o.reader(r.sized()))
		}
	}
}

func (o *outliner) body(r *reader) {
	o.limit("bytes in a function", uint64(len(r.data)), 512<<10)
	var locals uint64
	for n := r.number(); n > 0 && r.more(); n-- {
		locals = o.limit("locals in a function", locals+r.number(), 8192)
		r.number()
	}
}

func (o *outliner) limit(what string, count, most uint64) uint64 {
	if count > most {
		o.Limits = cmp.Or(o.Limits, fmt.Errorf("it has %d %s, and may have %d (W5)", count, what, most))
	}
	return count
}

// reader gives zeros once anything has been malformed.
type reader struct {
	data      []byte
	malformed *bool
}

func (r *reader) more() bool { return len(r.data) > 0 && !*r.malformed }

func (r *reader) number() uint64 {
	value, size := binary.Uvarint(r.data)
	if size <= 0 || *r.malformed {
		*r.malformed = true
		return 0
	}
	r.data = r.data[size:]
	return value
}

func (r *reader) sized() (data []byte) {
	size := r.number()
	if size > uint64(len(r.data)) {
		*r.malformed = true
		return nil
	}
	data, r.data = r.data[:size], r.data[size:]
	return data
}
