package procurement

import (
	"cmp"
	"context"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/table/sheet"
)

type supplierQuery struct {
	Keyword string `json:"keyword,omitempty" jsonschema:"Words of a supplier's name, or one or more codes. Default: all suppliers."`
	Status  string `json:"status,omitempty" jsonschema:"Only suppliers with this status, as the list writes it. Default: any."`
	Offset  int    `json:"offset,omitempty" jsonschema:"The next_offset of the previous result."`
}

type supplier struct {
	Code            string `json:"code"`
	Name            string `json:"name"`
	Rating          string `json:"rating"`
	CreditScore     string `json:"credit_score"`
	QualityPassRate string `json:"quality_pass_rate"`
	OnTimeRate      string `json:"on_time_rate"`
	LeadTimeDays    string `json:"lead_time_days"`
	PriceLevel      string `json:"price_level"`
	Status          string `json:"status"`
}

func searchSuppliers(ctx context.Context, q supplierQuery) (none page[supplier], _ error) {
	set, settingsErr := sdk.Settings[settings](ctx)
	found, err := newSearch[supplier](q.Keyword, "status", q.Status, q.Offset)
	if err := cmp.Or(settingsErr, err); err != nil {
		return none, err
	}
	l, err := set.open(ctx, source{set.Suppliers, set.SuppliersURL}, "supplier_code", "supplier_name", "rating", "credit_score",
		"quality_pass_rate", "on_time_rate", "lead_time_days", "price_level", "status")
	if err != nil {
		return none, err
	}
	err = l.each(func(row sheet.Row) {
		text := func(key string) string { return l.text(row, key) }
		s := supplier{
			Code: text("supplier_code"), Name: text("supplier_name"), Rating: text("rating"), CreditScore: text("credit_score"),
			QualityPassRate: text("quality_pass_rate"), OnTimeRate: text("on_time_rate"), LeadTimeDays: text("lead_time_days"),
			PriceLevel: text("price_level"), Status: text("status"),
		}
		found.offer(s, s.Status, s.Code, s.Name)
	})
	return found.result("Leave out the keyword to list all suppliers, or use part_search to learn who sells a part."), err
}
