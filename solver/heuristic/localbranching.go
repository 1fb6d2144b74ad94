package heuristic

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// openingRadius is the first number of binaries that local branching lets change.
const openingRadius = 10

// localBranching searches the points that differ from the incumbent in few binaries (Fischetti and Lodi, "Local
// branching", 2003):
//
//	Σ_{best_j = 0} x_j + Σ_{best_j = 1} (1 − x_j) ≤ radius.
func (r *run) localBranching() {
	if r.sizes.radius == 0 {
		r.sizes.radius = openingRadius
	}
	best := r.Pool.Best()
	lower, upper := r.globalBounds()
	ball := model.Row{Lower: math.Inf(-1), Upper: math.Round(r.sizes.radius)}
	for _, j := range r.integers {
		if upper[j]-lower[j] != 1 {
			continue
		}
		a, origin := 1.0, lower[j]
		if best[j] > lower[j]+0.5 {
			a, origin = -1, upper[j]
		}
		ball.Index, ball.Value, ball.Upper = append(ball.Index, j), append(ball.Value, a), ball.Upper+a*origin
	}
	if len(ball.Index) == 0 {
		return
	}
	sub := r.restricted(lower, upper).WithRows(ball)
	r.Meter.Add(2 * len(sub.Rows.Index))
	r.sizes.radius = clamp(r.sizes.radius*r.searchWithin(sub), 2, max(2, float64(len(ball.Index))))
}
