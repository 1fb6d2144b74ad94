package presolve

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// mergeParallelRows intersects the sides of rows that are multiples of each other. The row with the larger
// coefficients stays, because a point that is within the tolerance of it is within that of the other.
func mergeParallelRows(p *problem) {
	for pair := range p.parallelPairs(&p.rows, p.row, 2) {
		kept, dropped, factor := pair.earlier, pair.later, 1/pair.factor
		if math.Abs(pair.factor) > 1 {
			kept, dropped, factor = dropped, kept, pair.factor
		}
		noise := max(p.sideNoise[kept], math.Abs(factor)*p.sideNoise[dropped])
		if noise > rowTol {
			continue
		}
		lower, upper := scaleRange(p.rowLower[dropped], p.rowUpper[dropped], factor)
		lower, upper = max(lower, p.rowLower[kept]), min(upper, p.rowUpper[kept])
		switch overlap := upper - lower; {
		case overlap < -math.Abs(factor)*feasibilityTol(lower):
			p.verdict = Infeasible
			return
		case overlap < -rowTol:
			continue
		case overlap <= model.Epsilon*min(1, largestMagnitude(p.view(kept).Value)):
			lower = clamp(lower, p.rowLower[kept], p.rowUpper[kept])
			upper = lower
		}
		p.sideNoise[kept] = noise
		p.removeRow(dropped)
		if lower != p.rowLower[kept] || upper != p.rowUpper[kept] {
			p.setSides(kept, lower, upper)
		}
	}
}
