package table

import (
	"encoding/json"
	"fmt"

	"github.com/hubbub/hubbub/wasm-tools/table/cell"
)

func textOf(value any) string {
	if value == nil {
		return ""
	}
	return fmt.Sprint(value)
}

// operand reads a condition's value. Only where that is ambiguous does the column's style apply.
func (c *column) operand(value any) (cell.Value, error) {
	if number, ok := value.(json.Number); ok {
		return cell.Literal(number.String()), nil
	}
	if operand, err := new(cell.Style).Read(textOf(value)); err == nil {
		return c.inFull(operand, c.Header.Line), nil
	}
	return c.read(textOf(value))
}

// compare lets a date with no time stand for its whole day or month.
func compare(got, operand cell.Value) int {
	sign := got.Compare(operand)
	if sign > 0 && got.Kind == cell.Date && operand.Days > 0 &&
		got.Number.Compare(operand.Number.Add(cell.Whole(operand.Days*24*60*60))) < 0 {
		return 0
	}
	return sign
}
