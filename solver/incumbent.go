package solver

import (
	"fmt"
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/tree"
)

// incumbent is the best solution of the original model.
type incumbent struct {
	// x has passed the checker, and is never written. It is nil if there is no solution.
	x []float64
	// value is as a minimisation, with the constant.
	value float64
}

// Solution is the best solution in the original model's columns, or nil.
func (s *Solver) Solution() []float64 { return slices.Clone(s.best.x) }

// Solutions lists the ten best distinct solutions found or given, in the original model's columns, best first. Read only.
func (s *Solver) Solutions() [][]float64 {
	var points [][]float64
	for _, solution := range s.solutions.Solutions() {
		points = append(points, solution.X)
	}
	return points
}

// AddSolution offers a solution of the original model, before Run or at a decision. It is an error if that is not
// feasible.
func (s *Solver) AddSolution(x []float64) error {
	if err := s.original.Check(x); err != nil {
		return fmt.Errorf("the start solution is refused: %w", err)
	}
	if s.phase != finished && s.keep(slices.Clone(x)) && s.search != nil {
		if reduced := s.forward(x); reduced != nil {
			s.adopt(reduced)
		}
		s.lowerCutoff()
	}
	return nil
}

// keep makes a checked solution of the original model the best one, if it is better.
func (s *Solver) keep(x []float64) bool {
	value := s.original.Sense.Sign() * s.original.Objective(x)
	s.solutions.Add(x, value)
	if value >= s.best.value {
		return false
	}
	s.best = incumbent{x, value}
	s.count.solutions++
	s.recordBounds()
	return true
}

// offer takes a point of the presolved problem whose integer columns are about whole, and keeps it if it extends to a
// better solution of the original model. It reports whether it was feasible, as far as it had to look, and kept.
func (s *Solver) offer(point []float64) (feasible, kept bool) {
	x := s.rounded(point)
	if !s.seekingAnyPoint && s.problem.Objective(x) >= s.best.value {
		return true, false
	}
	original := s.postsolve(x)
	s.meter.Add(3*len(s.original.Rows.Index) + 10*(len(original)+s.original.NumRows()))
	if s.original.Check(original) != nil {
		return false, false
	}
	if kept = s.keep(original); kept {
		s.adopt(slices.Clone(x))
	}
	return true, kept
}

// rounded returns, in scratch, the point with whole integer columns.
func (s *search) rounded(point []float64) []float64 {
	s.point = append(s.point[:0], point...)
	for j, kind := range s.problem.Type {
		whole := math.Round(point[j]) + 0
		if kind == model.Integer || (kind == model.ImpliedInteger && math.Abs(point[j]-whole) <= model.Epsilon) {
			s.point[j] = whole
		}
	}
	return s.point
}

// repair looks for the best solution of the original model that has a point's integer values, for when presolve or
// rounding has carried that point out of the tolerances. It reports whether the answer is certain.
func (s *Solver) repair(point []float64) bool {
	x := s.postsolve(s.rounded(point))
	p := lp.New(s.original, s.meter, s.random.Uint64())
	if s.seekingAnyPoint {
		p.SetCosts(make([]float64, len(x)))
	}
	for j, kind := range s.original.Type {
		if kind == model.Integer {
			whole := math.Round(min(max(x[j], s.original.Lower[j]), s.original.Upper[j]))
			p.SetBounds(j, whole, whole)
		}
	}
	status := p.Solve(lp.NoLimits)
	if status != lp.Optimal || s.original.Check(p.X()) != nil {
		return status == lp.Infeasible
	}
	if s.keep(p.X()) {
		s.adopt(slices.Clone(s.point))
	}
	return true
}

// storedSolutions caps the count in the weight of a new solution in the average, as SCIP's solution store does.
const storedSolutions = 100

// adopt tells the search of a new best solution, given in the presolved columns.
func (s *Solver) adopt(x []float64) {
	n := float64(min(s.count.solutions, storedSolutions))
	average := slices.Clone(x)
	for j, old := range s.averageIncumbent {
		average[j] = old + (x[j]-old)*n/(2*n-1)
	}
	s.incumbent, s.averageIncumbent = x, average
	s.pool.Add(x, s.best.value-s.problem.Offset)
	s.lowerCutoff()
}

// lowerCutoff restricts the search to what beats the best solution.
func (s *Solver) lowerCutoff() {
	cutoff := s.objective.cutoff(min(s.best.value, s.objectiveLimit()) - s.problem.Offset)
	if s.seekingAnyPoint && s.best.x != nil {
		cutoff = -1
	}
	s.domain.SetCutoff(cutoff)
	s.pruneOpen(func(n *tree.Node) bool { return n.Bound >= cutoff })
}
