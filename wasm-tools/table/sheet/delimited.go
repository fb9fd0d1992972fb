package sheet

import (
	"cmp"
	"iter"
	"strings"

	"github.com/hubbub/hubbub/wasm-tools/table/cell"
)

func readDelimited(file File) (*Sheet, error) {
	layout, err := findLayout(file)
	if err != nil {
		return nil, err
	}
	sheet := &Sheet{File: file, Titles: layout.header, Unnamed: file.HeaderLine == 0 && layout.startsWithData()}
	sheet.Header = layout.names(sheet.Unnamed)
	for _, title := range layout.sample[:layout.header] {
		_, unit, _ := strings.Cut(strings.Join(title.Cells, ""), "单位")
		sheet.Scaled = sheet.Scaled || cell.NamesScale(unit)
	}
	header := layout.sample[layout.header]
	sheet.Rows = rows(func(emit func(Row) bool) error {
		for row, err := range records(file, layout.separator) {
			if err != nil {
				return err
			}
			if row.Line < header.Line || row.Line == header.Line && !sheet.Unnamed {
				continue
			}
			if cells, columns := extent(row), len(sheet.Header.Cells); cells > columns {
				return file.Errorf(row.Line, "%d cells under the %d columns of line %d: put quotes round a cell that holds %q, "+
					"name every column, or set header_line", cells, columns, header.Line, layout.separator)
			}
			for len(row.Cells) < len(sheet.Header.Cells) {
				row.Cells = append(row.Cells, "")
			}
			row.Cells = row.Cells[:len(sheet.Header.Cells)]
			for i, text := range row.Cells {
				if text != "" && text[0] == '=' {
					row.Cells[i] = unwrap(text)
				}
			}
			if extent(row) > 0 && !emit(row) {
				break
			}
		}
		return nil
	})
	return sheet, nil
}

// unwrap reads ="007", the formula by which an export keeps Excel from dropping the zeros.
func unwrap(text string) string {
	if inner, ok := strings.CutPrefix(text, `="`); ok && inner != "" && strings.IndexByte(inner, '"') == len(inner)-1 {
		return cell.Trim(inner[:len(inner)-1])
	}
	return text
}

// records gives every row that holds something, title rows and header included.
//
// encoding/csv will not do: strict, it refuses 17" and a space after a closing
// quote; lazy, it lets one stray quote swallow the rest of the file in silence.
func records(file File, separator string) iter.Seq2[Row, error] {
	return rows(func(emit func(Row) bool) error {
		t, err := file.openText()
		if err != nil {
			return err
		}
		defer func() { _ = t.Close() }()
		var row Row
		for t.next() {
			if t.line < file.HeaderLine || strings.HasPrefix(t.token, "```") || isRule(t.token) {
				continue
			}
			row.Line = t.line
			if row.Cells, err = t.cells(separator, row.Cells[:0]); err != nil {
				return err
			}
			if extent(row) > 0 && !emit(row) {
				break
			}
		}
		return t.err
	})
}

// isRule reports whether a line only draws a border, as in a SAP list or a Markdown table.
func isRule(line string) bool {
	return len(line) > 3 && (line[0] == '-' || line[0] == '|') && strings.Trim(line, "-|+: ") == "" && strings.Contains(line, "---")
}

// cells splits the current line, and reads on while a quote is open.
func (t *text) cells(separator string, cells []string) ([]string, error) {
	start, size := t.line, 0
	for rest, more := t.token, true; more; {
		if rest != "" && rest[0] != '"' && rest[0] != ' ' && len(cells) < maxColumns { // as most cells are
			end := strings.IndexByte(rest, separator[0])
			if end < 0 {
				return append(cells, cell.Trim(rest)), nil
			}
			cells, rest = append(cells, cell.Trim(rest[:end])), rest[end+1:]
			continue
		}
		var quoted, bare string
		opening, isQuoted := strings.CutPrefix(strings.TrimLeft(rest, " "), `"`)
		line := t.line
		if isQuoted {
			var closed bool
			if quoted, rest, closed = t.quoted(opening, maxRowSize-size); !closed {
				return nil, cmp.Or(t.err, t.Errorf(line, "a quote opens here and never closes"))
			}
			size += len(quoted)
		}
		bare, rest, more = strings.Cut(rest, separator)
		switch {
		case !isQuoted:
			cells = append(cells, cell.Trim(bare))
		case cell.Trim(bare) == "":
			cells = append(cells, cell.Trim(quoted))
		case t.line == line:
			cells = append(cells, cell.Trim(`"`+quoted+`"`+bare)) // "Pro" chain
		default:
			return nil, t.Errorf(line, "a quote opens here and never closes")
		}
		if len(cells) > maxColumns {
			return nil, t.Errorf(start, "more than %d columns", maxColumns)
		}
	}
	return cells, nil
}

// quoted reads up to the closing quote, in at most room bytes.
func (t *text) quoted(from string, room int) (content, rest string, closed bool) {
	if end := strings.IndexByte(from, '"'); end >= 0 && end <= room && !strings.HasPrefix(from[end+1:], `"`) {
		return from[:end], from[end+1:], true
	}
	var b strings.Builder
	for b.Len() <= room {
		before, after, found := strings.Cut(from, `"`)
		b.WriteString(before)
		switch {
		case found && strings.HasPrefix(after, `"`):
			b.WriteByte('"')
			from = after[1:]
		case found:
			return b.String(), after, true
		case t.next():
			b.WriteByte('\n')
			from = t.token
		default:
			return "", "", false
		}
	}
	return "", "", false
}

// extent counts a row's cells up to the last that holds something.
func extent(row Row) int {
	n := len(row.Cells)
	for n > 0 && row.Cells[n-1] == "" {
		n--
	}
	return n
}
