// Package meter rewrites a WebAssembly module so that it asks its host for fuel
// as it runs, and so that its state can be copied. It touches only bytes.
//
// It knows WebAssembly 2.0 without SIMD, and refuses all else. Every instruction
// is decoded and written anew, so the engine cannot find one that the meter did
// not see. The import and the global that hold the fuel come first in their
// index spaces, and the guest's own indices move up by one: none can name them.
package meter

import (
	"errors"
	"fmt"
)

// Version changes with what Apply makes or refuses. Caches are keyed by it.
const Version = 2

// What a metered module has beyond the original.
const (
	// ImportModule and ImportRefuel name a function () -> (i32) that gives more
	// fuel, or ends the call. A unit of fuel pays for about one byte of code.
	ImportModule = "meter"
	ImportRefuel = "refuel"
	// ExportStart is the start function, if any. It no longer runs by itself.
	ExportStart = reserved + "start"

	reserved = "meter:"
)

// PageSize is the unit in which memory grows.
const PageSize = 64 << 10

// The caps keep what a module costs its host in proportion to its size.
const (
	maxTypes     = 1 << 13
	maxParams    = 128
	maxResults   = 16
	maxImports   = 256
	maxFunctions = 1 << 18
	maxTables    = 4
	maxEntries   = 1 << 18 // in one table, and in all element segments together
	maxGlobals   = 1 << 10
	maxExports   = 1 << 12
	maxElements  = 1 << 12 // segments of table entries
	maxSegments  = 1 << 17 // segments of data
	maxBody      = 1 << 19
	maxLocals    = 1 << 13
	maxName      = 256
)

// Module is a metered module, and what its host must know to run it.
type Module struct {
	Code []byte
	// Imports and Exports are the original's functions.
	Imports, Exports []Function
	// Memory is the name under which memory is exported, and Pages its first size.
	Memory string
	Pages  uint32
	// Data is what the host must write to memory before any code runs.
	Data []Segment
	// Globals are the names under which the mutable globals are exported.
	Globals []string
	// Opaque says that the code can change more than memory and those globals.
	Opaque bool
}

// Function is an import or an export. Its Type is written like "(i32, i32) -> (i64)".
type Function struct{ Module, Name, Type string }

// Segment is a part of the first contents of memory. It lies within Pages.
type Segment struct {
	Offset uint32
	Bytes  []byte
}

// Apply meters a module. Types are left to validate, which is given the original
// without its custom sections, and only once its counts are known to be safe to
// allocate. Nothing is returned for a module that it refuses.
func Apply(code []byte, validate func([]byte) error) (_ *Module, err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case refusal:
			err = errors.New(string(cause))
		default:
			panic(cause)
		}
	}()
	w := rewriter{effortLeft: moduleEffort}
	if err := validate(w.read(code)); err != nil {
		return nil, fmt.Errorf("it is not valid WebAssembly: %w", err)
	}
	w.Code = w.assemble()
	return new(w.Module), nil
}

// refusal is the panic that ends Apply from any depth.
type refusal string

func refuse(format string, args ...any) { panic(refusal(fmt.Sprintf(format, args...))) }
