package heuristic

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// rins fixes the columns on which the LP solution and the incumbent agree (Danna, Rothberg and Le Pape, "Exploring
// relaxation induced neighborhoods to improve MIP solutions", 2005).
func (r *run) rins() {
	x, reduced, best := r.LP.X(), r.LP.ReducedCosts(), r.Pool.Best()
	r.searchNeighbourhood(&r.sizes.rins, func(j int32) (value, score float64) {
		if gap := math.Abs(x[j] - best[j]); gap > model.IntegralityTol {
			return best[j], -gap
		}
		return best[j], r.firmness(reduced[j])
	})
}
