package cell

import (
	"bytes"
	"cmp"
	"strconv"

	"github.com/shopspring/decimal"
)

const (
	places  = 6
	perUnit = 1_000_000
	// maxSmall is so far inside an int64 that two small amounts add without overflow.
	maxSmall = 1e18
)

// Amount is an exact number. Most fit a count of millionths, which needs no
// allocation: in WASM that is what lets a million rows be totalled in time.
type Amount struct {
	millionths int64
	large      *decimal.Decimal
}

// Whole makes an Amount of a whole number of up to 12 digits.
func Whole(n int64) Amount { return Amount{millionths: n * perUnit} }

// Exactly makes an Amount of any number.
func Exactly(d decimal.Decimal) Amount {
	if scaled := d.Shift(places); scaled.IsInteger() && scaled.NumDigits()+int(max(0, scaled.Exponent())) <= 18 {
		return Amount{millionths: scaled.IntPart()}
	}
	return Amount{large: &d}
}

func (a Amount) decimal() decimal.Decimal {
	if a.large != nil {
		return *a.large
	}
	return decimal.New(a.millionths, -places)
}

func (a Amount) float() float64 {
	if a.large != nil {
		return a.large.InexactFloat64()
	}
	return float64(a.millionths) / perUnit
}

// String has no exponent, and no zeros at the end of a fraction.
func (a Amount) String() string { return a.decimal().String() }

// Round rounds to a number of decimal places.
func (a Amount) Round(places int32) decimal.Decimal { return a.decimal().Round(places) }

// Add gives a + b.
func (a Amount) Add(b Amount) Amount {
	if sum := a.millionths + b.millionths; a.large == nil && b.large == nil && -maxSmall < sum && sum < maxSmall {
		return Amount{millionths: sum}
	}
	sum := a.decimal().Add(b.decimal())
	return Amount{large: &sum}
}

// Average divides a sum by a count, to ten more decimal places than the sum has.
func (a Amount) Average(count int64) Amount {
	sum := decimal.RequireFromString(a.String())
	return Exactly(sum.DivRound(decimal.NewFromInt(count), max(0, -sum.Exponent())+10))
}

// Compare gives the sign of a - b.
func (a Amount) Compare(b Amount) int {
	if a.large == nil && b.large == nil {
		return cmp.Compare(a.millionths, b.millionths)
	}
	return a.decimal().Cmp(b.decimal())
}

// appendKey writes the sign, then the place of the first digit, then the digits.
func (a Amount) appendKey(key []byte) []byte {
	var room [20]byte
	digits, exponent := strconv.AppendInt(room[:0], a.millionths, 10), -places
	if a.large != nil {
		digits, exponent = a.large.Coefficient().Append(nil, 10), int(a.large.Exponent())
	}
	negative := digits[0] == '-'
	if negative {
		digits = digits[1:]
	}
	if digits[0] == '0' {
		return append(key, 0x80)
	}
	start, first := len(key), 1<<15+len(digits)+exponent
	key = append(append(append(key, 0xff, byte(first>>8), byte(first)), bytes.TrimRight(digits, "0")...), 0)
	if negative {
		invert(key[start:])
	}
	return key
}

func invert(key []byte) {
	for i := range key {
		key[i] = ^key[i]
	}
}
