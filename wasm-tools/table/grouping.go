package table

import (
	"encoding/binary"
	"errors"
	"strings"

	"github.com/hubbub/hubbub/wasm-tools/table/cell"
	"github.com/hubbub/hubbub/wasm-tools/table/sheet"
)

const (
	maxGroups = 50_000
	// valueSize is about what a cell.Value or a tally takes beside its text.
	valueSize = 96
)

// grouping is the shape that returns a row of totals for each group, in the order of first appearance.
type grouping struct {
	page
	src      *source
	by       []*column
	measures []*measure
	names    []string
	sortBy   []int // indexes into names
	// valued is the first measure that does more than count. Without one there are no currencies.
	valued     *measure
	currencies []*column

	groups []*group
	index  map[string]*group
	key    []byte
	size   int
}

type group struct {
	line  int
	cells []string
	// keys has the values that the group sorts by.
	keys    []cell.Value
	tallies []tally
	// currencies has the first text in each of the grouping's.
	currencies []string
}

func newGrouping(src *source, q query) (*grouping, error) {
	if len(q.Columns) > 0 {
		return nil, errors.New("leave out columns: with group_by or totals, those are the result's columns")
	}
	by, err := src.named(q.GroupBy)
	if err != nil {
		return nil, err
	}
	g := &grouping{src: src, by: by, names: namesOf(by), index: map[string]*group{}}
	if len(q.Totals) == 0 {
		q.Totals = []total{{Op: "count"}}
	}
	for _, t := range q.Totals {
		m, err := newMeasure(src, t)
		if err != nil {
			return nil, err
		}
		g.measures, g.names = append(g.measures, m), append(g.names, m.title)
		if g.valued == nil && m.op != "count" {
			g.valued, g.currencies = m, src.currencyColumns()
		}
	}
	for _, by := range q.Sort {
		i, err := src.find(by.Column, g.names)
		if err != nil {
			return nil, err
		}
		g.sortBy = append(g.sortBy, i)
	}
	if len(by) == 0 {
		g.groupOf(sheet.Row{}) // the totals of no rows are still a row
	}
	g.page, err = newPage(q)
	return g, err
}

func (g *grouping) groupOf(row sheet.Row) *group {
	g.key = g.key[:0]
	for _, c := range g.by {
		text := c.fold(row.Cells[c.index])
		g.key = append(binary.BigEndian.AppendUint32(g.key, uint32(len(text))), text...)
	}
	found := g.index[string(g.key)]
	if found == nil {
		found = &group{
			line: row.Line, cells: appendCells(nil, row, g.by),
			keys: make([]cell.Value, len(g.sortBy)), tallies: make([]tally, len(g.measures)), currencies: make([]string, len(g.currencies)),
		}
		for i, text := range found.cells {
			found.cells[i] = strings.Clone(text) // or it would keep a block of the file in memory
			g.size += len(text)
		}
		g.index[string(g.key)], g.groups = found, append(g.groups, found)
		g.size += len(g.key) + (2+len(g.sortBy)+len(g.measures)+len(g.currencies))*valueSize
	}
	return found
}

func (g *grouping) add(row sheet.Row) error {
	known := len(g.groups)
	found := g.groupOf(row)
	for i, at := range g.sortBy {
		if at < len(g.by) && len(g.groups) > known {
			value, err := g.by[at].value(row)
			if err != nil {
				return err
			}
			g.by[at].noteOrder(value, row.Line)
			found.keys[i] = value.Clone()
			g.size += 2 * len(value.Text)
		}
	}
	g.noteCurrencies(found, row)
	for i, m := range g.measures {
		t := &found.tallies[i]
		g.size -= 2 * len(t.value.Text)
		if err := m.add(t, row); err != nil {
			return err
		}
		g.size += 2 * len(t.value.Text)
	}
	if len(g.groups) > maxGroups || g.size > maxHeldSize {
		return g.src.Errorf(row.Line, "too many groups (at most %d, in %d MiB): narrow the rows with where, or group by fewer columns",
			maxGroups, maxHeldSize>>20)
	}
	return nil
}

func (g *grouping) finish(res *result) error {
	res.Columns, res.Units = g.names, map[string]string{}
	if len(g.by) > 0 {
		res.Groups = len(g.groups)
	}
	units := make([]unitSet, len(g.measures))
	for _, found := range g.groups {
		values := make([]cell.Value, len(g.measures))
		for i, m := range g.measures {
			values[i] = m.result(found.tallies[i])
			units[i].add(values[i])
		}
		for i, at := range g.sortBy {
			if at >= len(g.by) {
				found.keys[i] = values[at-len(g.by)]
			}
		}
		err := g.offer(found.line, found.keys, func() []string {
			for _, value := range values {
				found.cells = append(found.cells, value.Text)
			}
			return found.cells
		})
		if err != nil {
			return err
		}
	}
	for i, m := range g.measures {
		if unit := units[i].String(); unit != "" {
			res.Units[m.title] = unit
		}
	}
	return g.fill(res)
}
