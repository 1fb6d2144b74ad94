package heuristic

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/model"
)

// Complete looks for a solution in which each cols[k] takes values[k], anywhere within the global bounds. It solves the
// LP of the remaining columns, which succeeds if that comes out integral, or with subSolve searches them. The columns
// must exist. Values that a column cannot take give no solution.
func (s *Set) Complete(h Host, cols []int32, values []float64, subSolve bool, effort int64) Result {
	return s.measure(h, effort, func(r *run) {
		lower, upper := r.globalBounds()
		for k, j := range cols {
			value := values[k]
			if r.model.Type[j] != model.Continuous && whole(value) {
				value = math.RoundToEven(value)
			} else if r.model.Type[j] != model.Continuous {
				return
			}
			if !(lower[j] <= value && value <= upper[j] && math.Abs(value) < model.Infinity) {
				return
			}
			lower[j], upper[j] = value, value
		}
		if subSolve {
			r.searchWithin(r.restricted(lower, upper))
		} else {
			r.solveWithin(lower, upper)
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
	lower, upper := r.globalBounds()
	for _, j := range r.integers {
		lower[j] = math.RoundToEven(x[j])
		upper[j] = lower[j]
	}
	r.solveWithin(lower, upper)
}

// solveWithin offers the LP optimum over the given bounds, if it is integral.
func (r *run) solveWithin(lower, upper []float64) {
	r.explore(func() {
		for j := range lower {
			r.LP.SetBounds(j, lower[j], upper[j])
		}
		r.Meter.Add(4 * len(lower))
		if r.solve(r.cutoff()) == lp.Optimal && len(r.fractional(r.LP.X())) == 0 {
			r.offer(r.LP.X())
		}
	})
}
