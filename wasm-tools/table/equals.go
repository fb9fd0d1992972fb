package table

import (
	"strings"

	"github.com/hubbub/hubbub/wasm-tools/table/cell"
	"github.com/hubbub/hubbub/wasm-tools/table/sheet"
)

func (c *column) equals(value any) (test, error) {
	wanted, err := c.operand(value)
	folded := cell.Fold(wanted.Text)
	period, isPeriod := cell.Period(folded)
	asText := wanted.Kind >= cell.Text && !isPeriod || isCode(wanted.Text)
	return func(row sheet.Row) (bool, error) {
		text := row.Cells[c.index]
		if asText || isCode(text) && !row.IsLiteral(c.index) {
			return c.fold(text) == folded, nil
		}
		got, err := c.value(row)
		switch {
		case err != nil:
			return false, err
		case isPeriod && got.Kind == cell.Date:
			return compare(got, period) == 0, nil
		case compare(got, wanted) == 0 && sameUnit(got, wanted):
			return true, nil
		case compare(got, wanted) == 0 && got.Unit != wanted.Unit, wanted.Kind == cell.Date && got.Kind != cell.Date && got.Kind != cell.Missing:
			c.note(c.name, row.Line, "%s: %s is not taken to equal %s: write the value as the column does, if it should",
				c.name, cell.Quote(text), cell.Quote(wanted.Text))
		}
		return false, nil
	}, err
}

// isCode reports whether text is like a part number that would be misread by value:
// 007 is not 7, 012A is not 12A, and 12E3 is not 12000.
func isCode(text string) bool {
	const digits = "0123456789"
	if len(text) < 2 || text[0]-'0' > 9 || text[1]-'0' > 9 && text[1]|' ' != 'e' {
		return false
	}
	rest := strings.TrimLeft(text, digits)
	if text[0] == '0' && strings.TrimFunc(rest, isLatin) == "" {
		return true
	}
	return len(rest) > 1 && rest[0]|' ' == 'e' && strings.Trim(rest[1:], digits) == ""
}

// sameUnit lets a bare number stand for $12 or 12 kg, but not for 12A or 12 B, which may be part numbers.
func sameUnit(a, b cell.Value) bool {
	return a.Unit == b.Unit || cell.Comparable(a.Unit, b.Unit) && !mayBeSuffix(a) && !mayBeSuffix(b)
}

func mayBeSuffix(v cell.Value) bool {
	return v.Unit != "" && isLatin(rune(v.Unit[0])) && cell.Currency(v.Unit) == "" &&
		(len(v.Unit) == 1 || !strings.Contains(cell.Fold(v.Text), " "+v.Unit))
}

func isLatin(r rune) bool { return 'a' <= r|' ' && r|' ' <= 'z' }
