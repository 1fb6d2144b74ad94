package solver

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// objective knows which values a problem's objective, without its constant, can take.
type objective struct {
	// step divides the value of every solution, unless it is zero.
	step float64
}

// newObjective finds the greatest common divisor of the costs, by Euclid's algorithm on reals.
func newObjective(m *model.Model) objective {
	step, largest := 0.0, 0.0
	for j, c := range m.Cost {
		if c == 0 {
			continue
		}
		if m.Type[j] == model.Continuous {
			return objective{}
		}
		largest = max(largest, math.Abs(c))
		for a := math.Abs(c); a > 1e-11*largest; {
			step, a = a, math.Abs(math.Remainder(step, a))
		}
		if step < 1e-7*largest && step != math.Trunc(step) {
			return objective{}
		}
	}
	if step == 0 {
		return objective{step: 1}
	}
	step = largest / math.Round(largest/step)
	for _, c := range m.Cost {
		if math.Abs(math.Remainder(c, step)) > 1e-13*math.Abs(c) {
			return objective{}
		}
	}
	return objective{step}
}

// slack is how far an LP value may miss a multiple of the step through the LP's tolerances.
func (o objective) slack(value float64) float64 {
	return min(1e-4*o.step+1e-6*math.Abs(value), o.step/2)
}

// cutoff is the largest value that still counts as better than a solution's.
func (o objective) cutoff(value float64) float64 {
	if math.IsInf(value, 1) {
		return value
	}
	cutoff := value - 1e-7 - 1e-9*math.Abs(value)
	if o.step > 0 {
		return min(cutoff, o.roundUp(value)-o.step+o.slack(value))
	}
	return cutoff
}

// roundUp is the least value of a solution that respects a bound.
func (o objective) roundUp(bound float64) float64 {
	if o.step == 0 {
		return bound
	}
	return o.step * math.Ceil((bound-o.slack(bound))/o.step)
}
