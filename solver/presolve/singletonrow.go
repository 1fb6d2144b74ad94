package presolve

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// singletonRows turns each row lower ≤ a·x ≤ upper into bounds on x.
func singletonRows(p *problem) {
	for i := range p.changedRows() {
		if p.rows.size(i) != 1 {
			continue
		}
		cols, values := p.row(i)
		j, a := int(cols[0]), values[0]
		if p.sideNoise[i] > rowTol || !p.integer(j) && !p.accurate(j, a, p.sideNoise[i]) {
			continue
		}
		lower, upper := divideRange(p.rowLower[i], p.rowUpper[i], a)
		if p.integer(j) {
			lower, upper = roundInward(lower, upper, roundingTol(a, p.sideNoise[i]))
		}
		if lower >= model.Infinity || upper <= -model.Infinity {
			continue
		}
		consistent := max(lower, p.lower[j]) <= min(upper, p.upper[j])
		p.tighten(j, lower, upper)
		// Otherwise the column is now fixed, and the empty row shows whether the conflict exceeds the tolerance.
		if consistent {
			p.removeRow(i)
		}
	}
}

// accurate reports whether a bound on column j, computed by dividing a noisy number by a, is good enough for every row
// of the column.
func (p *problem) accurate(j int, a, noise float64) bool {
	return noise*p.weight[j] <= rowTol*math.Abs(a)
}
