package presolve

// An equation a·x + Σ aₖ·xₖ = b eliminates x in two steps. Multiples of it are added to the other rows and to the
// objective until x is left in this row alone. There x is a slack: for x in [l, u] and a > 0 the row says no more than
// b − a·u ≤ Σ aₖ·xₖ ≤ b − a·l.

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
)

// eliminate removes column j by row i, which keeps it from lower to upper. The row is an equation, or else holds the
// column's only entry, and the column has no cost. An integer column must pass keepsIntegral.
func (p *problem) eliminate(j, i int, lower, upper float64) {
	row, a := p.copyRow(i), p.rows.get(i, j)
	solved := solvedColumn{col: j, rows: []model.Row{row}, lower: p.lower[j], upper: p.upper[j], kind: p.kind[j]}
	if p.cols.size(j) > 1 {
		// Pulling the column back into its bounds would pass the error on to the other rows.
		solved.lower, solved.upper = math.Inf(-1), math.Inf(1)
	}
	p.history.undo = append(p.history.undo, solved)
	if p.kind[j] == model.Integer {
		// The other columns now answer for this one's integrality, which may have been what implied theirs.
		for _, k := range row.Index {
			p.kind[k] = model.Integer
		}
	}
	rows, values := p.col(j)
	rows, values = slices.Clone(rows), slices.Clone(values)
	for k, other := range rows {
		if int(other) != i {
			p.addMultiple(int(other), i, -values[k]/a)
		}
	}
	if price := p.cost[j] / a; price != 0 {
		for k, col := range row.Index {
			p.cost[col] = sum(p.cost[col], -price*row.Value[k])
		}
		p.offset += price * row.Lower
	}
	p.removeColumn(j)
	low, high := scaleRange(lower, upper, a)
	for _, term := range [...]float64{low, high} {
		if model.Finite(term) {
			p.sideNoise[i] += roundoff * math.Abs(term)
		}
	}
	p.setSides(i, row.Lower-high, row.Upper-low)
}

// keepsIntegral reports whether the value that makes row i tight at a side is an integer for column j whenever the
// row's other integer columns are integral.
func (p *problem) keepsIntegral(j, i int) bool {
	a := p.rows.get(i, j)
	for _, side := range [...]float64{p.rowLower[i], p.rowUpper[i]} {
		if model.Finite(side) && math.Abs(side-a*math.RoundToEven(side/a))+p.sideNoise[i] > model.Epsilon*min(1, math.Abs(a)) {
			return false
		}
	}
	cols, values := p.row(i)
	for k, col := range cols {
		if int(col) != j && (!p.integer(int(col)) || !integral(values[k]/a)) {
			return false
		}
	}
	return true
}

// solvable reports whether row i can be solved for column j: the pivot is safe and an integer stays one.
func (p *problem) solvable(j, i int) bool {
	_, values := p.row(i)
	return math.Abs(p.rows.get(i, j)) >= minPivot*largestMagnitude(values) &&
		(p.kind[j] != model.Integer || p.keepsIntegral(j, i))
}

// maxMultiple limits the factor by which an equation is added to another row, and its errors with it.
const maxMultiple = 1e3

// substitutable reports whether equation i can safely replace column j in its other rows.
func (p *problem) substitutable(j, i int) bool {
	_, values := p.col(j)
	return largestMagnitude(values) <= maxMultiple*math.Abs(p.rows.get(i, j)) && p.solvable(j, i) &&
		p.brief(j, p.view(i).Index)
}

// maxShifts limits the entries that one substitution moves within columns, since it cannot be stopped halfway.
const maxShifts = 2e7

// brief reports whether replacing column j by the others takes a few milliseconds at most.
func (p *problem) brief(j int, others []int32) bool {
	entries := p.cols.size(j)
	for _, k := range others {
		entries += p.cols.size(int(k))
	}
	return p.cols.size(j)*entries <= maxShifts
}

// link replaces column j by atZero + (atOne − atZero)·y, for a binary column y.
func (p *problem) link(j, y int, atZero, atOne float64) {
	if slope := math.Abs(atOne - atZero); slope < minPivot || slope*p.weight[j] > maxBound || !p.brief(j, []int32{int32(y)}) {
		return
	}
	i := p.addEquation(atZero)
	p.setCoefficient(i, j, 1)
	p.setCoefficient(i, y, atZero-atOne)
	p.eliminate(j, i, p.lower[j], p.upper[j])
}
