package heuristic

import "math"

// rens searches the roundings of the LP solution: it fixes the columns that are whole there, and can keep the others
// between their two neighbouring integers (Berthold, "RENS: the optimal rounding", 2014).
func (r *run) rens() {
	x, reduced := r.LP.X(), r.LP.ReducedCosts()
	r.searchNeighbourhood(&r.sizes.rens, func(j int32) (value, score float64) {
		if whole(x[j]) {
			return x[j], r.firmness(reduced[j])
		}
		return x[j], -math.Abs(x[j] - math.RoundToEven(x[j]))
	})
}
