package heuristic

// The feasibility pump (Fischetti, Glover and Lodi, 2005) alternates between rounding an LP point and finding the LP
// point nearest to the rounded one. Rounding propagates (Fischetti and Salvagnin, 2009), and the true objective fades out
// of the distance (Achterberg and Berthold, 2007).

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/lp"
)

const (
	pumpRounds = 100
	// pumpFade is the factor on the true objective's weight in each round.
	pumpFade = 0.8
)

func (r *run) feasibilityPump() {
	n := r.model.NumCols()
	target, cost := make([]float64, n), make([]float64, n)
	norm := 0.0
	for _, c := range r.model.Cost {
		norm += c * c
	}
	weight := math.Sqrt(float64(len(r.integers)) / max(norm, 1e-12))
	found := false
	r.explore(func() {
		var seen []float64
		for range pumpRounds {
			x := r.LP.X()
			r.pumpRound(x, target, 0.1)
			if slices.Contains(seen, r.signature(target)) {
				r.pumpRound(x, target, 0.55) // a cycle: now any fractional column may go either way
			}
			seen = append(seen, r.signature(target))
			weight *= pumpFade
			r.distanceCosts(x, target, weight, cost)
			r.LP.SetCosts(cost)
			if r.budget.Spent() || r.solve(math.Inf(1)) != lp.Optimal {
				return
			}
			if found = len(r.fractional(r.LP.X())) == 0; found {
				copy(target, r.LP.X())
				return
			}
		}
	})
	if found {
		r.offer(target)
		r.polish(target)
	}
}

// pumpRound rounds the integer columns of x into target, the least fractional first, each shifted at random by up to
// noise. Later columns keep to the bounds that the earlier ones imply, until those contradict each other.
func (r *run) pumpRound(x, target []float64, noise float64) {
	lower, upper := r.Domain.Lower(), r.Domain.Upper()
	r.choices = r.choices[:0]
	for _, j := range r.integers {
		// Of whole values, those off their lower bound imply most.
		score := -math.Abs(x[j] - math.RoundToEven(x[j]))
		if x[j] < lower[j]+0.5 {
			score = x[j] - lower[j] - 1
		}
		r.choices = append(r.choices, choice{col: j, score: score})
	}
	r.rank(r.choices)
	mark := r.Domain.Mark()
	consistent := true
	for _, c := range r.choices {
		j, value := c.col, x[c.col]
		if !whole(value) {
			value += noise * (2*r.random.Float64() - 1)
		}
		target[j] = clamp(math.RoundToEven(value), lower[j], upper[j])
		if consistent && lower[j] < upper[j] {
			consistent = !r.budget.Spent() && r.assumeValue(j, target[j])
		}
	}
	r.Domain.Undo(mark)
}

// signature tells rounded points apart, nearly always.
func (r *run) signature(target []float64) float64 {
	sum := 0.0
	for _, j := range r.integers {
		sum += target[j] * math.Sqrt(float64(j)+math.Pi)
	}
	r.Meter.Add(4 * len(r.integers))
	return sum
}

// distanceCosts sets cost to the slope at x of the L1 distance from target, plus weight times the true objective.
func (r *run) distanceCosts(x, target []float64, weight float64, cost []float64) {
	for j, c := range r.model.Cost {
		cost[j] = weight * c
	}
	lower, upper := r.Domain.Lower(), r.Domain.Upper()
	for _, j := range r.integers {
		switch {
		case target[j] == lower[j]:
			cost[j]++
		case target[j] == upper[j]:
			cost[j]--
		case !whole(x[j]):
			cost[j] += math.Copysign(1, x[j]-target[j])
		}
	}
	r.Meter.Add(4 * len(cost))
}
