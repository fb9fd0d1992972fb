package negotiator

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/table/cell"
)

// talk is where the negotiation stands.
type talk struct {
	initiator bool
	// request is the buyer's first offer, and quoted the seller's first answer to it.
	request, quoted offer
	// Each side's last two offers.
	ours, oursBefore     offer
	theirs, theirsBefore offer
	// answers counts their offers that came after one of ours.
	answers int
	// pending is the type of their last message, if it is sound and we have yet to answer it.
	pending string
	// problem is what is wrong with their last message, and resumed says that our person has seen it.
	problem error
	resumed bool
}

// replay checks each of their messages against what stood at the time, so one that was refused never counts.
func replay(list *priceList, messages []*sdk.Message) talk {
	t, started := talk{initiator: true}, false
	for _, m := range messages {
		if m.Origin == sdk.OriginPerson || m.Type == sdk.TypeHandoff {
			t.resumed = t.resumed || m.Origin != sdk.OriginPeer
			continue
		}
		if !started {
			t.initiator, started = m.Origin == sdk.OriginSelf, true
		}
		t.pending, t.problem, t.resumed = "", nil, false
		o, err := parseOffer(m.Data)
		if m.Origin == sdk.OriginSelf {
			if err == nil && len(o.lines) > 0 {
				t.oursBefore, t.ours = t.ours, o
				t.noteFirst(o, list.role == buy)
			}
			continue
		}
		kind := cmp.Or(m.Type, sdk.TypeMessage)
		if t.problem = err; err == nil {
			t.problem = t.check(list, kind, o)
		}
		if t.problem != nil {
			continue
		}
		if t.pending = kind; len(o.lines) > 0 {
			t.theirsBefore, t.theirs = t.theirs, o
			t.noteFirst(o, list.role == sell)
			t.answers += min(1, len(t.ours.lines))
		}
	}
	// The list may have changed since we made the offer that they accept.
	if t.pending == sdk.TypeDecision {
		if t.problem = list.covers(t.theirs); t.problem != nil {
			t.pending = ""
		}
	}
	return t
}

func (t *talk) noteFirst(o offer, fromBuyer bool) {
	if fromBuyer && len(t.request.lines) == 0 {
		t.request = o
	} else if !fromBuyer && len(t.request.lines) > 0 && len(t.quoted.lines) == 0 {
		t.quoted = o
	}
}

// check finds what no honest answer to our last offer would do. An offer that names no currency is taken
// to be in ours, which each of our messages names.
func (t *talk) check(list *priceList, kind string, o offer) error {
	switch {
	case o.role == list.role:
		return fmt.Errorf("they want to %s too", o.role)
	case o.currency != "" && list.currency == "":
		return fmt.Errorf("its prices are in %s, and our price list names no currency (write the list's own in a header, as in \"price (USD)\", and resume)", o.currency)
	case o.currency != "" && o.currency != list.currency:
		return fmt.Errorf("its prices are in %s, not in %s", o.currency, list.currency)
	case kind == sdk.TypeMessage && o.role == sell && len(o.lines) == 0:
		return nil
	case kind != sdk.TypeProposal && kind != sdk.TypeDecision:
		return errors.New("it is neither a proposal nor a decision")
	case len(o.lines) == 0:
		return errors.New("it lists no items")
	case len(t.ours.lines) == 0 && kind == sdk.TypeProposal:
		return nil
	}
	for _, l := range o.lines {
		if err := t.checkLine(list.role, kind, l); err != nil {
			return err
		}
	}
	return nil
}

func (t *talk) checkLine(r role, kind string, l line) error {
	name := cell.Quote(l.name)
	ours, offered := t.ours.byKey[l.key]
	before, repeated := t.theirs.byKey[l.key]
	shortStock := r == buy && kind == sdk.TypeProposal && t.answers == 0 && l.quantity.LessThan(ours.quantity)
	switch {
	case !offered:
		return fmt.Errorf("%s is not in our last offer", name)
	case !l.quantity.Equal(ours.quantity) && !shortStock:
		return fmt.Errorf("it changes the quantity of %s from %s to %s", name, ours.quantity, l.quantity)
	case kind == sdk.TypeDecision && !l.price.Equal(ours.price):
		return fmt.Errorf("it accepts %s at %s, but we offered %s", name, cents(l.price), cents(ours.price))
	case repeated && r.cost(l.price).GreaterThan(r.cost(before.price)) && r.cost(l.price).GreaterThan(r.cost(ours.price)):
		return fmt.Errorf("it goes back on the price of %s, from %s to %s", name, cents(before.price), cents(l.price))
	}
	return nil
}

func (l *priceList) covers(order offer) error {
	for _, each := range order.lines {
		it := l.byKey[each.key]
		if it == nil || !l.allows(it, each.price) || it.quantity != nil && each.quantity.GreaterThan(*it.quantity) {
			return fmt.Errorf("it accepts our offer for %s, which the price list does not allow now", cell.Quote(each.name))
		}
	}
	return nil
}
