package table

import (
	"slices"
	"strings"

	"github.com/hubbub/hubbub/wasm-tools/table/cell"
	"github.com/hubbub/hubbub/wasm-tools/table/sheet"
)

var currencyHeaders = []string{"ccy", "crcy", "curr.", "währung", "devise", "moneda", "币种", "币别", "货币"}

// currencyColumns gives the columns whose names say that they hold a row's currency.
func (s *source) currencyColumns() []*column {
	return slices.DeleteFunc(slices.Clone(s.columns), func(c *column) bool {
		key := cell.Key(c.name)
		return !strings.Contains(key, "currency") && !slices.Contains(currencyHeaders, key)
	})
}

// noteCurrencies notes a total over rows of two currencies. It does not refuse it, since nothing
// says which columns they are of: a quantity, or an amount in the home currency, adds up well.
func (g *grouping) noteCurrencies(found *group, row sheet.Row) {
	for i, c := range g.currencies {
		switch text, first := row.Cells[c.index], found.currencies[i]; {
		case text == first || len(text) > len("人民币") || cell.IsMissing(text):
		case first == "":
			if !cell.IsFigure(text) { // as under Amount in local currency
				found.currencies[i] = strings.Clone(text)
			}
		case !strings.EqualFold(text, first):
			c.note(c.name, row.Line, "%s takes in rows of %s and %s: if it is money in those, add %s to group_by",
				g.valued.title, cell.Quote(first), cell.Quote(text), cell.Quote(c.name))
		}
	}
}
