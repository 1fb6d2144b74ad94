package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
)

func printModel(out io.Writer, path string, m *model.Model) {
	integers := 0
	for _, kind := range m.Type {
		if kind == model.Integer {
			integers++
		}
	}
	sense := "minimise"
	if m.Sense == model.Maximize {
		sense = "maximise"
	}
	fmt.Fprintf(out, "%s: %s, %d rows, %d columns (%d integer), %d nonzeros\n\n",
		path, sense, m.NumRows(), m.NumCols(), integers, len(m.Rows.Index))
}

// printReport gives a row for each technique that ran, then the result.
func printReport(out io.Writer, s *solver.Solver) error {
	stats, table := s.Stats(), newTable(out)
	fmt.Fprintf(table, "technique\t%10s%14s%8s%10s\n", "calls", "work", "share", "gain")
	for _, tally := range s.Tallies() {
		if tally.Calls > 0 {
			share := 100 * float64(tally.Work) / float64(max(stats.Work, 1))
			fmt.Fprintf(table, "%s\t%10d%14d%7.1f%%%10d\n", tally.Name, tally.Calls, tally.Work, share, tally.Gain)
		}
	}
	fmt.Fprintf(table, "\nstatus\t%s\n", stats.Status)
	fmt.Fprintf(table, "objective\t%s\n", formatBound(stats.PrimalBound))
	fmt.Fprintf(table, "dual bound\t%s\n", formatBound(stats.DualBound))
	fmt.Fprintf(table, "gap\t%s\n", formatGap(stats))
	fmt.Fprintf(table, "nodes\t%d\n", stats.Nodes)
	fmt.Fprintf(table, "LP iterations\t%d, and %d in strong branching\n", stats.LPIterations, stats.StrongIterations)
	fmt.Fprintf(table, "work\t%d\n", stats.Work)
	fmt.Fprintf(table, "seconds\t%.3f\n", stats.Time.Seconds())
	return table.Flush()
}

// result is what --json prints. JSON has no infinity, so a bound that does not exist is null.
type result struct {
	Status       string   `json:"status"`
	Objective    *float64 `json:"objective"`
	DualBound    *float64 `json:"dual_bound"`
	Nodes        int64    `json:"nodes"`
	LPIterations int64    `json:"lp_iterations"`
	Work         int64    `json:"work"`
	Seconds      float64  `json:"seconds"`
}

func printJSON(out io.Writer, s *solver.Solver) error {
	stats := s.Stats()
	return json.NewEncoder(out).Encode(result{
		Status: stats.Status.String(), Objective: finite(stats.PrimalBound), DualBound: finite(stats.DualBound),
		Nodes: stats.Nodes, LPIterations: stats.LPIterations, Work: stats.Work, Seconds: stats.Time.Seconds(),
	})
}

// finite is nil for an infinity, and turns the −0 of a negated objective into 0.
func finite(v float64) *float64 {
	if math.IsInf(v, 0) {
		return nil
	}
	if v == 0 {
		v = 0
	}
	return &v
}

func formatBound(v float64) string {
	if bound := finite(v); bound != nil {
		return fmt.Sprintf("%.10g", *bound)
	}
	return "-"
}

func formatGap(stats solver.Stats) string {
	if finite(stats.Gap) == nil || finite(stats.PrimalBound) == nil {
		return "-"
	}
	return fmt.Sprintf("%.2f%%", 100*stats.Gap)
}
