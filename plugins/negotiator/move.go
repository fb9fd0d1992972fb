package negotiator

import (
	"cmp"
	"slices"

	"github.com/shopspring/decimal"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/table/cell"
)

// intent is what a move does.
type intent int

const (
	invite  intent = iota // a seller asks what is wanted
	open                  // our first prices
	counter               // our next prices
	restate               // our last prices again
	accept                // their prices, for all that is still on the table
	confirm               // their acceptance of ours
	giveUp                // nothing is left on the table
)

// move is our next message, before it is put into words.
type move struct {
	intent intent
	lines  []line
	// request is what the buyer first asked for.
	request offer
	// leftOut names the items that the message should say are off the table.
	leftOut []string
	// reasons says, by key, why this move takes an item off the table.
	reasons map[string]string
}

// decide is the whole policy. left counts the messages that may follow this one.
func decide(list *priceList, t talk, patience, left int) move {
	m := move{request: t.request, reasons: map[string]string{}}
	switch {
	case t.pending == sdk.TypeDecision:
		m.intent, m.lines = confirm, t.theirs.lines
	case len(t.ours.lines) == 0 && list.role == buy:
		m.intent, m.lines = open, request(list, t, left)
	case t.pending == sdk.TypeProposal:
		m.answer(list, t, patience, left)
	case len(t.ours.lines) == 0:
		m.intent = invite
	default:
		m.intent = restate
		for _, l := range t.ours.lines {
			if it := m.supply(list, &l); it != nil {
				l.price = list.role.cost(decimal.Min(list.role.cost(l.price), list.role.cost(it.limit)))
				m.lines = append(m.lines, l)
			}
		}
	}
	if len(m.lines) == 0 && m.intent != invite {
		m.intent = giveUp
	}
	m.noteLeftOut(t)
	return m
}

// request is a buyer's first offer: its whole list.
func request(list *priceList, t talk, left int) []line {
	lines := make([]line, len(list.items))
	for i, it := range list.items {
		l := line{it.name, cell.Key(it.name), *it.quantity, it.opening}
		if left <= lastOffer {
			l.price = it.limit
		}
		if theirs, ok := t.theirs.byKey[l.key]; ok {
			l.price = decimal.Min(l.price, theirs.price)
		}
		lines[i] = l
	}
	return lines
}

// answer meets their proposal item by item, and accepts it when that changes nothing that is left.
func (m *move) answer(list *priceList, t talk, patience, left int) {
	m.intent = accept
	for _, theirs := range t.theirs.lines {
		l := theirs
		it := m.supply(list, &l)
		if it == nil {
			continue
		}
		if left == 0 && !l.quantity.Equal(theirs.quantity) {
			m.reasons[l.key] = "short of stock"
			continue
		}
		var ok bool
		if l.price, ok = nextPrice(list.role, it, t, theirs, patience, left); !ok {
			m.reasons[l.key] = "no agreement on price"
			continue
		}
		if ours, ok := t.ours.byKey[l.key]; ok {
			l.name = ours.name
		}
		if !l.price.Equal(theirs.price) || !l.quantity.Equal(theirs.quantity) {
			m.intent = counter
		}
		m.lines = append(m.lines, l)
	}
	if m.intent == counter && len(t.ours.lines) == 0 {
		m.intent = open
	}
}

// supply finds a line's item, and cuts its quantity to what the list allows.
// It gives nil when that is none.
func (m *move) supply(list *priceList, l *line) *item {
	it := list.byKey[l.key]
	switch {
	case it == nil:
		m.reasons[l.key] = "not on our list"
	case it.quantity == nil:
		return it
	case it.quantity.IsZero():
		m.reasons[l.key] = "out of stock"
	default:
		l.quantity = decimal.Min(l.quantity, *it.quantity)
		return it
	}
	return nil
}

// noteLeftOut names what this move drops, and at the end all that was asked for in vain.
func (m *move) noteLeftOut(t talk) {
	kept := make(map[string]bool, len(m.lines))
	for _, l := range m.lines {
		kept[l.key] = true
	}
	final := slices.Contains([]intent{accept, confirm, giveUp}, m.intent)
	for _, l := range t.request.lines {
		if reason := m.reasons[l.key]; !kept[l.key] && (final || reason != "") {
			m.leftOut = append(m.leftOut, l.name+" ("+cmp.Or(reason, t.fate(l.key))+")")
		}
	}
}

// fate says why an item left the table in an earlier message.
func (t talk) fate(key string) string {
	if _, priced := t.quoted.byKey[key]; priced {
		return "no agreement on price"
	}
	return "not offered"
}
