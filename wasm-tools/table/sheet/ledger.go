package sheet

import (
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/hubbub/hubbub/wasm-tools/table/cell"
)

const (
	// maxMarked bounds the sums that a ledger's marks hold together.
	maxMarked = 1 << 15
	// In a statement, an account may have both an amount and accounts below it, so any row may start
	// a run. Statements are short.
	statementRows = 1000
)

// ledger keeps each column's running sum, and what that was wherever a run of rows may start.
// It only finds totals, so floats will do, and it follows both decimal marks instead of settling one.
type ledger struct {
	sums    [][2]float64
	entries int
	line    int
	marks   []mark
	// afterDoubt is where the last doubtful row ended, in case that was a total.
	afterDoubt mark
	// broken says that the last row was no data.
	broken bool
}

type mark struct {
	sums    [][2]float64
	entries int
	// name is the first cell of the row that starts here. A mark that is not at a break serves only a label with that name.
	name    string
	atBreak bool
}

func newLedger(columns int) *ledger { return &ledger{sums: make([][2]float64, columns), broken: true} }

func (l *ledger) record(row Row) {
	heads := row.Role <= Doubtful && extent(row) == 1 && isLabel(row.Cells[0])
	atBreak := l.broken || heads || !row.follows(l.line)
	if l.line, l.broken = row.Line, row.Role >= Sum; l.broken {
		return
	}
	if atBreak || l.entries < statementRows {
		if len(l.marks)*len(l.sums) > maxMarked {
			l.marks = slices.Delete(l.marks, 1, len(l.marks)/2) // a grand total needs the first
		}
		name := row.Cells[row.firstFilled()]
		l.marks = append(l.marks, mark{slices.Clone(l.sums), l.entries, strings.Clone(words(name[:min(len(name), 200)])), atBreak})
	}
	if heads {
		return
	}
	if l.entries++; l.entries == statementRows {
		l.marks = slices.DeleteFunc(l.marks, func(m mark) bool { return !m.atBreak })
	}
	for i, text := range row.Cells {
		if number, ok := cell.Readings(text); ok {
			l.sums[i][0] += number[0]
			l.sums[i][1] += number[1]
		}
	}
	if row.Role == Doubtful {
		l.afterDoubt = mark{sums: append(l.afterDoubt.sums[:0], l.sums...), entries: l.entries}
	}
}

// run is the entries between a mark and now.
type run struct {
	from, to [][2]float64
	entries  int
	named    bool
}

// runs gives those that a label may total.
func (l *ledger) runs(group string, sinceDoubt bool) iter.Seq[run] {
	return func(yield func(run) bool) {
		if m := l.afterDoubt; sinceDoubt && m.sums != nil && m.entries < l.entries && !yield(run{m.sums, l.sums, l.entries - m.entries, false}) {
			return
		}
		for _, m := range slices.Backward(l.marks) {
			named := group != "" && m.name == group
			if (named || m.atBreak) && m.entries < l.entries && !yield(run{m.sums, l.sums, l.entries - m.entries, named}) {
				return
			}
		}
	}
}

// figure is a number in a row that may be a total.
type figure struct {
	column int
	number [2]float64
	// optional says that a total need not add it up: it is a rate, or the same as above.
	optional bool
}

// figures gives the numbers after a row's label, or on either side, and counts its other cells that are not
// as in the entry above. A name or a code before the label counts twice, since the label then only describes it.
func (j *judge) figures(row Row, l label, eitherSide bool) (figures []figure, own int) {
	for i, text := range row.Cells {
		if number, ok := cell.Readings(text); ok && (eitherSide || i > l.column) {
			figures = append(figures, figure{i, number, text == j.above[i] || strings.HasSuffix(text, "%")})
		} else if i != l.column && text != j.above[i] && !isFiller(text) {
			if own++; i < l.column && !isDate(text) {
				own++
			}
		}
	}
	return figures, own
}

// check counts the figures that a run adds up to, and those that it should and does not.
// Zeros are too common to count, unless there is nothing else.
func (r run) check(figures []figure, average bool) (agree, against int) {
	zeros := 0
	for _, f := range figures {
		switch fits := r.fits(f, 0, average) || r.fits(f, 1, average); {
		case fits && f.number[0] == 0:
			zeros++
		case fits:
			agree++
		case !f.optional:
			against++
		}
	}
	if zeros == len(figures) {
		return zeros, 0
	}
	return agree, against
}

// fits allows for a spreadsheet that adds exact values and shows them rounded.
func (r run) fits(f figure, reading int, average bool) bool {
	to, entries := r.to[f.column][reading], float64(r.entries)
	sum, shown := to-r.from[f.column][reading], f.number[reading]
	step := 0.01
	if sum == math.Round(sum) && shown == math.Round(shown) {
		step = 1
	}
	if average {
		sum /= entries
	}
	return math.Abs(sum-shown) <= min(step*(entries-1), math.Abs(shown)/500)+math.Abs(to)*1e-12+1e-9
}
