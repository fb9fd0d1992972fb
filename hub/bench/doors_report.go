package main

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
)

// doorRow has a door's medians, and the sizes of its answers. Ratio is how many times more it takes on the large home.
type doorRow struct {
	Kind       string  `json:"kind"`
	Door       string  `json:"door"`
	Unit       string  `json:"unit"`
	Small      float64 `json:"small"`
	Large      float64 `json:"large"`
	Ratio      float64 `json:"ratio"`
	SmallBytes int     `json:"small_bytes,omitempty"`
	LargeBytes int     `json:"large_bytes,omitempty"`
	// Grows says that it takes twice as much, and at least a unit more.
	Grows  bool    `json:"grows"`
	Target float64 `json:"target,omitempty"`
	Missed bool    `json:"missed"`
}

func newDoorRow(kind, door, unit string, medians [2]float64, target float64) doorRow {
	small, large := medians[0], medians[1]
	return doorRow{
		Kind: kind, Door: door, Unit: unit, Small: small, Large: large, Ratio: large / max(small, 1e-9),
		Grows: large >= max(2*small, small+1), Target: target, Missed: target > 0 && max(small, large) > target,
	}
}

// kindRow sums up the doors of a kind. Small and Large are the medians of their times.
type kindRow struct {
	Kind    string  `json:"kind"`
	Timed   int     `json:"timed"`
	LeftOut int     `json:"left_out"`
	Small   float64 `json:"small"`
	Large   float64 `json:"large"`
	Grow    int     `json:"grow"`
	Missed  int     `json:"missed"`
}

type doorReport struct {
	Scales  [2]float64        `json:"scales"`
	Usual   map[string]int    `json:"usual_home"`
	Doors   []doorRow         `json:"doors"`
	Kinds   []kindRow         `json:"kinds"`
	LeftOut map[string]string `json:"left_out"`
}

func newDoorReport(scales [2]float64, rows []doorRow, table []call) doorReport {
	r := doorReport{Scales: scales, Usual: map[string]int{}, LeftOut: map[string]string{}}
	r.Doors = slices.SortedStableFunc(slices.Values(rows), func(a, b doorRow) int { return cmp.Compare(b.Ratio, a.Ratio) })
	for _, s := range stocks {
		r.Usual[s.name] = s.usual
	}
	for _, kind := range []string{"API", "command", "MCP", "A2A", "page"} {
		k := kindRow{Kind: kind}
		for _, c := range table {
			if c.leftOut() && c.kind() == kind {
				r.LeftOut[c.request], k.LeftOut = c.options["left out"], k.LeftOut+1
			}
		}
		var small, large []float64
		for _, d := range rows {
			if one := map[bool]int{true: 1}; d.Kind == kind {
				small, large, k.Grow, k.Missed = append(small, d.Small), append(large, d.Large), k.Grow+one[d.Grows], k.Missed+one[d.Missed]
			}
		}
		if k.Timed = len(small); k.Timed > 0 {
			k.Small, k.Large = median(small), median(large)
			r.Kinds = append(r.Kinds, k)
		}
	}
	return r
}

func (r doorReport) print(w io.Writer) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "DOOR\tUNIT\tSMALL\tLARGE\tRATIO\tANSWERS\tRESULT")
	for _, d := range r.Doors {
		answers, results := "-", []string{}
		if d.LargeBytes > 0 {
			answers = humanize.Bytes(uint64(d.SmallBytes)) + ", " + humanize.Bytes(uint64(d.LargeBytes))
		}
		if d.Grows {
			results = append(results, "grows")
		}
		if d.Missed {
			results = append(results, fmt.Sprintf("MISS of %g", d.Target))
		}
		fmt.Fprintf(table, "%.70s\t%s\t%s\t%s\t%.1f\t%s\t%s\n", d.Door, d.Unit, figure(d.Small), figure(d.Large), d.Ratio, answers, cmp.Or(strings.Join(results, ", "), "-"))
	}
	fmt.Fprintln(table, "\nKIND\tTIMED\tLEFT OUT\tMEDIAN MS, SMALL\tLARGE\tGROW\tMISS")
	for _, k := range r.Kinds {
		fmt.Fprintf(table, "%s\t%d\t%d\t%s\t%s\t%d\t%d\n", k.Kind, k.Timed, k.LeftOut, figure(k.Small), figure(k.Large), k.Grow, k.Missed)
	}
	fmt.Fprintf(table, "\nThe homes are %g and %g times the usual one, which has:\n", r.Scales[0], r.Scales[1])
	for _, s := range stocks {
		fmt.Fprintf(table, "%6d %s\n", s.usual, s.name)
	}
	for _, door := range slices.Sorted(maps.Keys(r.LeftOut)) {
		fmt.Fprintf(table, "left out: %s: %s\n", door, r.LeftOut[door])
	}
	return table.Flush()
}
