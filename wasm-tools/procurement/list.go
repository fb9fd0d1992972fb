package procurement

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/wasm-tools/table/cell"
	"github.com/hubbub/hubbub/wasm-tools/table/sheet"
)

// list is a source whose columns have been found.
type list struct {
	*sheet.Sheet
	// places has the index of each key's column, unless the person has said that there is none.
	places map[string]int
}

// open finds the columns that have these keys, each under its key or the header that the settings give it.
func (s settings) open(ctx context.Context, from source, keys ...string) (l list, err error) {
	file, err := from.locate(ctx)
	if file.Encoding, file.HeaderLine = s.Encoding, s.HeaderLine; err == nil {
		l.Sheet, err = sheet.Read(file)
	}
	if err != nil {
		return l, withCommand(err)
	}
	l.places = map[string]int{}
	var missing, cure []string
	for _, key := range keys {
		header, mapped := s.Columns[key]
		if !mapped {
			header = key
		} else if header == "" {
			continue
		}
		if l.places[key], err = l.place(header); err != nil {
			return l, err
		} else if l.places[key] < 0 {
			missing, cure = append(missing, cell.Quote(header)), append(cure, key+": HEADER")
		}
	}
	if missing != nil { // No header is suggested: the nearest is usually another key's.
		return l, l.Errorf(l.Header.Line, "no column %s %s: name yours with `%s 'columns={%s}'`, "+
			`keeping those that you have named already, and with "" for one that you lack`,
			strings.Join(missing, ", "), cell.Suggest("", l.Header.Cells), setCommand, strings.Join(cure, ", "))
	}
	return l, nil
}

func withCommand(err error) error {
	return fmt.Errorf("%w (settings change with `%s KEY=VALUE`)", err, setCommand)
}

// place gives the index of a header, or -1. It refuses to choose between two that are alike.
func (l list) place(header string) (int, error) {
	headers := l.Header.Cells
	like := func(other string) bool { return squeeze(other) == squeeze(header) }
	i := slices.IndexFunc(headers, like)
	// A sheet numbers a header that is repeated exactly.
	if i >= 0 && (slices.ContainsFunc(headers[i+1:], like) || slices.Contains(headers, headers[i]+" (2)")) {
		return 0, l.Errorf(l.Header.Line, "two columns are named %s: rename one", cell.Quote(header))
	}
	return i, nil
}

// each visits the rows of data, which a row labelled as a total is not. A list with none
// is refused, or a failed export would read as nothing to worry about.
func (l list) each(visit func(sheet.Row)) error {
	empty := l.Errorf(l.Header.Line, "the list has no rows below its headers")
	for row, err := range l.Judged {
		if err != nil {
			return withCommand(err)
		}
		if row.Role <= sheet.Sum {
			empty = nil
			visit(row)
		}
	}
	return empty
}

// text gives a cell as it is written, cut so that a page of them stays small.
// It is a copy, since the cell would keep a block of its file in memory.
func (l list) text(row sheet.Row, key string) string {
	const most = 300
	i, present := l.places[key]
	switch {
	case !present:
		return ""
	case len(row.Cells[i]) > most:
		return strings.ToValidUTF8(row.Cells[i][:most], "") + "…"
	}
	return strings.Clone(row.Cells[i])
}
