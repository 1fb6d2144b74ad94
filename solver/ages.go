package solver

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/model"
)

// ages counts, for observations alone, the latest node LPs in a row in which a column was zero or a row had a zero dual.
type ages struct {
	cols, rows []int32
	// addedIDs names the rows past the problem's own, as of the last look.
	addedIDs []int64
}

// follow lines the ages up with the rows that the LP has now.
func (a *ages) follow(p *lp.LP, own int) {
	if a.cols == nil {
		a.cols, a.rows = make([]int32, len(p.X())), make([]int32, own)
	}
	kept := 0
	for k, id := range a.addedIDs {
		if own+kept < p.NumRows() && p.RowID(own+kept) == id {
			a.rows[own+kept], a.addedIDs[kept] = a.rows[own+k], id
			kept++
		}
	}
	a.rows, a.addedIDs = a.rows[:own+kept], a.addedIDs[:kept]
	for i := own + kept; i < p.NumRows(); i++ {
		a.rows, a.addedIDs = append(a.rows, 0), append(a.addedIDs, p.RowID(i))
	}
}

// count adds an optimal LP.
func (a *ages) count(p *lp.LP) {
	age(a.cols, p.X())
	age(a.rows, p.Duals())
}

func age(ages []int32, values []float64) {
	for k, value := range values {
		older := ages[k] + 1
		if math.Abs(value) > model.Epsilon {
			older = 0
		}
		ages[k] = older
	}
}

func (a *ages) clone() ages {
	return ages{slices.Clone(a.cols), slices.Clone(a.rows), slices.Clone(a.addedIDs)}
}
