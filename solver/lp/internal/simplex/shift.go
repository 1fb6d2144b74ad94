package simplex

import "math"

// perturbation is the relative size of the random cost shifts that break dual degeneracy.
const perturbation = 5e-7

// shiftCost changes a nonbasic variable's cost, and so its reduced cost alone.
func (e *Engine) shiftCost(v int, amount float64) {
	e.shift[v] += amount
	e.d[v] += amount
	e.shifted = true
}

// margin is a random shift that moves a nonbasic variable's reduced cost into the feasible side.
func (e *Engine) margin(v int) float64 {
	return e.move[v] * (1 + e.uniform()) * (1 + math.Abs(e.Cost[v])) * perturbation
}

// perturb makes ties in the dual ratio test unlikely.
func (e *Engine) perturb() {
	for v, move := range e.move {
		if move != 0 {
			e.shiftCost(v, e.margin(v))
		}
	}
	e.perturbed = true
	e.meter.Add(3 * len(e.move))
}

// makeDualFeasible flips the variables that have two bounds, and shifts the costs of the others.
func (e *Engine) makeDualFeasible() {
	if e.place(true) > 0 {
		for v := range e.d {
			if e.dualInfeasibility(v) > e.Care.Dual {
				e.shiftCost(v, e.margin(v)-e.d[v])
			}
		}
	}
	e.computePrimal()
}

// unshift returns to the true costs.
func (e *Engine) unshift() {
	if e.shifted {
		clear(e.shift)
		e.shifted, e.perturbed = false, false
		e.computeDuals()
	}
}
