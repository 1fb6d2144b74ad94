package solver

import (
	"math"

	"github.com/branchwork/branchwork/solver/clique"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/tree"
)

// BoundHistory is the course of both bounds up to some moment. The solve may go on without changing it.
type BoundHistory struct {
	Changes tree.Log[BoundChange]
	Sense   model.Sense
	// LoosestPrimal and LoosestDual are the worst and the best objective that the variables' bounds allow or, where that
	// is infinite, the first finite bound of the solve. They are as minimisations, and infinite while there is neither.
	LoosestPrimal, LoosestDual float64
	// Gain is the rise of the dual bound from its first finite value, as a minimisation and before it is rounded to a
	// value that a solution can take.
	Gain float64
}

// BoundHistory is empty unless the chronicle is kept. It takes constant time.
func (s *Solver) BoundHistory() BoundHistory {
	e := s.chronicle.extremes
	return BoundHistory{s.chronicle.bounds.Clone(), s.original.Sense, e.loosestPrimal, e.loosestDual, e.highest - e.first}
}

// extremes summarises the bounds so far, as minimisations with the constant.
type extremes struct {
	loosestPrimal, loosestDual float64
	// first and highest are unrounded dual bounds, once proved is set.
	first, highest float64
	proved         bool
}

func newExtremes(m *model.Model) extremes {
	sign := m.Sense.Sign()
	e := extremes{loosestPrimal: sign * m.Offset, loosestDual: sign * m.Offset}
	for j, c := range m.Cost {
		if c *= sign; c != 0 {
			e.loosestPrimal += max(c*m.Lower[j], c*m.Upper[j])
			e.loosestDual += min(c*m.Lower[j], c*m.Upper[j])
		}
	}
	return e
}

func (s *Solver) followExtremes() {
	e, dual := &s.chronicle.extremes, s.dualBound()
	if math.IsInf(e.loosestPrimal, 0) {
		e.loosestPrimal = s.best.value
	}
	if math.IsInf(dual, 0) {
		return
	}
	if math.IsInf(e.loosestDual, 0) {
		e.loosestDual = dual
	}
	if s.search != nil && !s.status.Solved() {
		dual = min(dual, s.leastBound()+s.problem.Offset)
	}
	if e.proved {
		e.highest = max(e.highest, dual)
	} else if !math.IsInf(dual, 0) {
		e.first, e.highest, e.proved = dual, dual, true
	}
}

// RelativeDistance is γ(p, q) = |p − q|/max(|p|, |q|). It is 1 if their signs differ or just one is infinite, and 0 if
// they are equal.
func RelativeDistance(p, q float64) float64 {
	switch {
	case p == q:
		return 0
	case math.IsInf(p, 0) || math.IsInf(q, 0) || p*q < 0:
		return 1
	}
	return math.Abs(p-q) / max(math.Abs(p), math.Abs(q))
}

// Implications are the bounds on other columns that follow from a binary's value, sorted by literal.
func (v View) Implications() []clique.Implication { return v.s.presolved.Implications }

// NumIntegers counts the columns that may need branching.
func (v View) NumIntegers() int { return len(v.s.integers) }
