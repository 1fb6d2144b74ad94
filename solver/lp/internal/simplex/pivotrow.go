package simplex

import (
	"github.com/branchwork/branchwork/solver/lp/internal/factor"
	"github.com/branchwork/branchwork/solver/lp/internal/kernel"
)

// pivotRow is rhoᵀ[A I], the leaving variable's row of the tableau.
type pivotRow struct {
	// alpha is by variable. If sparse is set, index lists its nonzeros at nonbasic variables, and it is zero elsewhere.
	alpha  []float64
	index  []int32
	sparse bool
	// packed holds the entries of index while they are collected.
	packed []float64
}

func (r *pivotRow) resize(variables int) {
	r.alpha, r.index, r.sparse = factor.Zeroed(r.alpha, variables), r.index[:0], true
}

// sparseRowRatio is the least number of variables per entry at which a list beats whole-vector kernels.
const sparseRowRatio = 14

// computeRow multiplies out the pivot row. It follows computeRho.
func (e *Engine) computeRow() {
	r, rho, n := &e.row, &e.rho, e.matrix.NumCols
	if r.sparse {
		for _, v := range r.index {
			r.alpha[v] = 0
		}
	} else {
		clear(r.alpha)
	}
	entries := e.rowEntries(rho.Index)
	kernel.Scatter(r.alpha, &e.matrix.Rows, rho.Index, e.values)
	e.meter.Add(entries*2/5 + 5*len(rho.Index))
	if r.sparse = (entries+len(rho.Index))*sparseRowRatio < len(r.alpha); !r.sparse {
		copy(r.alpha[n:], rho.Value)
		e.meter.Add(len(r.alpha) / 16)
		return
	}
	// Taking each entry out as it is met lists it once.
	r.index, r.packed = r.index[:0], r.packed[:0]
	for k, i := range rho.Index {
		index, _ := e.matrix.Rows.Line(int(i))
		for _, j := range index {
			if r.alpha[j] != 0 && e.position[j] < 0 {
				r.index, r.packed = append(r.index, j), append(r.packed, r.alpha[j])
			}
			r.alpha[j] = 0
		}
		r.index, r.packed = append(r.index, int32(n)+i), append(r.packed, e.values[k])
	}
	for k, v := range r.index {
		r.alpha[v] = r.packed[k]
	}
	e.meter.Add(3 * entries)
}

// computeRho sets rho to a row of B⁻¹, packs it into values and returns its squared norm.
func (e *Engine) computeRho(position int) float64 {
	e.rho.Clear()
	e.basis.InverseRow(position, &e.rho)
	e.values = factor.Sized(e.values, len(e.rho.Index))
	values, norm := e.values, 0.0
	for k, i := range e.rho.Index {
		x := e.rho.Value[i]
		values[k] = x
		norm += x * x
	}
	return norm
}

// stepDuals subtracts theta times the pivot row from d.
func (e *Engine) stepDuals(theta float64) {
	if !e.row.sparse {
		kernel.Axpy(e.d, e.row.alpha, -theta)
		e.meter.Add(len(e.d) / 16)
		return
	}
	for _, v := range e.row.index {
		e.d[v] -= theta * e.row.alpha[v]
	}
}
