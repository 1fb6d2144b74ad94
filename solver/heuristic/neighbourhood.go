package heuristic

// Large neighbourhood search fixes most integer columns and hands the rest to a sub-solve. Each heuristic ranks the
// fixings it would like. How many columns stay free adapts: more after a sub-solve that finished in vain, fewer after one
// that ran out of effort (Hendel, "Adaptive large neighborhood search for mixed integer programming", 2022).

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// fixingRule gives a value for an integer column, and how firmly it wants it. A score of 0 or less means that the column
// belongs to the neighbourhood proper.
type fixingRule func(col int32) (value, score float64)

const (
	// growth is the factor by which a neighbourhood's size changes.
	growth = 1.4
	// The share of free integer columns starts between these two, and never exceeds mostFree.
	leastOpeningFree, mostOpeningFree, mostFree = 0.03, 0.5, 0.8
	// fewestFree is a number of columns below which a sub-solve is not worth its set-up.
	fewestFree = 10
)

// searchNeighbourhood fixes by the rule and searches what is left. free is the heuristic's share of free columns, 0 at first.
func (r *run) searchNeighbourhood(free *float64, rule fixingRule) {
	lower, upper := r.globalBounds()
	r.choices = r.choices[:0]
	proper := 0
	for _, j := range r.integers {
		if lower[j] == upper[j] {
			continue
		}
		value, score := rule(j)
		if score <= 0 {
			proper++
		}
		r.choices = append(r.choices, choice{col: j, value: clamp(value, lower[j], upper[j]), score: score})
	}
	count := float64(len(r.choices))
	if count == 0 {
		return
	}
	r.rank(r.choices)
	if *free == 0 {
		*free = clamp(growth*float64(proper)/count, leastOpeningFree, mostOpeningFree)
	}
	*free = min(max(*free, fewestFree/count), mostFree)
	for _, c := range r.choices[:int((1-*free)*count)] {
		lower[c.col], upper[c.col] = math.Floor(c.value+model.IntegralityTol), math.Ceil(c.value-model.IntegralityTol)
	}
	*free *= r.searchWithin(r.restricted(lower, upper))
}

// restricted is the model with other bounds.
func (r *run) restricted(lower, upper []float64) *model.Model {
	sub := *r.model
	sub.Lower, sub.Upper = lower, upper
	return &sub
}

// searchWithin offers the best point that a sub-solve finds, and returns the factor by which the next one should grow.
func (r *run) searchWithin(sub *model.Model) float64 {
	x, complete := r.SubSolve(sub, r.budget.Left())
	switch {
	case x != nil && r.offer(x):
		return 1
	case complete:
		return growth
	}
	return 1 / growth
}

// firmness is a positive score that grows with a column's reduced cost, with enough noise to vary the neighbourhood.
func (r *run) firmness(reducedCost float64) float64 {
	return (math.Abs(reducedCost) + model.FeasibilityTol) * (1 + r.random.Float64())
}
