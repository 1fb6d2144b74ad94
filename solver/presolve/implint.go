package presolve

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// markImpliedIntegers finds equations a·x + Σ aₖ·xₖ = b with one continuous column x in which a divides b and each aₖ.
func markImpliedIntegers(p *problem) {
	if !p.mixed {
		return
	}
	for i := range p.changedRows() {
		if !p.equation(i) {
			continue
		}
		cols, _ := p.row(i)
		for _, col := range cols {
			j := int(col)
			if p.integer(j) {
				continue
			}
			lower, upper := roundInward(p.lower[j], p.upper[j], roundingTol(p.weight[j], 0))
			if math.Abs(p.rows.get(i, j)) >= minPivot && lower <= upper && p.keepsIntegral(j, i) {
				p.kind[j] = model.ImpliedInteger
				p.setBounds(j, lower, upper)
				p.tighten(j, lower, upper)
			}
			break
		}
	}
}
