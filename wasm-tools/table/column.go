package table

import (
	"errors"
	"strings"

	"github.com/hubbub/hubbub/wasm-tools/table/cell"
	"github.com/hubbub/hubbub/wasm-tools/table/sheet"
)

// The first short texts of a file are remembered, since columns such as region and date repeat a few.
const (
	maxRemembered     = 8000
	maxRememberedSize = 64
)

// column reads the cells of one column, in one style.
type column struct {
	*source
	index  int
	name   string
	style  cell.Style
	values map[string]cell.Value
	folds  map[string]string

	orderNoted bool
}

func (c *column) value(row sheet.Row) (cell.Value, error) {
	text := row.Cells[c.index]
	if row.IsLiteral(c.index) {
		return cell.Literal(text), nil
	}
	if value, known := c.values[text]; known {
		return value, nil
	}
	value, err := c.read(text)
	if err != nil {
		return value, c.Errorf(row.Line, "%s: %w", c.name, err)
	}
	if value.Unit != "" {
		value = c.inFull(value, row.Line)
	}
	if c.mayRemember(len(c.values), text) {
		value = value.Clone()
		c.values[value.Text] = value
	}
	return value, nil
}

// inFull multiplies out 万 and 亿, unless a heading says that the column's bare numbers are not in full.
func (c *column) inFull(value cell.Value, line int) cell.Value {
	full, changed := value.InFull()
	if !changed || c.Scaled || cell.NamesScale(c.name) {
		return value
	}
	c.note(c.name, line, "%s: read %s as %s, and numbers with no 万 or 亿 as they stand", c.name, cell.Quote(value.Text), full.Number)
	return full
}

// noteOrder tells of a text that is put in order by its letters, when a reader would expect 9:30 before 10:15, or March before April.
func (c *column) noteOrder(value cell.Value, line int) {
	if value.Kind == cell.Text && !c.orderNoted && (value.Text[0]-'0' <= 9 || cell.StartsWithMonth(value.Text)) {
		c.orderNoted = true
		c.note(c.name, line, "%s: %s is neither a number nor a date, so it and any like it are ordered letter by letter", c.name, cell.Quote(value.Text))
	}
}

func (c *column) fold(text string) string {
	folded, known := c.folds[text]
	if !known {
		if folded = cell.Fold(text); c.mayRemember(len(c.folds), text) {
			c.folds[strings.Clone(text)] = strings.Clone(folded)
		}
	}
	return folded
}

// mayRemember shares one allowance among all columns, and gives none more than a quarter.
func (s *source) mayRemember(held int, text string) bool {
	if held >= maxRemembered/4 || s.remembered == maxRemembered || len(text) > maxRememberedSize {
		return false
	}
	s.remembered++
	return true
}

func (c *column) read(text string) (cell.Value, error) {
	value, err := c.style.Read(text)
	if err != nil && errors.Is(err, cell.ErrAmbiguous) {
		return c.settle(text, err)
	}
	return value, err
}

// settle reads an ambiguous text by looking through the file for a cell that shows
// the column's style. That happens at most once for numbers and once for dates.
// It stands apart from read because its loop moves its variables to the heap.
func (c *column) settle(text string, ambiguity error) (value cell.Value, err error) {
	err = ambiguity
	for row, failure := range c.Rows {
		if failure != nil {
			return value, failure
		}
		if row.IsLiteral(c.index) {
			continue
		}
		before := c.style
		// Only what the style learns matters here: a bad cell is reported when the query needs it.
		if _, _ = c.style.Read(row.Cells[c.index]); c.style != before {
			if value, err = c.style.Read(text); !errors.Is(err, cell.ErrAmbiguous) {
				break
			}
		}
	}
	return value, err
}
