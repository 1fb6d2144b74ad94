package heuristic

import "math"

// crossover fixes the columns on which the incumbent agrees with two other solutions of the pool, drawn at random
// (Rothberg, "An evolutionary algorithm for polishing mixed integer programming solutions", 2007).
func (r *run) crossover() {
	pool, reduced := r.Pool.Solutions(), r.LP.ReducedCosts()
	best, others := pool[0].X, pool[1:]
	first, second := others[r.random.IntN(len(others))].X, others[r.random.IntN(len(others))].X
	r.searchNeighbourhood(&r.sizes.crossover, func(j int32) (value, score float64) {
		if gap := math.Abs(best[j]-first[j]) + math.Abs(best[j]-second[j]); gap > 0.5 {
			return best[j], -gap * r.random.Float64()
		}
		return best[j], r.firmness(reduced[j])
	})
}
