package presolve

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// step changes a point, given in the original columns. Steps are immutable.
type step interface {
	apply(x []float64)
}

// history is what links the points of the original and the reduced model.
type history struct {
	// undo, applied last to first, gives eliminated columns their values.
	undo []step
	// moves, applied first to last, keep a feasible point feasible through the dual reductions, at no higher cost.
	moves []step
}

// solvedColumn gives a column a value that satisfies some rows, within its bounds.
type solvedColumn struct {
	col          int
	rows         []model.Row
	lower, upper float64
	kind         model.VarType
}

func (s solvedColumn) apply(x []float64) {
	x[s.col] = 0
	lower, upper := math.Inf(-1), math.Inf(1)
	for _, row := range s.rows {
		rest := row.Activity(x)
		for k, j := range row.Index {
			if int(j) == s.col {
				low, high := divideRange(row.Lower-rest, row.Upper-rest, row.Value[k])
				lower, upper = max(lower, low), min(upper, high)
			}
		}
	}
	if s.kind == model.Integer {
		// An equation leaves no integer in the range if the other columns are only nearly integral.
		if low, high := roundInward(lower, upper, model.Epsilon); low <= high {
			lower, upper = low, high
		}
	}
	x[s.col] = clamp(clamp(0, lower, upper), s.lower, s.upper) + 0
}
