package sheet

import (
	"slices"
	"strconv"
)

// Role is what a row is to its table.
type Role int

// The roles of a row. Those from Sum on are not data.
const (
	Entry Role = iota
	// Lone has one text and nothing else, as a heading or a footer has.
	Lone
	// Doubtful looks like a total, but its figures do not bear that out.
	Doubtful
	// Sum is a total by its figures, with a label that a firm or an item could have, or with none.
	Sum
	// Total is one by its label.
	Total
	// SignOff says who made the report, or when.
	SignOff
	// Repeat is the header again, as on each page of a report.
	Repeat
)

// Judged gives Rows with their Role and Label.
func (s *Sheet) Judged(yield func(Row, error) bool) {
	j := judge{Sheet: s, above: make([]string, len(s.Header.Cells)), blanks: make([]int, len(s.Header.Cells))}
	rows(j.run)(yield)
}

// judge tells the entries of a file from its other rows.
type judge struct {
	*Sheet
	// above is the last entry, and blanks counts the entries that leave each column empty.
	above   []string
	blanks  []int
	entries int
	// decided counts the rows of every role.
	decided int
	// ledger is nil until a row needs weighing, since reading every figure would slow a large file.
	ledger *ledger
	// These say that the file has totals of a form, which speaks for the next of that form.
	hasBare, hasUnlabelled bool
}

func (j *judge) run(emit func(Row) bool) error {
	// A row named Total waits for the next: a firm has entries right below it, and a total seldom has.
	var held Row
	for row, err := range j.Rows {
		if err != nil {
			return err
		}
		l := j.look(&row)
		if held.Cells != nil {
			if row.Role == Entry && l.weight == unlabelled && row.follows(held.Line) {
				held.Role = Doubtful
			}
			if more, err := j.decide(held, findLabel(held), emit); !more {
				return err
			}
			held = Row{}
		}
		if l.weight == bare && !j.hasBare && j.entries > 0 && j.gaps(row) == 0 {
			held = row
			held.Cells, held.literal = slices.Clone(row.Cells), slices.Clone(row.literal)
		} else if more, err := j.decide(row, l, emit); !more {
			return err
		}
	}
	if held.Cells != nil {
		emit(held)
	}
	return nil
}

// look gives a row the role that it has by itself.
func (j *judge) look(row *Row) label {
	l := findLabel(*row)
	switch first := row.firstFilled(); {
	case row.Cells[first] == j.Header.Cells[first] && j.repeatsHeader(*row):
		row.Role, l = Repeat, label{}
	case row.isSignOff():
		row.Role, row.Label, l = SignOff, row.Cells[first], label{}
	case l.weight >= bare:
		row.Role, row.Label = Total, row.Cells[l.column]
	case l.weight > unlabelled:
		row.Role, row.Label = Doubtful, row.Cells[l.column]
	case first == 0 && len(row.Cells) > 2 && extent(*row) == 1 && isLabel(row.Cells[0]):
		row.Role, row.Label = Lone, row.Cells[0]
	}
	return l
}

func (j *judge) repeatsHeader(row Row) bool {
	for i, text := range row.Cells {
		if text != "" && text != j.Header.Cells[i] && i > 0 {
			return false
		}
	}
	return filled(row) > 1
}

// decide weighs a row that may be a total, takes account of it, and emits it.
func (j *judge) decide(row Row, l label, emit func(Row) bool) (more bool, err error) {
	gaps := j.gaps(row)
	if row.Role == Entry && gaps > 0 && j.isStripped(row, gaps) {
		row.Role = Doubtful
	}
	if row.Role == Doubtful {
		if row.Role, err = j.weigh(row, l, gaps); err != nil {
			return false, err
		}
	}
	j.hasBare = j.hasBare || l.weight == bare && row.Role == Total
	j.hasUnlabelled = j.hasUnlabelled || l.weight == unlabelled && row.Role == Sum
	if j.decided++; j.ledger != nil {
		j.ledger.record(row)
	}
	if row.Role == Entry {
		j.entries++
		for i, text := range row.Cells {
			if j.above[i] = text; text == "" {
				j.blanks[i]++
			}
		}
	}
	return emit(row), nil
}

// gaps counts the cells that a row leaves empty, and that most entries fill.
func (j *judge) gaps(row Row) (n int) {
	for i, text := range row.Cells {
		if text == "" && 4*j.blanks[i] < j.entries {
			n++
		}
	}
	return n
}

// isStripped reports whether a row has figures but no words of its own, as a total with no label has.
// One that repeats words from above must lack more than one cell, which might be a remark.
func (j *judge) isStripped(row Row, gaps int) bool {
	lacksName, hasFigure := row.Cells[0] == "", false
	for i, text := range row.Cells {
		if text != "" && text != j.above[i] && !isNumber(text) && !isFiller(text) {
			return false
		}
	}
	for i, text := range row.Cells {
		switch {
		case text == "":
			lacksName = lacksName || j.above[i] != "" && !isNumber(j.above[i])
		case isNumber(text):
			hasFigure = true
		case gaps < 2 && !isFiller(text):
			return false
		}
	}
	return lacksName && hasFigure && !j.isNumbered(row)
}

// isNumbered reports whether a row goes on with a count in the first column, where 3 is also the sum of 1 and 2.
func (j *judge) isNumbered(row Row) bool {
	last, err := strconv.Atoi(j.above[0])
	return err == nil && row.Cells[0] == strconv.Itoa(last+1)
}

// catchUp starts the ledger, by reading again the rows that have been decided.
// None of them needed it, so look alone tells which are data.
func (j *judge) catchUp() error {
	if j.ledger != nil {
		return nil
	}
	j.ledger = newLedger(len(j.Header.Cells))
	left := j.decided
	for row, err := range j.Rows {
		if left--; err != nil || left < 0 {
			return err
		}
		j.look(&row)
		j.ledger.record(row)
	}
	return nil
}

// weigh looks for a run of rows, ending just above a doubtful one, that its figures add up. Figures that
// do speak for a total. Those that do not, and words or dates of its own, speak against.
func (j *judge) weigh(row Row, l label, gaps int) (Role, error) {
	figures, own := j.figures(row, l, gaps > 0 && !j.isNumbered(row))
	if own > len(figures) && l.weight != bare {
		return Doubtful, nil
	}
	if err := j.catchUp(); err != nil {
		return Doubtful, err
	}
	named := l.weight >= plain || l.group != "" && slices.ContainsFunc(j.above, func(text string) bool { return words(text) == l.group })
	for run := range j.ledger.runs(l.group, named || gaps > 0) {
		agree, against := run.check(figures, l.average)
		against += own
		// One row is too easily equalled, and a tie too easily had, unless the label or the row's shape helps.
		ample, helped := agree > against && run.entries > 1, agree > against || agree == against && run.entries > 1
		switch {
		case agree == 0:
		case l.weight == bare, helped && (named || run.named):
			return Total, nil
		case ample, helped && own == 0 && gaps > 0 && (l.weight == loose || j.hasUnlabelled):
			return Sum, nil
		}
	}
	return Doubtful, nil
}
