package heuristic

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/domain"
	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/model"
)

// Complete looks for a solution at the node in which each cols[k] takes values[k]. After propagating those it solves the
// LP and rounds that if it can, or with subSolve searches the remaining columns. The columns must exist, and the values
// be finite. Values that the columns cannot take give no solution.
func (s *Set) Complete(h Host, cols []int32, values []float64, subSolve bool, effort int64) Result {
	return s.measure(h, effort, func(r *run) {
		var sub *model.Model
		r.explore(func() {
			for k, j := range cols {
				r.Domain.Decide(domain.Change{Col: j, Value: values[k]})
				r.Domain.Decide(domain.Change{Col: j, Upper: true, Value: values[k]})
			}
			switch {
			case !r.Domain.Propagate():
			case subSolve:
				sub = r.restricted(slices.Clone(r.Domain.Lower()), slices.Clone(r.Domain.Upper()))
			case r.reachesOptimum():
				r.rounding()
			}
		})
		if sub != nil {
			r.searchWithin(sub)
		}
	})
}

// globalBounds returns copies of the global bounds.
func (r *run) globalBounds() (lower, upper []float64) {
	r.Meter.Add(2 * r.model.NumCols())
	return slices.Clone(r.Domain.GlobalLower()), slices.Clone(r.Domain.GlobalUpper())
}

// polish finds the best continuous part for the integer part of x.
func (r *run) polish(x []float64) {
	if !r.mixed {
		return
	}
	r.explore(func() {
		lower, upper := r.Domain.GlobalLower(), r.Domain.GlobalUpper()
		for j, kind := range r.model.Type {
			if kind == model.Integer {
				r.LP.SetBounds(j, math.RoundToEven(x[j]), math.RoundToEven(x[j]))
			} else {
				r.LP.SetBounds(j, lower[j], upper[j])
			}
		}
		r.Meter.Add(4 * len(x))
		if r.solve(r.cutoff()) == lp.Optimal {
			r.offer(r.LP.X())
		}
	})
}
