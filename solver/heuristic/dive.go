package heuristic

// A dive rounds fractional columns and re-solves the LP until its solution is integral. Dives differ only in the rule
// that chooses a column and a direction.

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/branchwork/branchwork/solver/domain"
	"github.com/branchwork/branchwork/solver/lp"
)

const (
	// diveNoise is the relative noise on scores, which breaks ties and keeps two dives from one node apart.
	diveNoise = 0.05
	// Rounding more columns than fewRoundable at once seldom beats an incumbent.
	fewRoundable = 3
)

// diveRule says which way to round a column with fractional LP value x, and how much it wants to: the highest score wins.
type diveRule func(r *run, col int32, x float64) (up bool, score float64)

// choice is a candidate for rounding or fixing.
type choice struct {
	col          int32
	up           bool
	value, score float64
}

// rounded is the bound that rounds the choice's value in its direction, or against it.
func (c choice) rounded(against bool) domain.Change {
	if c.up != against {
		return domain.Change{Col: c.col, Value: math.Ceil(c.value)}
	}
	return domain.Change{Col: c.col, Upper: true, Value: math.Floor(c.value)}
}

// rank sorts by falling score.
func (r *run) rank(choices []choice) {
	slices.SortFunc(choices, func(a, b choice) int { return cmp.Or(cmp.Compare(b.score, a.score), int(a.col-b.col)) })
	r.Meter.Add(12 * len(choices) * bits.Len(uint(len(choices))))
}

// diving returns the heuristic that dives by a rule.
func diving(rule diveRule) func(*run) {
	return func(r *run) { r.explore(func() { r.dive(rule) }) }
}

func (r *run) dive(rule diveRule) {
	start, fewest, stalled := r.Meter.Used, math.MaxInt, false
	for levels := 0; !r.budget.Spent(); levels++ {
		// Rounding down can go on and on, as the LP takes another column in place of the last. Rounding up commits it, so
		// that takes over while the count of fractional columns sets no new low.
		current := rule
		if stalled {
			current = upwardRule
		}
		choices := r.diveChoices(current)
		stalled, fewest = len(choices) >= fewest, min(fewest, len(choices))
		if len(choices) == 0 {
			r.offer(r.LP.X())
			return
		}
		// Round as many columns at once as it takes to reach the bottom within the budget. Each re-solve makes some others
		// whole as well.
		batch := 1
		if levels > 0 {
			affordable := float64(r.budget.Left()) * float64(levels) / float64(r.Meter.Used-start)
			batch = min(1+int(float64(len(choices))/(2*affordable+1)), (len(choices)+1)/2)
		}
		if !r.diveStep(choices[:batch]) {
			return
		}
	}
}

// diveChoices ranks the fractional columns. If no lock is in the way it also rounds them all, in case the dive fails.
func (r *run) diveChoices(rule diveRule) []choice {
	x := r.LP.X()
	r.choices = r.choices[:0]
	roundable := 0
	for _, j := range r.fractional(x) {
		up, score := rule(r, j, x[j])
		score *= 1 + diveNoise*r.random.Float64()
		r.choices = append(r.choices, choice{j, up, x[j], score})
		if r.downLocks[j] == 0 || r.upLocks[j] == 0 {
			roundable++
		}
	}
	r.Meter.Add(20 * len(r.choices))
	r.rank(r.choices)
	if roundable > 0 && roundable == len(r.choices) && (roundable <= fewRoundable || r.Pool.Best() == nil) {
		r.rounding()
	}
	return r.choices
}

// diveStep goes one level down, and reports whether the LP has a wanted optimum there. If a batch fails it tries the
// first choice alone, and if that fails the opposite.
func (r *run) diveStep(batch []choice) bool {
	mark := r.Domain.Mark()
	if len(batch) > 1 {
		for _, c := range batch {
			if !r.assume(c.rounded(false)) {
				r.assume(c.rounded(true))
			}
		}
		if r.Domain.Mark() != mark && !r.Domain.Failed() && r.reachesOptimum() {
			return true
		}
		r.Domain.Undo(mark)
	}
	for _, against := range [2]bool{false, true} {
		if !r.budget.Spent() && r.assume(batch[0].rounded(against)) && r.reachesOptimum() {
			return true
		}
		r.Domain.Undo(mark)
	}
	return false
}

func (r *run) reachesOptimum() bool {
	return r.solveLocal() == lp.Optimal && r.wanted(r.LP.Objective())
}
