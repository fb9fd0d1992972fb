package main

import (
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
)

// row is the outcome of a goal. Ours and Peer are medians. Ratio says how many
// times better ours is, so half the memory is 2. Work with no peer has no verdict.
type row struct {
	Work     string    `json:"work"`
	Unit     string    `json:"unit"`
	Ours     float64   `json:"ours"`
	OursRuns []float64 `json:"ours_runs"`
	*verdict
	Notes []string `json:"notes,omitempty"`
}

type verdict struct {
	Beside   string    `json:"beside"`
	Peer     float64   `json:"peer"`
	Ratio    float64   `json:"ratio"`
	Target   float64   `json:"target"`
	Met      bool      `json:"met"`
	PeerRuns []float64 `json:"peer_runs"`
}

func (g goal) judge(beside string, ours, peer []float64, notes []string) row {
	r := row{Work: g.work, Unit: g.metric.unit, Ours: median(ours), OursRuns: ours, Notes: notes}
	if peer == nil {
		return r
	}
	r.verdict = &verdict{Beside: beside, Target: g.target, Peer: median(peer), PeerRuns: peer}
	// JSON has no infinity, and a coarse clock can measure nothing at all.
	const tiny = 1e-9
	if r.Ratio = r.Ours / max(r.Peer, tiny); g.metric.lowerIsBetter {
		r.Ratio = r.Peer / max(r.Ours, tiny)
	}
	r.Met = r.Ratio >= r.Target
	return r
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

func printJSON(w io.Writer, result any) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	return encoder.Encode(result)
}

func printTable(w io.Writer, rows []row) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "WORK\tBESIDE\tUNIT\tOURS\tPEER\tTIMES BETTER\tTARGET\tRESULT")
	for _, r := range rows {
		if r.verdict == nil {
			fmt.Fprintf(table, "%s\t-\t%s\t%s\t-\t-\t-\t-\n", r.Work, r.Unit, figure(r.Ours))
			continue
		}
		result := "MISS"
		if r.Met {
			result = "met"
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\t%.2f\t%g\t%s\n",
			r.Work, r.Beside, r.Unit, figure(r.Ours), figure(r.Peer), r.Ratio, r.Target, result)
	}
	for _, r := range rows {
		for _, note := range r.Notes {
			fmt.Fprintf(table, "note: %s: %s\n", r.Work, note)
		}
	}
	return table.Flush()
}

func figure(value float64) string {
	if value < 100 {
		return fmt.Sprintf("%.3g", value)
	}
	return humanize.FormatFloat("#,###.", value)
}
