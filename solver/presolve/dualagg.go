package presolve

// A column that only one row locks in its cheaper direction moves until that row is tight or it meets its bound.
//
//   - If the row is always tight first, it becomes an equation, which can then eliminate the column.
//   - If one value of a binary y leaves the column free to reach that bound and the other forces it to the opposite
//     bound, the column is a linear function of y.

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// maxSwitchRow limits the rows searched for y. In a long row one binary seldom outweighs all other terms.
const maxSwitchRow = 8

func dualSubstitute(p *problem) {
	var two [2]int
	for j := range p.all(&p.cols) {
		for _, direction := range directions() {
			if p.cols.removed[j] || direction*p.cost[j] > 0 {
				continue
			}
			locking := p.lockingRows(j, direction, two[:])
			if len(locking) != 1 {
				continue
			}
			if _, oneSided := p.onlySide(locking[0]); oneSided && !p.followSwitch(j, locking[0], direction) {
				p.pressAgainstRow(j, locking[0], direction)
			}
		}
	}
}

// pressAgainstRow makes row i an equation if column j always reaches it, and then eliminates the column.
func (p *problem) pressAgainstRow(j, i int, direction float64) {
	if !lowFill(p.rows.size(i), p.cols.size(j)) || !p.boundImplied(j, direction, false) ||
		p.integer(j) && !p.keepsIntegral(j, i) || !p.substitutable(j, i) {
		return
	}
	p.makeTight(i)
	lower, upper := math.Inf(-1), math.Inf(1)
	if direction == up {
		lower = p.lower[j]
	} else {
		upper = p.upper[j]
	}
	p.eliminate(j, i, lower, upper)
}

// followSwitch links column j to a binary column of row i, and reports whether it found one.
func (p *problem) followSwitch(j, i int, direction float64) bool {
	width := p.upper[j] - p.lower[j]
	if p.rows.size(i) > maxSwitchRow || !model.Finite(width) || p.noise(i) > rowTol {
		return false
	}
	sign, _ := p.onlySide(i)
	a := math.Abs(p.rows.get(i, j))
	most, least := p.activity[i].most(sign), -p.activity[i].most(-sign)
	cols, values := p.row(i)
	for k, col := range cols {
		y, weight := int(col), math.Abs(values[k])
		if y == j || !p.binary(y) || !p.satisfied(i, sign, most-weight) {
			continue
		}
		// How far the column can leave its opposite bound when y loads the row.
		play := (p.side(i, sign) - least - weight) / a
		if play*p.weight[j] > model.Epsilon && (!p.integer(j) || play+roundingTol(a, p.noise(i)) >= 1) {
			continue
		}
		atZero, atOne := p.bound(j, direction), p.bound(j, -direction)
		if sign*values[k] < 0 {
			atZero, atOne = atOne, atZero
		}
		p.link(j, y, atZero, atOne)
		return p.cols.removed[j]
	}
	return false
}
