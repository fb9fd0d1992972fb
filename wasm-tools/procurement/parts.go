package procurement

import (
	"cmp"
	"context"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/table/cell"
	"github.com/hubbub/hubbub/wasm-tools/table/sheet"
)

type partQuery struct {
	Keyword  string `json:"keyword,omitempty" jsonschema:"Words of a part's name or spec, or one or more codes. Default: all parts."`
	Supplier string `json:"supplier_id,omitempty" jsonschema:"Only the parts of the supplier with this code. Default: any."`
	Offset   int    `json:"offset,omitempty" jsonschema:"The next_offset of the previous result."`
}

type part struct {
	Code      string `json:"code"`
	Name      string `json:"name"`
	Supplier  string `json:"supplier"`
	UnitPrice string `json:"unit_price"`
	Stock     string `json:"stock"`
	Spec      string `json:"spec"`
	// Problem says why the stock is unknown. Without one, count has it.
	Problem string `json:"problem,omitempty"`

	count cell.Amount
}

func searchParts(ctx context.Context, q partQuery) (page[part], error) {
	found, err := newSearch[part](q.Keyword, "supplier_id", q.Supplier, q.Offset)
	if err == nil {
		err = eachPart(ctx, func(p part) { found.offer(p, p.Supplier, p.Code, p.Name, p.Spec, p.Supplier) })
	}
	return found.result("Try another word, in the list's own language, or leave out the keyword to list all parts."), err
}

func eachPart(ctx context.Context, visit func(part)) error {
	set, settingsErr := sdk.Settings[settings](ctx)
	style, err := cell.NewStyle(set.Decimal, "")
	if err := cmp.Or(settingsErr, err); err != nil {
		return err
	}
	l, err := set.open(ctx, source{set.Parts, set.PartsURL}, "part_code", "part_name", "part_supplier", "unit_price", "stock", "spec")
	if err != nil {
		return err
	}
	stock := stockReader{list: l, style: style}
	return l.each(func(row sheet.Row) {
		text := func(key string) string { return l.text(row, key) }
		p := part{
			Code: text("part_code"), Name: text("part_name"), Supplier: text("part_supplier"),
			UnitPrice: text("unit_price"), Stock: text("stock"), Spec: text("spec"),
		}
		var problem error
		if p.count, problem = stock.read(row); problem != nil {
			p.Problem = l.Errorf(row.Line, "the stock %w", problem).Error()
		}
		visit(p)
	})
}
