package table

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/hubbub/hubbub/wasm-tools/table/cell"
	"github.com/hubbub/hubbub/wasm-tools/table/sheet"
)

type total struct {
	Op     string `json:"op" jsonschema:"One of sum, avg, min, max and count."`
	Column string `json:"column,omitempty" jsonschema:"The column to total. Empty cells are skipped. Leave it out to count rows."`
}

// measure works out one total for any group.
type measure struct {
	*column // nil when it counts rows
	op      string
	title   string
}

// tally is a measure's progress in one group.
type tally struct {
	count int64
	// value is the sum, or the least or greatest cell.
	value cell.Value
	// unit is that of any cell so far, which value's own may lack.
	unit string
}

func newMeasure(src *source, t total) (*measure, error) {
	op := strings.ToLower(t.Op)
	switch op {
	case "average", "mean":
		op = "avg"
	case "sum", "avg", "min", "max":
	case "count":
		if t.Column == "" || t.Column == "*" {
			return &measure{op: op, title: op}, nil
		}
	default:
		return nil, fmt.Errorf("totals: unknown op %q: use sum, avg, min, max or count", t.Op)
	}
	c, err := src.column(t.Column)
	if err != nil {
		return nil, err
	}
	return &measure{column: c, op: op, title: op + "(" + c.name + ")"}, nil
}

func (m *measure) add(t *tally, row sheet.Row) error {
	if m.column != nil && row.Cells[m.index] == "" {
		return nil
	}
	if m.op == "count" {
		t.count++
		return nil
	}
	value, err := m.value(row)
	adds := m.op == "sum" || m.op == "avg"
	switch {
	case err != nil:
		return err
	case value.Kind == cell.Missing:
		m.note(m.name, row.Line, "%s: skipped %s, and any like it, as empty", m.name, cell.Quote(value.Text))
		return nil
	case adds && value.Kind != cell.Number:
		return m.Errorf(row.Line, "%s: %s is not a number: correct it, or leave the row out with where", m.name, cell.Quote(value.Text))
	case t.count == 0:
		t.value = value.Clone()
	case value.Kind != t.value.Kind || !cell.Comparable(value.Unit, t.unit):
		return m.Errorf(row.Line, "%s: %s is not of the same kind or unit as the cells above, such as %s: "+
			"correct it, or part them with where or group_by", m.name, cell.Quote(value.Text), cell.Quote(t.value.Text))
	case adds:
		t.value.Number = t.value.Number.Add(value.Number)
	case m.op == "min" && value.Compare(t.value) < 0, m.op == "max" && value.Compare(t.value) > 0:
		t.value = value.Clone()
	}
	m.noteOrder(value, row.Line)
	if t.count++; t.unit == "" && value.Unit != "" {
		t.unit = strings.Clone(value.Unit)
	}
	return nil
}

// result has a unit only where its text does not show it.
func (m *measure) result(t tally) cell.Value {
	number := t.value.Number
	switch {
	case m.op == "count":
		number = cell.Whole(t.count)
	case t.count == 0:
		return cell.Value{Kind: cell.Missing}
	case m.op == "avg":
		number = number.Average(t.count)
	case m.op != "sum":
		t.value.Unit = ""
		return t.value
	}
	return cell.Value{Kind: cell.Number, Text: number.String(), Number: number, Unit: t.unit}
}

// unitSet finds the unit that one total has in every group.
type unitSet struct {
	unit   string
	varies bool
}

func (u *unitSet) add(value cell.Value) {
	u.unit = cmp.Or(u.unit, value.Unit)
	u.varies = u.varies || value.Unit != "" && value.Unit != u.unit
}

func (u *unitSet) String() string {
	if u.varies {
		return "varies by group"
	}
	return u.unit
}
