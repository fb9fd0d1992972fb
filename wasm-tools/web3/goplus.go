package web3

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/shopspring/decimal"

	"github.com/hubbub/hubbub/wasm-tools/web3/chain"
)

// findings are GoPlus's about one token or address.
type findings map[string]any

// text gives what stands under a path of keys, or under the first of several paths, or "".
func (f findings) text(paths string) string {
	for path := range strings.SplitSeq(paths, "|") {
		var value any = map[string]any(f)
		for key := range strings.SplitSeq(path, ".") {
			object, _ := value.(map[string]any)
			value = object[key]
		}
		if list, isList := value.([]any); isList {
			return fmt.Sprint(len(list))
		} else if value != nil {
			return fmt.Sprint(value)
		}
	}
	return ""
}

// goPlus gives a result, and whether that is whole. It reports all failures with the status 200.
func goPlus(ctx context.Context, path string, query url.Values) (result findings, whole bool, err error) {
	const success, partial, throttled = 1, 2, 4029
	type wrapper struct {
		Code    int
		Message string
		Result  any
	}
	answer, err := get(ctx, service{"GoPlus", "goplus_url"}, "/api/v1"+path, query, func(answer wrapper) error {
		switch answer.Code {
		case success, partial:
			return nil
		case throttled: // It counts by the minute, so a second's wait would only spend more of that.
			return errors.New(chain.ErrThrottled.Error())
		}
		return refused(answer.Code, answer.Message)
	})
	result, _ = answer.Result.(map[string]any)
	return result, answer.Code == success, err
}

func tokenSecurity(ctx context.Context, in target) (report, error) {
	c, token, err := in.find()
	if err != nil {
		return report{}, err
	}
	return inspect(ctx, c, token).judged(), nil
}

// inspect never fails: a check that could not be made is in the report.
func inspect(ctx context.Context, c chain.Chain, token string) *report {
	r, path, key, flags := newReport(token), "/solana/token_security", token, solanaFlags
	if c.EVM() {
		path, key, flags = fmt.Sprintf("/token_security/%d", c.ID), strings.ToLower(token), evmFlags
	}
	all, whole, err := goPlus(ctx, path, url.Values{"contract_addresses": {key}})
	found, _ := all[key].(map[string]any)
	if !r.take(found, whole, err, flags) {
		return r
	}
	if c.EVM() {
		r.tradeTax(found, "buy_tax", "buying")
		r.tradeTax(found, "sell_tax", "selling")
	} else {
		r.transferFee(found)
		r.makers(found)
	}
	if other := findings(found).text("other_potential_risks"); other != "" {
		r.add(risky, "GoPlus adds: "+chain.Label(other, 300))
	}
	return r
}

func addressRisk(ctx context.Context, in target) (report, error) {
	c, address, err := in.find()
	if err != nil {
		return report{}, err
	}
	id := c.Name
	if c.EVM() {
		id = fmt.Sprint(c.ID)
	}
	r := newReport(address)
	found, whole, err := goPlus(ctx, "/address_security/"+address, url.Values{"chain_id": {id}})
	r.take(found, whole, err, addressFlags)
	return r.judged(), nil
}

// take reports whether there were findings to take.
func (r *report) take(found findings, whole bool, err error, flags []flag) bool {
	if err != nil || len(found) == 0 {
		r.lacks("everything: " + cmp.Or(err, errors.New("GoPlus has nothing on this address")).Error())
		return false
	} else if !whole {
		r.lacks("what GoPlus is still working on; ask again in 15 seconds")
	}
	for _, f := range flags {
		switch value, unknown := decimal.NewFromString(found.text(f.path)); {
		case f.rare && found.text(f.path) == "":
			r.NoEvidence = append(r.NoEvidence, "whether "+f.reason)
		case unknown != nil:
			r.lacks("whether " + f.reason)
		case f.raised(value.IntPart()):
			r.add(f.points, f.reason)
		}
	}
	return true
}

func (r *report) tradeTax(found findings, path, on string) {
	share, unknown := decimal.NewFromString(found.text(path))
	if unknown != nil {
		r.lacks("the tax on " + on)
	}
	r.tax(share, on+" is")
}

func (r *report) tax(share decimal.Decimal, what string) {
	if percent := share.Shift(2); percent.IsPositive() {
		r.add(int(min(2*percent.Ceil().IntPart(), 100)), fmt.Sprintf("%s taxed at %s%%", what, percent))
	}
}
