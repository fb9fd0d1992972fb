package table

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hubbub/hubbub/wasm-tools/table/cell"
	"github.com/hubbub/hubbub/wasm-tools/table/sheet"
)

type condition struct {
	Column string `json:"column" jsonschema:"The column to test."`
	Op     string `json:"op,omitempty" jsonschema:"One of = (default), !=, <, <=, >, >= and contains."`
	Value  any    `json:"value" jsonschema:"A number, a text, a percentage like '95%' or a date like '2024-01-31'. An empty text stands for an empty cell. A list means any of its values, or with != none of them."`
}

// UnmarshalJSON keeps a number's digits, which a float64 would round.
func (c *condition) UnmarshalJSON(data []byte) error {
	type plain condition
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	return decoder.Decode((*plain)(c))
}

type test func(sheet.Row) (bool, error)

func newFilter(src *source, conditions []condition) (test, error) {
	tests := make([]test, len(conditions))
	for i, cond := range conditions {
		c, err := src.column(cond.Column)
		if err != nil {
			return nil, err
		}
		if tests[i], err = c.test(cond); err != nil {
			return nil, fmt.Errorf("where %s: %w", c.name, err)
		}
		if c.index == 0 && len(src.columns) > 1 && textOf(cond.Value) != "" {
			tests[i] = c.notingMerged(tests[i])
		}
	}
	return not(anyIs(false, tests)), nil
}

// notingMerged tells of empty cells in the first column, where a pivot table or a report names each group only once.
func (c *column) notingMerged(t test) test {
	return func(row sheet.Row) (bool, error) {
		if row.Cells[c.index] == "" {
			c.note(c.name, row.Line, "%s is empty here, and was tested as empty: if it means the same as above, fill the column down", c.name)
		}
		return t(row)
	}
}

// anyIs stops at the first test that gives wanted, so an earlier condition can
// keep a later one from a cell that it cannot read.
func anyIs(wanted bool, tests []test) test {
	return func(row sheet.Row) (bool, error) {
		for _, t := range tests {
			if got, err := t(row); err != nil || got == wanted {
				return err == nil, err
			}
		}
		return false, nil
	}
}

func not(t test) test {
	return func(row sheet.Row) (bool, error) {
		ok, err := t(row)
		return !ok && err == nil, err
	}
}

func (c *column) test(cond condition) (test, error) {
	values, isList := cond.Value.([]any)
	if !isList {
		values = []any{cond.Value}
	}
	var build func(any) (test, error)
	negate := false
	switch strings.ToLower(cond.Op) {
	case "", "=", "==", "eq", "in":
		build = c.equals
		for _, value := range values {
			c.asked[cell.Fold(textOf(value))] = true
		}
	case "!=", "<>", "ne", "not in":
		build, negate = c.equals, true
	case "<", "lt":
		build = c.ordered(-1, -1)
	case "<=", "le", "lte":
		build = c.ordered(-1, 0)
	case ">", "gt":
		build = c.ordered(1, 1)
	case ">=", "ge", "gte":
		build = c.ordered(0, 1)
	case "contains":
		build = c.contains
	default:
		return nil, fmt.Errorf("unknown op %q: use =, !=, <, <=, >, >= or contains", cond.Op)
	}
	tests := make([]test, len(values))
	for i, value := range values {
		var err error
		if tests[i], err = build(value); err != nil {
			return nil, err
		}
	}
	if negate {
		return not(anyIs(true, tests)), nil
	}
	return anyIs(true, tests), nil
}

func (c *column) contains(value any) (test, error) {
	part := cell.Fold(textOf(value))
	return func(row sheet.Row) (bool, error) { return strings.Contains(c.fold(row.Cells[c.index]), part), nil }, nil
}

// ordered builds tests that pass when a cell's comparison with the value is from low to high.
func (c *column) ordered(low, high int) func(any) (test, error) {
	return func(value any) (test, error) {
		bound, err := c.operand(value)
		if err == nil && bound.Kind == cell.Missing {
			err = fmt.Errorf("nothing is more or less than %q: use = or !=", bound.Text)
		}
		return func(row sheet.Row) (bool, error) {
			got, err := c.value(row)
			switch {
			case err != nil || got.Kind == cell.Missing:
				return false, err
			case got.Kind != bound.Kind || !cell.Comparable(got.Unit, bound.Unit):
				return false, c.Errorf(row.Line, "%s: cannot compare %s with %s: write the value as the column does, "+
					"or leave the row out with an earlier condition", c.name, cell.Quote(got.Text), cell.Quote(bound.Text))
			}
			c.noteOrder(got, row.Line)
			sign := compare(got, bound)
			return low <= sign && sign <= high, nil
		}, err
	}
}
