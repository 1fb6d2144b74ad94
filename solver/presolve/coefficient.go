package presolve

// Let Σ a·x ≤ b have the greatest activity b + excess. If an integer column has a > excess, the row holds whenever
// that column is below its upper bound u. Lowering a to excess and b by (a − excess)·u keeps the integer points and
// the excess, and cuts off fractional points. Negative coefficients use the lower bound.

import "math"

// minCoefficient is the least magnitude to which a coefficient is shrunk, well clear of the feasibility tolerance.
const minCoefficient = 1e-4

func tightenCoefficients(p *problem) {
	if !p.mixed {
		return
	}
	for i := range p.changedRows() {
		sign, ok := p.onlySide(i)
		if !ok {
			continue
		}
		excess := snap(p.activity[i].most(sign) - p.side(i, sign))
		if excess < minCoefficient || excess >= p.activity[i].reach || p.noise(i) > rowTol {
			continue
		}
		cols, values := p.row(i)
		for k, j := range cols {
			if a := values[k]; p.integer(int(j)) && math.Abs(a) > excess*(1+minStep) {
				smaller := math.Copysign(excess, a)
				p.setCoefficient(i, int(j), smaller)
				p.shiftSides(i, (smaller-a)*p.bound(int(j), sign*a))
				p.reductions++
			}
		}
	}
}
