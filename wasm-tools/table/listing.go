package table

import (
	"github.com/hubbub/hubbub/wasm-tools/table/cell"
	"github.com/hubbub/hubbub/wasm-tools/table/sheet"
)

// listing is the shape that returns the file's own rows.
type listing struct {
	page
	shown []*column
	by    []*sortColumn
	keys  []cell.Value
	cells []string
}

func newListing(src *source, q query) (*listing, error) {
	l := &listing{shown: src.columns, keys: make([]cell.Value, len(q.Sort))}
	var err error
	if len(q.Columns) > 0 {
		if l.shown, err = src.named(q.Columns); err != nil {
			return nil, err
		}
	}
	for _, by := range q.Sort {
		c, err := src.column(by.Column)
		if err != nil {
			return nil, err
		}
		l.by = append(l.by, &sortColumn{column: c})
	}
	l.page, err = newPage(q)
	return l, err
}

func (l *listing) add(row sheet.Row) (err error) {
	for i, c := range l.by {
		if l.keys[i], err = c.key(row); err != nil {
			return err
		}
	}
	return l.offer(row.Line, l.keys, func() []string {
		l.cells = appendCells(l.cells[:0], row, l.shown)
		return l.cells
	})
}

func (l *listing) finish(res *result) error {
	res.Columns = namesOf(l.shown)
	return l.fill(res)
}

// sortColumn notes a column whose cells have no one order. It does not refuse
// it, since part numbers such as 12, 12A and B7 are worth sorting.
type sortColumn struct {
	*column
	first cell.Value
	mixed bool
}

func (c *sortColumn) key(row sheet.Row) (cell.Value, error) {
	value, err := c.value(row)
	c.noteOrder(value, row.Line)
	switch {
	case err != nil || value.Kind == cell.Missing || c.mixed:
	case c.first.Text == "":
		c.first = value
	case value.Kind != c.first.Kind || !cell.Comparable(value.Unit, c.first.Unit):
		c.mixed = true
		c.note(c.name, row.Line, "%s mixes %s with %s: numbers sort first, whatever their units, then dates, then text",
			c.name, cell.Quote(value.Text), cell.Quote(c.first.Text))
	case c.first.Unit == "" && value.Unit != "":
		c.first = value
	}
	return value, err
}

func (s *source) named(names []string) (columns []*column, err error) {
	columns = make([]*column, len(names))
	for i, name := range names {
		if columns[i], err = s.column(name); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

func namesOf(columns []*column) []string {
	names := make([]string, len(columns))
	for i, c := range columns {
		names[i] = c.name
	}
	return names
}

func appendCells(cells []string, row sheet.Row, columns []*column) []string {
	for _, c := range columns {
		cells = append(cells, row.Cells[c.index])
	}
	return cells
}
