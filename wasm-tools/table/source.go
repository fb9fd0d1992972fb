package table

import (
	"context"
	"io"
	"slices"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/table/cell"
	"github.com/hubbub/hubbub/wasm-tools/table/sheet"
)

// source is a file as one query sees it.
type source struct {
	*sheet.Sheet
	columns       []*column
	keepTotalRows bool
	// asked has the folded texts that conditions want cells to equal.
	asked      map[string]bool
	notes      []string
	noted      map[[2]string]bool
	remembered int
}

func open(ctx context.Context, q query) (*source, error) {
	style, err := cell.NewStyle(q.Decimal, q.DateOrder)
	if err != nil {
		return nil, err
	}
	file, err := sheet.Read(sheet.File{
		Name: q.File, Encoding: q.Encoding, HeaderLine: q.HeaderLine,
		Open: func() (io.ReadCloser, error) { return sdk.Open(ctx, q.File) },
	})
	if err != nil {
		return nil, err
	}
	s := &source{Sheet: file, keepTotalRows: q.KeepTotalRows, asked: map[string]bool{}, noted: map[[2]string]bool{}}
	for i, name := range file.Header.Cells {
		s.columns = append(s.columns, &column{
			source: s, index: i, name: name, style: style, values: map[string]cell.Value{}, folds: map[string]string{},
		})
	}
	if file.Unnamed {
		s.note("", file.Header.Line, "found no header, and took this line as the first row: set header_line if that is wrong")
	} else if file.Titles > 0 {
		s.note("", file.Header.Line, "took this line as the header, and skipped those above: set header_line if that is wrong")
	}
	return s, nil
}

// note tells the caller of the first case of each kind in each column.
func (s *source) note(column string, line int, format string, args ...any) {
	if kind := [2]string{column, format}; !s.noted[kind] {
		s.noted[kind] = true
		s.notes = append(s.notes, s.Errorf(line, format, args...).Error())
	}
}

// find gives the place of a name among names. An exact match beats one that ignores case and spacing.
func (s *source) find(name string, names []string) (int, error) {
	if i := slices.Index(names, name); i >= 0 {
		return i, nil
	}
	key := cell.Key(name)
	same := func(other string) bool { return cell.Key(other) == key }
	i := slices.IndexFunc(names, same)
	if i < 0 {
		return 0, s.Errorf(s.Header.Line, "no column %s %s", cell.Quote(name), cell.Suggest(name, names))
	}
	if j := slices.IndexFunc(names[i+1:], same); j >= 0 {
		return 0, s.Errorf(s.Header.Line, "%s could be column %s or %s: write it exactly", cell.Quote(name), cell.Quote(names[i]), cell.Quote(names[i+1+j]))
	}
	return i, nil
}

func (s *source) column(name string) (*column, error) {
	i, err := s.find(name, s.Header.Cells)
	if err != nil {
		return nil, err
	}
	return s.columns[i], nil
}
