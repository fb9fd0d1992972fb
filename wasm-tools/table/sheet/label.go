package sheet

import (
	"slices"
	"strings"

	"github.com/hubbub/hubbub/wasm-tools/table/cell"
)

// weight is how strongly a cell's words say that its row is a total.
type weight int

const (
	unlabelled weight = iota
	loose             // Total sales, and also Total station
	plain             // Sum: the figures must still bear it out
	bare              // Total, which is also a firm
	certain           // Subtotal
)

// phrases have one weight as a whole cell, and another at the start or end of a longer one.
var phrases = []struct {
	alone, joined weight
	texts         []string
}{
	{certain, plain, []string{
		"subtotal", "subtotals", "sub total", "grand total", "grand totals", "overall result",
		"zwischensumme", "gesamtsumme", "gesamtergebnis", "sous total", "total général", "total general",
	}},
	{bare, loose, []string{"total", "totals", "totale", "totaal", "summe"}},
	{plain, plain, []string{"opening balance", "beginning balance", "closing balance", "ending balance"}},
	{plain, loose, []string{"ergebnis", "gesamt"}},
	{loose, loose, []string{"average"}},
	{plain, unlabelled, []string{"sum", "result", "gross profit", "net income", "net operating income", "net profit"}},
}

// How the phrases start and end spares nearly every cell of a file from being folded.
var phraseEdges = func() (edges [1 << 12]bool) {
	for _, group := range phrases {
		for _, text := range group.texts {
			edges[edge(text)], edges[edge(text[max(0, len(text)-4):])] = true, true
			edges[edge(strings.ReplaceAll(text, " ", "-"))] = true
		}
	}
	return edges
}()

// edge hashes the first four bytes of a text that has at least three, in either case.
func edge(text string) uint32 {
	last := text[min(3, len(text)-1)]
	return (uint32(text[0]) | uint32(text[1])<<8 | uint32(text[2])<<16 | uint32(last)<<24 | 0x20202020) * 2654435761 >> 20
}

// label is a cell that may say that its row is a total.
type label struct {
	weight  weight
	column  int
	average bool
	// group has the rest of its words: the east of East Total.
	group string
}

// findLabel gives the first label that has a figure to go with it, or that alone settles its row. With none, its column is -1.
func findLabel(r Row) label {
	first := r.firstFilled()
	if at := chineseTotal(r); at >= 0 {
		return label{weight: certain, column: at}
	}
	for i := first; i < len(r.Cells); i++ {
		text := r.Cells[i]
		l := label{weight: plain}
		if i > first || text[0] != '*' || strings.Trim(text, "*") != "" { // SAP stars its totals
			if len(text) < 3 {
				continue
			}
			last := text[len(text)-1]
			if !phraseEdges[edge(text)] && !phraseEdges[edge(text[max(0, len(text)-4):])] && last != ':' && (last != ')' || text[0] == '(') {
				continue
			}
			l = readLabel(text)
		}
		if i > first || l.weight == bare && !areFigures(r.Cells[i+1:]) {
			l.weight = min(l.weight, plain)
		}
		if l.column = i; l.weight >= bare || l.weight > unlabelled && hasFigure(r, i) {
			return l
		}
	}
	return label{column: -1}
}

// hasFigure reports whether a figure follows a label. One before it will do in a row that is not full.
func hasFigure(r Row, label int) bool {
	return slices.ContainsFunc(r.Cells[label+1:], isNumber) || slices.Contains(r.Cells, "") && slices.ContainsFunc(r.Cells, isNumber)
}

func readLabel(text string) (l label) {
	text = words(text)
	for _, group := range phrases {
		if slices.Contains(group.texts, text) {
			return label{weight: group.alone, average: text == "average"}
		}
		for _, phrase := range group.texts {
			rest, found := strings.CutPrefix(text, phrase)
			if found = found && rest[0] == ' '; !found {
				rest, found = strings.CutSuffix(text, phrase)
				found = found && rest[len(rest)-1] == ' '
			}
			if found && group.joined > l.weight {
				l = label{weight: group.joined, average: phrase == "average", group: strings.TrimPrefix(strings.TrimSpace(rest), "for ")}
			}
		}
	}
	return l
}

// words folds a label, without its hyphens or what follows a colon or a bracket.
func words(text string) string {
	text = cell.Fold(strings.ReplaceAll(text, "-", " "))
	if end := strings.IndexAny(text, ":("); end >= 0 {
		return strings.TrimSpace(text[:end])
	}
	return text
}

func isNumber(text string) bool {
	_, ok := cell.Readings(text)
	return ok
}

// isFiller reports whether a cell is one that a total has as readily as an entry: nothing, a dash,
// a currency, or the side of a ledger's balance.
func isFiller(text string) bool {
	return cell.IsMissing(text) || strings.Trim(text, "-—") == "" || text == "借" || text == "贷" || text == "平" || cell.Currency(text) != ""
}

func areFigures(cells []string) bool {
	return !slices.ContainsFunc(cells, func(text string) bool { return !isFiller(text) && !cell.IsFigure(text) })
}
