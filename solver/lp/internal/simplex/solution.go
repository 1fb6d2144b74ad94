package simplex

import (
	"math"

	"github.com/branchwork/branchwork/solver/lp/internal/kernel"
)

// This file computes the basic solution from scratch.

// computeDuals sets d = c − [A I]ᵀ B⁻ᵀ c_B for the shifted costs c.
func (e *Engine) computeDuals() {
	copy(e.d, e.Cost)
	if e.shifted {
		kernel.Axpy(e.d, e.shift, 1)
	}
	y := &e.rhs
	y.Clear()
	for p, v := range e.head {
		y.Value[p] = e.d[v]
	}
	y.Dense = true
	e.basis.SolveTransposed(y)
	e.values = e.values[:0]
	for _, i := range y.Index {
		e.values = append(e.values, -y.Value[i])
	}
	kernel.Scatter(e.d, &e.matrix.Rows, y.Index, e.values)
	y.AddTo(e.d[e.matrix.NumCols:], -1)
	e.meter.Add(len(e.d)/4 + 2*len(e.head) + e.rowEntries(y.Index)/2)
	e.staleDuals = false
}

func (e *Engine) rowEntries(rows []int32) int {
	start, entries := e.matrix.Rows.Start, 0
	for _, i := range rows {
		entries += int(start[i+1] - start[i])
	}
	return entries
}

// computePrimal solves B x_B = −N x_N, and sets the basic bounds and the objective.
func (e *Engine) computePrimal() {
	n, b := e.matrix.NumCols, &e.rhs
	b.Clear()
	e.lines, e.values, e.objective = e.lines[:0], e.values[:0], 0
	for j, x := range e.x[:n] {
		if x != 0 {
			e.lines, e.values = append(e.lines, int32(j)), append(e.values, -x)
			e.objective += e.Cost[j] * x
		}
	}
	kernel.Scatter(b.Value, &e.matrix.Cols, e.lines, e.values)
	kernel.Axpy(b.Value, e.x[n:], -1)
	b.Dense = true
	e.basis.Solve(b)
	copy(e.xBasic, b.Value)
	for p, v := range e.head {
		e.lowerBasic[p], e.upperBasic[p] = e.Lower[v], e.Upper[v]
		e.objective += e.Cost[v] * e.xBasic[p]
	}
	e.meter.Add(n/2 + 2*len(e.head) + 10*len(e.lines))
}

// place puts every nonbasic variable at a bound. One with two bounds stays on its side, unless flip is set and its
// reduced cost asks for the other. It returns the number of reduced costs that have the wrong sign afterwards.
func (e *Engine) place(flip bool) (infeasible int) {
	e.free = e.free[:0]
	n, tol := len(e.x), e.Care.Dual
	lowers, uppers, ds, moves, xs, positions := e.Lower[:n], e.Upper[:n], e.d[:n], e.move[:n], e.x[:n], e.position[:n]
	for v, lower := range lowers {
		upper, d, move := uppers[v], ds[v], moves[v]
		hasLower, hasUpper := lower >= -math.MaxFloat64, upper <= math.MaxFloat64
		if !hasLower && !hasUpper {
			e.free = append(e.free, int32(v))
		}
		switch {
		case positions[v] >= 0:
			continue
		case lower == upper:
			xs[v], moves[v] = lower, 0
			continue
		case hasLower && hasUpper:
			// A variable that was fixed has no side yet.
			if (flip && d*move < -tol) || move == 0 {
				move = math.Copysign(1, d+tol)
			}
		case hasLower:
			move = 1
		case hasUpper:
			move = -1
		default:
			if xs[v], moves[v] = 0, 0; math.Abs(d) > tol {
				infeasible++
			}
			continue
		}
		if xs[v], moves[v] = lower, move; move < 0 {
			xs[v] = upper
		}
		if d*move < -tol {
			infeasible++
		}
	}
	e.meter.Add(2 * n)
	return infeasible
}

// dualInfeasibility is how far a nonbasic variable's reduced cost is on the wrong side of zero.
func (e *Engine) dualInfeasibility(v int) float64 {
	if e.move[v] == 0 && e.position[v] < 0 && e.Lower[v] < e.Upper[v] {
		return math.Abs(e.d[v])
	}
	return -e.move[v] * e.d[v]
}

// mostInfeasible returns the position to leave the basis, or -1 if the basic solution is feasible.
func (e *Engine) mostInfeasible() int {
	e.meter.Add(10 + len(e.xBasic)/5)
	return kernel.MostInfeasible(e.xBasic, e.lowerBasic, e.upperBasic, e.weight, e.Care.Primal, e.salt)
}
