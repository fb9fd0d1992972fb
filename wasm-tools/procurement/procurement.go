// Package procurement is the bundled tools that look up suppliers, parts and low stock.
// It reads the two lists that its settings name, and nothing else.
package procurement

import "github.com/hubbub/hubbub/sdk"

// Plugin supplies supplier_search, part_search and stock_warning.
var Plugin = sdk.Plugin{
	sdk.Tool("supplier_search",
		"Find suppliers by code or name, with their rating, credit score, quality pass rate, on-time rate, lead time, price level and status. "+
			"To learn who sells a part, use part_search first.",
		searchSuppliers).ReadOnly(),
	sdk.Tool("part_search",
		"Find parts by code, name or spec, with their supplier's code, unit price and stock. A part with several suppliers has a row for each.",
		searchParts).ReadOnly(),
	sdk.Tool("stock_warning",
		"List the parts whose stock is strictly below a threshold, lowest first, and those whose stock is unknown.",
		warnOfStock).ReadOnly(),
}

// settings are those of plugin.yaml.
type settings struct {
	Suppliers    string            `json:"suppliers"`
	Parts        string            `json:"parts"`
	SuppliersURL string            `json:"suppliers_url"`
	PartsURL     string            `json:"parts_url"`
	Encoding     string            `json:"encoding"`
	Decimal      string            `json:"decimal"`
	HeaderLine   int               `json:"header_line"`
	Columns      map[string]string `json:"columns"`
}

// setCommand starts every cure that is a setting. A model can only pass it on to its person.
const setCommand = "hubbub plugin set procurement"
