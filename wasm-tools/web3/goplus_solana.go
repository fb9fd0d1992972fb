package web3

import (
	"maps"
	"slices"
	"strings"

	"github.com/shopspring/decimal"
)

// transferFee weighs the highest of a Solana token's fee and those that are scheduled.
func (r *report) transferFee(found findings) {
	fees, told := found["transfer_fee"].(map[string]any)
	if told && len(fees) == 0 { // That says that there is none.
		return
	}
	scheduled, isList := fees["scheduled_fee_rate"].([]any)
	if one := fees["scheduled_fee_rate"]; !isList && one != nil {
		scheduled = []any{one}
	}
	highest, known := feeRate(fees["current_fee_rate"])
	if !known {
		r.lacks("the tax on each transfer")
	}
	what := "each transfer is"
	for _, fee := range scheduled {
		if share, known := feeRate(fee); !known {
			r.lacks("a tax that is scheduled")
		} else if share.GreaterThan(highest) {
			highest, what = share, "each transfer is scheduled to be"
		}
	}
	r.tax(highest, what)
}

// feeRate gives a share. Editions of GoPlus's docs write 2% as 0.02 and as 200, and no share is over 1.
func feeRate(fee any) (share decimal.Decimal, known bool) {
	object, _ := fee.(map[string]any)
	share, unknown := decimal.NewFromString(findings(object).text("fee_rate"))
	if share.GreaterThan(decimal.NewFromInt(1)) {
		share = share.Shift(-4)
	}
	return share, unknown == nil
}

// makers weighs those who made a Solana token, and those whom its flags name as having power over it.
func (r *report) makers(found findings) {
	const creator = "its creator is known to be malicious"
	switch creators := []any{found["creators"], found["creator"]}; { // GoPlus has used both names.
	case malicious(creators):
		r.add(dangerous, creator)
	case found.text("creators|creator") == "":
		r.lacks("whether " + creator)
	}
	if slices.ContainsFunc(solanaFlags, func(f flag) bool { key, _, _ := strings.Cut(f.path, "."); return malicious(found[key]) }) {
		r.add(dangerous, "someone with power over it is known to be malicious")
	}
}

// malicious reports whether an address is marked so, anywhere within a value.
func malicious(value any) bool {
	inner, _ := value.([]any)
	if object, isObject := value.(map[string]any); isObject {
		if findings(object).text("malicious_address") == "1" {
			return true
		}
		inner = slices.Collect(maps.Values(object))
	}
	return slices.ContainsFunc(inner, malicious)
}
