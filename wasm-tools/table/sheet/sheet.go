// Package sheet streams the rows of a CSV, TSV or JSON file as people really save it.
// It holds a sample and one row at a time, and reads only what its caller opens.
package sheet

import (
	"fmt"
	"io"
	"iter"
	"path"
	"strings"
)

// These bound the memory that any file can take.
const (
	maxRowSize = 1 << 20
	maxColumns = 2000
)

// File says what to read, and how.
type File struct {
	// Name appears in errors. One that ends in .json is JSON, and any other is delimited text.
	Name string
	// JSON says that it is JSON, whatever its name.
	JSON bool
	// Open gives the bytes from the start. It may be called many times.
	Open func() (io.ReadCloser, error)
	// Encoding is UTF-8 when empty.
	Encoding string
	// HeaderLine is found from the first rows when it is 0.
	HeaderLine int
}

// Row is one row of a file.
type Row struct {
	// Line is where the row starts, from 1.
	Line int
	// Cells has one trimmed text for each column.
	Cells []string
	// Role is set by Judged, and Label is the cell that it goes by, if any.
	Role  Role
	Label string
	// literal marks the cells that are JSON numbers.
	literal []bool
}

// IsLiteral reports whether a cell is a JSON number, which no column's style applies to.
func (r Row) IsLiteral(column int) bool { return r.literal != nil && r.literal[column] }

// follows reports whether no empty line parts a row from the one on a line above. In JSON none does.
func (r Row) follows(line int) bool { return r.literal != nil || r.Line == line+1 }

func (r Row) firstFilled() (i int) {
	for r.Cells[i] == "" {
		i++
	}
	return i
}

// Sheet is a file whose columns are known.
type Sheet struct {
	File
	// Header holds the columns' names.
	Header Row
	// Unnamed says that the file has no header, so its columns go by number.
	Unnamed bool
	// Titles counts the rows above the header.
	Titles int
	// Scaled says that one of them gives a scale, as 单位：万元 does.
	Scaled bool
	// Rows reads the file anew each time, and ends at its first error. Each row reuses the Cells of the last.
	Rows iter.Seq2[Row, error]
}

// Read finds a file's columns.
func Read(file File) (*Sheet, error) {
	if file.JSON || strings.EqualFold(path.Ext(file.Name), ".json") {
		return readJSON(file)
	}
	return readDelimited(file)
}

// Errorf makes an error that names a line of the file.
func (f File) Errorf(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %w", f.Name, line, fmt.Errorf(format, args...))
}

// rows makes a sequence of a function that emits rows until emit says stop.
func rows(read func(emit func(Row) bool) error) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		if err := read(func(row Row) bool { return yield(row, nil) }); err != nil {
			yield(Row{}, err)
		}
	}
}
