package negotiator

import (
	"fmt"
	"hash/crc32"
	"strings"

	"github.com/shopspring/decimal"
)

// lastOffer is how many messages must follow an offer for it to be accepted and confirmed.
const lastOffer = 2

// cost turns a price into a number that this side wants to be low, and back
// again. So one strategy serves both roles: to concede is to go up.
func (r role) cost(price decimal.Decimal) decimal.Decimal {
	if r == sell {
		return price.Neg()
	}
	return price
}

// nextPrice answers their price for one item. It is their own price when we
// agree to it, and never beyond the limit. It reports false to drop the item.
func nextPrice(r role, it *item, t talk, their line, patience, left int) (decimal.Decimal, bool) {
	theirs, limit := r.cost(their.price), r.cost(it.limit)
	acceptable := theirs.LessThanOrEqual(limit)
	our, offered := t.ours.byKey[their.key]
	switch {
	case left < lastOffer:
		return their.price, acceptable
	case !offered && left == lastOffer:
		return r.cost(decimal.Min(limit, decimal.Max(theirs, r.cost(it.opening)))), true
	case !offered:
		return it.opening, true
	}

	ours := decimal.Min(r.cost(our.price), limit)
	theirMove, known := moved(t.theirsBefore, their)
	// A negotiator moves in every turn until it is at its limit, so this gap will not close.
	if !acceptable && ours.Equal(limit) && known && theirMove.IsZero() {
		return decimal.Zero, false
	}
	// steps counts the concessions that remain, this one included.
	steps := min(patience-t.answers+1, (left+1)/2)
	if steps <= 1 {
		return r.cost(decimal.Min(limit, theirs)), true
	}

	// Each step is smaller than the last, which tells the other side that the room is running out.
	share := 2 / float64(steps+1) * (0.9 + 0.2*it.quirk())
	if ourMove, _ := moved(t.oursBefore, our); known && ourMove.IsPositive() {
		share *= 0.7 + 0.3*min(1.5, theirMove.Div(ourMove).InexactFloat64())
	}
	step := limit.Sub(ours).Mul(decimal.NewFromFloat(share))
	gap := theirs.Sub(ours)
	if t.answers <= 2 {
		// A wide limit is no reason to give way at once.
		step = decimal.Min(step, gap.Mul(decimal.New(4, -1)))
	}
	places := it.places()
	next := ours.Add(decimal.Max(step.Round(places), decimal.New(1, -places)))
	if trifle := their.price.Shift(-2); acceptable && theirs.Sub(next).LessThanOrEqual(trifle) {
		return their.price, true
	}
	return r.cost(decimal.Min(next, limit)), true
}

// moved gives how far a side's price for an item has come since its earlier offer.
func moved(earlier offer, now line) (decimal.Decimal, bool) {
	before, ok := earlier.byKey[now.key]
	if !ok {
		return decimal.Zero, false
	}
	return now.price.Sub(before.price).Abs(), true
}

// quirk is from 0 to 1, and the same in every turn. It varies the pace from
// item to item, so that one division does not turn a concession into the limit.
func (it *item) quirk() float64 {
	return float64(crc32.ChecksumIEEE(fmt.Append(nil, it.limit))) / (1 << 32)
}

// places is how finely an item is priced: in cents, unless its own prices are finer.
func (it *item) places() int32 {
	_, opening, _ := strings.Cut(cents(it.opening), ".")
	_, limit, _ := strings.Cut(cents(it.limit), ".")
	return int32(max(len(opening), len(limit)))
}

// defaultOpening is for a buyer who names no target: 70% to 85% of the limit.
func (it *item) defaultOpening() decimal.Decimal {
	return it.limit.Mul(decimal.NewFromFloat(0.7 + 0.15*it.quirk())).RoundCeil(it.places())
}
