package lp

import (
	"math"

	"github.com/branchwork/branchwork/solver/lp/internal/kernel"
)

// Condition is ‖B‖·‖B⁻¹‖ in the Frobenius norm, for the scaled basis over all rows. It changes the course of later
// solves, so call it on a clone.
func (p *LP) Condition() float64 {
	p.invalidate()
	p.wakeAllRows()
	p.rebuild()
	direct, inverse, slacks := 0.0, 0.0, kernel.Pad(len(p.workCols))
	for v := 0; v < slacks+len(p.workRows) && !p.meter.Stopped(); v++ {
		if !p.engine.IsBasic(v) {
			continue
		}
		if v >= slacks {
			direct++
		} else {
			_, column := p.spare.Cols.Line(v)
			for _, a := range column {
				direct += a * a
			}
		}
		rho := p.engine.InverseRow(v)
		for _, i := range rho.Index {
			inverse += rho.Value[i] * rho.Value[i]
		}
	}
	return max(math.Sqrt(direct*inverse), 1)
}
