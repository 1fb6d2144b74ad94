package heuristic

// The rules follow Achterberg, "Constraint integer programming", 2007, section 9.2.

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// distance is the length of the step that rounds x up or down.
func distance(x float64, up bool) float64 {
	if up {
		return math.Ceil(x) - x
	}
	return x - math.Floor(x)
}

func nearerUp(x float64) bool { return distance(x, true) <= 0.5 }

// direction is the preferred direction, unless the column has no locks one way. It can be rounded that way at any time,
// so only the other way tells anything.
func (r *run) direction(col int32, preferred bool) (up bool) {
	if down, up := r.downLocks[col], r.upLocks[col]; (down == 0) != (up == 0) {
		return down == 0
	}
	return preferred
}

// fractionalRule rounds the column that is nearest to an integer.
func fractionalRule(_ *run, _ int32, x float64) (up bool, score float64) {
	up = nearerUp(x)
	if up {
		return up, 1 / distance(x, up)
	}
	// Rounding a trace down changes next to nothing, and costs a re-solve.
	return up, 1 / max(distance(x, up), 0.3)
}

// upwardRule rounds up the column that is nearest to its ceiling.
func upwardRule(_ *run, _ int32, x float64) (up bool, score float64) { return true, distance(x, false) }

// coefficientRule rounds where the fewest rows can be violated.
func coefficientRule(r *run, col int32, x float64) (up bool, score float64) {
	up = r.upLocks[col] < r.downLocks[col] || r.upLocks[col] == r.downLocks[col] && nearerUp(x)
	up = r.direction(col, up)
	return up, 1 / (float64(r.locks(col, up)) + distance(x, up))
}

// pseudocostRule rounds where the other direction would cost most in comparison.
func pseudocostRule(r *run, col int32, x float64) (up bool, score float64) {
	down, rise := r.Pseudocost(int(col), false)*distance(x, false), r.Pseudocost(int(col), true)*distance(x, true)
	up = rise < down
	if fraction := distance(x, false); fraction < 0.3 || fraction > 0.7 {
		up = fraction > 0.7
	}
	if !up {
		down, rise = rise, down
	}
	return up, math.Sqrt(1-distance(x, up)) * (1 + down) / (1 + rise)
}

// guidedRule rounds towards the incumbent, the nearest column first.
func guidedRule(r *run, col int32, x float64) (up bool, score float64) {
	guide := r.Pool.Best()[col]
	return guide > x, 1 / math.Abs(guide-x)
}

// vectorLengthRule rounds against the objective where that costs least per row of the column. It suits covering and
// partitioning, where a long column settles many rows.
func vectorLengthRule(r *run, col int32, x float64) (up bool, score float64) {
	cost := r.model.Cost[col]
	up = cost >= 0
	return up, float64(r.ColumnLength(col)+1) / ((math.Abs(cost) + model.Epsilon) * distance(x, up))
}
