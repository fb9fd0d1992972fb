package sheet

import (
	"errors"
	"io/fs"
	"slices"
	"strconv"
	"strings"

	"github.com/hubbub/hubbub/wasm-tools/table/cell"
)

// The layout is judged from the first rows alone.
const (
	sampleRows = 60
	sampleSize = 1 << 20
)

// layout is one way to read a delimited file.
type layout struct {
	separator string
	sample    []Row
	header    int   // an index into sample
	err       error // what cut the sample short
}

// findLayout tries each separator. A tie goes to the one least likely to stand in a cell.
func findLayout(file File) (layout, error) {
	var best layout
	for i, separator := range []string{"\t", ";", "|", ","} {
		candidate := sampleWith(file, separator)
		if errors.Is(candidate.err, fs.ErrPermission) { // each try would be logged and audited as a denial
			return candidate, candidate.err
		}
		if named := candidate.namedSeparator(); named != "" {
			best = sampleWith(file, named)
			best.sample = best.sample[min(1, len(best.sample)):]
			best.header = findHeader(best.sample, file)
			break
		}
		if i == 0 || candidate.fit() > best.fit() {
			best = candidate
		}
	}
	if best.err == nil && len(best.sample) == 0 {
		return best, file.Errorf(max(1, file.HeaderLine), "no header: the file is empty from here on")
	}
	return best, best.err
}

func sampleWith(file File, separator string) layout {
	l, size := layout{separator: separator}, 0
	for row, err := range records(file, separator) {
		if l.err = err; err != nil {
			break
		}
		row.Cells = slices.Clone(row.Cells)
		l.sample = append(l.sample, row)
		for _, text := range row.Cells {
			size += len(text)
		}
		if len(l.sample) == sampleRows || size > sampleSize {
			break
		}
	}
	l.header = findHeader(l.sample, file)
	return l
}

// namedSeparator reads Excel's first line, sep=;
func (l layout) namedSeparator() string {
	if len(l.sample) == 0 {
		return ""
	}
	line := strings.Join(l.sample[0].Cells, l.separator)
	if len(line) == len("sep=;") && strings.EqualFold(line[:4], "sep=") {
		return line[4:]
	}
	return ""
}

// fit is high when the header has many columns, few rows stand above it, and
// the rows below it split likewise. It is 0 for a single column.
func (l layout) fit() int {
	if len(l.sample) == 0 {
		return 0
	}
	header := l.sample[l.header]
	// Below a single name, 1,5 is a number and not a header.
	if extent(header) < 2 || l.header > 0 && !slices.ContainsFunc(header.Cells, isLabel) {
		return 0
	}
	alike := 0
	for _, row := range l.sample[l.header:] {
		if len(row.Cells) > 1 && extent(row) <= len(header.Cells) {
			alike++
		}
	}
	// A separator that splits only a few rows of a single column is part of their text.
	if l.header > 0 && (alike < 2 || 2*alike <= len(l.sample)-l.header) {
		return 0
	}
	return alike*maxColumns + extent(header)
}

// findHeader gives the first row that is as full as the table: titles and export details are narrower.
func findHeader(sample []Row, file File) int {
	if file.HeaderLine > 0 || len(sample) == 0 {
		return 0
	}
	var counts []int
	for _, row := range sample[len(sample)/2:] {
		counts = append(counts, filled(row))
	}
	slices.Sort(counts)
	width := counts[(len(counts)-1)/2]
	for i, row := range sample[:len(sample)-1] {
		if filled(row) > width && isLabels(row) && !isLabels(sample[i+1]) {
			width = filled(row)
		}
	}
	full := slices.IndexFunc(sample, func(row Row) bool { return filled(row) >= width })

	// That row may be data, under a header that leaves some columns unnamed.
	header, least := full, (width+1)/2
	for i := full - 1; i >= 0 && sample[i].Line+1 == sample[i+1].Line; i-- {
		above := sample[i]
		unnamedFirst := above.Cells[0] == "" && filled(above) == width-1
		if extent(above) > 1 && filled(above) >= least && isLabels(above) && (unnamedFirst || !isLabels(sample[full])) {
			header, least = i, filled(above)
		}
	}
	return header
}

func filled(row Row) (n int) {
	for _, text := range row.Cells {
		if text != "" {
			n++
		}
	}
	return n
}

func isLabel(text string) bool { return text != "" && !cell.IsFigure(text) }

func isLabels(row Row) bool { return !slices.ContainsFunc(row.Cells, cell.IsFigure) }

// startsWithData reports whether the row that would be the header has a date above another, as in a bank's bare export.
func (l layout) startsWithData() bool {
	if l.header+1 == len(l.sample) {
		return false
	}
	below := l.sample[l.header+1].Cells
	for i, text := range l.sample[l.header].Cells {
		if i < len(below) && isDate(text) && isDate(below[i]) {
			return true
		}
	}
	return false
}

func isDate(text string) bool { return cell.IsFigure(text) && !isNumber(text) }

// names gives every column that is in use a name of its own.
func (l layout) names(unnamed bool) Row {
	header, width := l.sample[l.header], 0
	for _, row := range l.sample[l.header:] {
		width = max(width, min(extent(row), len(header.Cells)))
	}
	names, seen := make([]string, width), map[string]int{}
	for i := range names {
		if names[i] = header.Cells[i]; unnamed || names[i] == "" {
			names[i] = "column " + strconv.Itoa(i+1)
		}
		if seen[names[i]]++; seen[names[i]] > 1 {
			names[i] += " (" + strconv.Itoa(seen[names[i]]) + ")"
		}
	}
	return Row{Line: header.Line, Cells: names}
}
