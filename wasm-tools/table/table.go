// Package table is the bundled tool table_query, which filters, sorts, groups and totals a file.
// It reads only under its files grant, in memory that does not grow with the file.
package table

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hubbub/hubbub/sdk"
	"github.com/hubbub/hubbub/wasm-tools/table/sheet"
)

// Plugin supplies table_query.
var Plugin = sdk.Plugin{
	sdk.Tool("table_query",
		"Filter, sort, group and total a CSV, TSV or JSON file. Give only file to see its columns and first rows. "+
			"Numbers such as ¥1,200 or 98% and dates are compared by value, text ignores case, and totals are exact.",
		run).ReadOnly(),
}

const (
	defaultLimit = 100
	maxLimit     = 20_000
	// maxResultSize leaves room for JSON's escapes under the hub's cap on a tool's result.
	maxResultSize = 3 << 20
	// maxHeldSize bounds the rows that a sort holds, and the groups.
	maxHeldSize = 24 << 20
)

type query struct {
	File    string      `json:"file" jsonschema:"Path of a CSV or TSV file, or of a .json file that holds an array of objects."`
	Where   []condition `json:"where,omitempty" jsonschema:"Keep the rows that meet all of these conditions."`
	Columns []string    `json:"columns,omitempty" jsonschema:"The columns to return, in order. Default: all. Not with group_by or totals."`
	GroupBy []string    `json:"group_by,omitempty" jsonschema:"Return one row for each combination of these columns, with its totals."`
	Totals  []total     `json:"totals,omitempty" jsonschema:"What to work out for each group, or for all matching rows. Each gives a column named like sum(price), or count."`
	Sort    []order     `json:"sort,omitempty" jsonschema:"Sort by these columns, the first one first. Default: the file's order."`
	Limit   int         `json:"limit,omitempty" jsonschema:"The most rows to return. Default 100, at most 20000."`
	Offset  int         `json:"offset,omitempty" jsonschema:"Rows to skip: the next_offset of the previous result."`
	Lines   bool        `json:"lines,omitempty" jsonschema:"Also return each row's line in the file."`

	Encoding      string `json:"encoding,omitempty" jsonschema:"Default utf-8. Others are gb18030, big5, shift_jis, windows-1252, utf-16le and so on."`
	Decimal       string `json:"decimal,omitempty" jsonschema:"The file's decimal mark, '.' or ','. Needed only when an error asks for it."`
	DateOrder     string `json:"date_order,omitempty" jsonschema:"dmy or mdy, for dates like 01/02/2024. Needed only when an error asks for it."`
	HeaderLine    int    `json:"header_line,omitempty" jsonschema:"The line of the column names, from 1. Default: found below any title rows."`
	KeepTotalRows bool   `json:"keep_total_rows,omitempty" jsonschema:"Treat every row as data. Default: rows of totals are left out, so that nothing counts twice, and notes name them."`
}

type result struct {
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
	// Lines has the line of each row, or of each group's first row.
	Lines      []int `json:"lines,omitempty"`
	HeaderLine int   `json:"header_line,omitempty"`
	// Matched counts the file's rows that met the conditions, whatever the limit.
	Matched    int `json:"matched"`
	Groups     int `json:"groups,omitempty"`
	NextOffset int `json:"next_offset,omitempty"`
	// Units has the unit of each sum or average that has one.
	Units map[string]string `json:"units,omitempty"`
	// Notes tell of whatever was left out or may surprise.
	Notes []string `json:"notes,omitempty"`
}

// A shape makes the result's rows of the rows that match.
type shape interface {
	add(sheet.Row) error
	finish(*result) error
}

func run(ctx context.Context, q query) (*result, error) {
	q.Limit = cmp.Or(q.Limit, defaultLimit)
	if q.Limit < 0 || q.Limit > maxLimit || q.Offset < 0 {
		return nil, fmt.Errorf("limit must be from 1 to %d, and offset 0 or more", maxLimit)
	}
	src, err := open(ctx, q)
	if err != nil {
		return nil, err
	}
	matches, err := newFilter(src, q.Where)
	if err != nil {
		return nil, err
	}
	var out shape
	if len(q.GroupBy)+len(q.Totals) > 0 {
		out, err = newGrouping(src, q)
	} else {
		out, err = newListing(src, q)
	}
	if err != nil {
		return nil, err
	}

	res := &result{Rows: [][]string{}}
	for row, err := range src.rows {
		if err != nil {
			return nil, err
		}
		ok, err := matches(row)
		if ok {
			res.Matched++
			err = out.add(row)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := out.finish(res); err != nil {
		return nil, err
	}
	res.Notes, res.HeaderLine = src.notes, src.Header.Line
	if !q.Lines {
		res.Lines, res.HeaderLine = nil, 0
	}
	return res, nil
}
