package table

import (
	"fmt"
	"strings"

	"github.com/hubbub/hubbub/wasm-tools/table/cell"
	"github.com/hubbub/hubbub/wasm-tools/table/sheet"
)

// maxNamed is how many rows of each role a note names.
const maxNamed = 10

const keepThem = "set keep_total_rows if any is data"

var asideNotes = [...]string{
	sheet.Lone:     "kept as data, but may be headings or footers: %s: count a column, and not rows, to pass over them",
	sheet.Doubtful: "kept as data, but may be totals or balances: %s: leave them out with where if they are",
	sheet.Sum:      "left out as sums of the rows above: %s: " + keepThem,
	sheet.Total:    "left out as totals: %s: " + keepThem,
	sheet.SignOff:  "left out as sign-offs: %s: " + keepThem,
	sheet.Repeat:   "left out as repeats of the header: %s: " + keepThem,
}

// aside gathers the rows of one role that is not an entry's.
type aside struct {
	line, count int
	named       []string
}

func (a *aside) add(row sheet.Row) {
	if a.count++; a.count == 1 {
		a.line = row.Line
	}
	switch {
	case a.count > maxNamed:
	case row.Label == "":
		a.named = append(a.named, fmt.Sprintf("line %d", row.Line))
	default:
		a.named = append(a.named, fmt.Sprintf("%s (line %d)", cell.Quote(row.Label), row.Line))
	}
}

// rows gives the rows of data, and any other whose label a condition asks for. It notes all that are not plain entries.
func (s *source) rows(yield func(sheet.Row, error) bool) {
	if s.keepTotalRows {
		s.Rows(yield)
		return
	}
	var asides [len(asideNotes)]aside
	for row, err := range s.Judged {
		if row.Role != sheet.Entry && (row.Label == "" || !s.asked[cell.Fold(row.Label)]) {
			if asides[row.Role].add(row); row.Role >= sheet.Sum {
				continue
			}
		}
		if !yield(row, err) {
			return
		}
	}
	for role, a := range asides {
		list := strings.Join(a.named, ", ")
		if a.count > maxNamed {
			list += fmt.Sprintf(" and %d more", a.count-maxNamed)
		}
		if a.count > 0 {
			s.note("", a.line, asideNotes[role], list)
		}
	}
}
