package cell

import "strings"

// The longer words come first.
var myriads = []struct {
	word   string
	digits int32
}{{"万亿", 12}, {"千万", 7}, {"百万", 6}, {"万", 4}, {"萬", 4}, {"亿", 8}, {"億", 8}}

// InFull multiplies out a number in 万 or 亿, so that 1.5万元 is 15000 in ¥. It reports whether v is such a number.
func (v Value) InFull() (Value, bool) {
	for _, m := range myriads {
		if unit, ok := strings.CutPrefix(v.Unit, m.word); ok && !scales(unit) {
			v.Number, v.Unit = Exactly(v.Number.decimal().Shift(m.digits)), unit
			if currency := Currency(unit); currency != "" {
				v.Unit = currency
			}
			return v, true
		}
	}
	return v, false
}

// NamesScale reports whether a heading, such as 金额(万元), may make the bare numbers under it stand for larger ones.
func NamesScale(heading string) bool { return strings.ContainsAny(heading, "千万萬亿億") }
