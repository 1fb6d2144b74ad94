package presolve

// A column moves in a direction that does not raise the cost until it meets its bound or a row that locks it. So if no
// row locks it, it is fixed at that bound. And if the locking rows hold whatever the other columns do once it is at t,
// it never needs to stay short of t.

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
)

// minRayCost is the least cost that proves a ray. A smaller one may be an error left by substitutions.
const minRayCost = 1e-6

func dualFix(p *problem) {
	for j := range p.changedCols() {
		for _, direction := range directions() {
			switch {
			case p.cols.removed[j] || direction*p.cost[j] > 0:
			case !p.unlocked(j, direction):
				p.dualTighten(j, direction)
			case model.Finite(p.bound(j, direction)):
				p.fix(j, p.bound(j, direction))
			case p.cost[j] == 0:
				p.releaseRows(j)
			case math.Abs(p.cost[j]) >= minRayCost:
				p.verdict = InfeasibleOrUnbounded
			}
		}
	}
}

// releaseRows removes a column that satisfies all of its rows for free by going far enough, and the rows with it.
func (p *problem) releaseRows(j int) {
	solved := solvedColumn{col: j, lower: p.lower[j], upper: p.upper[j], kind: p.kind[j]}
	rows, _ := p.col(j)
	for _, i := range slices.Clone(rows) {
		solved.rows = append(solved.rows, p.copyRow(int(i)))
		p.removeRow(int(i))
	}
	p.history.undo = append(p.history.undo, solved)
	p.removeColumn(j)
}

// dualTighten moves the bound of column j that lies against the direction.
func (p *problem) dualTighten(j int, direction float64) {
	// In terms of direction·x, which wants to rise, every row holds up to safe.
	safe, start := direction*p.bound(j, direction), direction*p.bound(j, -direction)
	rows, values := p.cols.read(j, &p.rows)
	for k, row := range rows {
		i, a := int(row), direction*values[k]
		if p.meter.Add(3); !p.locks(i, a) {
			continue
		}
		rest := p.without(i, j, values[k])
		limit := (p.side(i, a) - rest.most(a)) / math.Abs(a)
		if p.integer(j) {
			limit = math.Floor(limit + model.Epsilon/max(1, math.Abs(a)))
		}
		if safe = min(safe, limit); safe <= start || p.noise(i) > rowTol {
			return
		}
	}
	lower, upper := scaleRange(safe, math.Inf(1), direction)
	if lower, upper = p.worthwhile(j, lower, upper); lower != p.lower[j] || upper != p.upper[j] {
		p.history.moves = append(p.history.moves, clampedColumn{j, lower, upper})
		p.tighten(j, lower, upper)
	}
}

// clampedColumn moves a column into new bounds.
type clampedColumn struct {
	col          int
	lower, upper float64
}

func (c clampedColumn) apply(x []float64) { x[c.col] = clamp(x[c.col], c.lower, c.upper) }
