package presolve

// For a > 0, a row a·x + rest ≤ b gives x ≤ (b − min rest)/a, rounded down if x is an integer. Only a term whose range
// exceeds the row's slack b − min activity can be tightened.

import (
	"iter"
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

const (
	// maxBound limits derived bounds. Larger ones harm the LP's accuracy more than they help.
	maxBound = 1e8
	// A bound on a continuous or wide integer column must move by minShare of its scale and by minStep, or else two
	// rows could tighten each other without end.
	minShare = 0.05
	minStep  = 1e-3
	// narrowRange is the range up to which every step of an integer bound counts.
	narrowRange = 1000
)

func tightenBounds(p *problem) {
	for i := range p.changedRows() {
		slack := p.slack(i)
		if p.activity[i].reach <= slack {
			continue
		}
		if p.violated(i) {
			p.verdict = Infeasible
			return
		}
		cols, values := p.row(i)
		for k, col := range cols {
			j := int(col)
			if math.Abs(values[k])*(p.upper[j]-p.lower[j]) <= slack {
				continue
			}
			// Without integers, bounds that fix nothing only add degeneracy.
			if lower, upper := p.tighterBounds(i, j, values[k]); p.mixed || lower == upper {
				p.tighten(j, lower, upper)
			}
		}
	}
}

// slack is the range that a term of row i must exceed to be tightened.
func (p *problem) slack(i int) float64 {
	s := &p.activity[i]
	return min(sideSlack(p.rowUpper[i]-s.low, s.lowInfinite), sideSlack(s.high-p.rowLower[i], s.highInfinite))
}

func sideSlack(finitePart float64, infiniteTerms int32) float64 {
	switch {
	case infiniteTerms == 0:
		return finitePart
	case infiniteTerms == 1 && model.Finite(finitePart):
		return hugeTerm / 2
	}
	return math.Inf(1)
}

// tighterBounds returns the bounds of column j after what row i implies, leaving out steps that are not worth making.
func (p *problem) tighterBounds(i, j int, a float64) (lower, upper float64) {
	lower, upper = p.impliedBounds(i, j, a)
	p.meter.Add(25)
	switch {
	case p.integer(j):
		lower, upper = roundInward(lower, upper, max(model.IntegralityTol, roundingTol(a, p.noise(i))))
	case !p.accurate(j, a, p.noise(i)):
		return p.lower[j], p.upper[j]
	}
	lower, upper = p.worthwhile(j, lower, upper)
	if !p.integer(j) && lower < upper && upper < p.upper[j] && p.switchedInside(i, j) {
		return lower, p.upper[j]
	}
	return lower, upper
}

// switchedInside reports whether the inequality i holds column j along with an integer y that already bounds it by a row
// x ≤ u·y. A capacity row Σ d·x ≤ s·y implies whatever smaller u it gives, so writing that down would gain nothing and
// spoil the uniform rows.
func (p *problem) switchedInside(i, j int) bool {
	if p.rows.size(i) <= 2 || p.equation(i) {
		return false
	}
	for y := range p.partners(j) {
		if p.kind[y] == model.Integer && p.rows.get(i, y)*p.rows.get(i, j) < 0 {
			return true
		}
	}
	return false
}

// partners yields the other column of each row that holds just two.
func (p *problem) partners(j int) iter.Seq[int] {
	return func(yield func(int) bool) {
		rows, _ := p.col(j)
		for _, i := range rows {
			if p.rows.size(int(i)) != 2 {
				continue
			}
			if cols, _ := p.row(int(i)); !yield(int(cols[0]+cols[1]) - j) {
				return
			}
		}
	}
}

// worthwhile returns the bounds of column j, with each replaced by the given one if that is a large enough step.
func (p *problem) worthwhile(j int, lower, upper float64) (float64, float64) {
	oldLower, oldUpper := p.lower[j], p.upper[j]
	lower = clamp(lower, oldLower, oldUpper)
	upper = clamp(upper, lower, oldUpper)
	width := oldUpper - oldLower
	if p.integer(j) && width <= narrowRange {
		return lower, upper
	}
	if (upper-lower)*p.weight[j] <= model.Epsilon {
		if upper == oldUpper {
			return upper, upper
		}
		return lower, lower
	}
	if !largeStep(oldLower, lower, width) {
		lower = oldLower
	}
	if !largeStep(oldUpper, upper, width) {
		upper = oldUpper
	}
	return lower, upper
}

func largeStep(from, to, width float64) bool {
	return math.Abs(to) <= maxBound && math.Abs(to-from) >= max(minStep, minShare*min(width, max(1, math.Abs(from))))
}
