package solver

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
)

// ErrExcluded marks a cut, a bound or a pruning of the search that lost the tracked optimum. Presolve and propagation
// have errors of their own.
var ErrExcluded = errors.New("the tracked optimum was excluded")

// Track names a known optimal solution, before the first Run. Run then fails at the first presolve step, cut,
// propagation or pruning that wrongly excludes it. Tracking does not change the search.
func (s *Solver) Track(optimum []float64) error {
	if err := s.original.Check(optimum); err != nil {
		return fmt.Errorf("the solution to track is refused: %w", err)
	}
	s.tracked = slices.Clone(optimum)
	return nil
}

// checkTracked follows every phase.
func (s *Solver) checkTracked() {
	if s.search == nil || s.presolved.Tracked == nil {
		return
	}
	x := s.presolved.Tracked
	value := s.problem.Objective(x) - s.problem.Offset
	switch {
	case s.domain.TrackingError() != nil:
		s.fail(s.domain.TrackingError())
	case value > s.domain.Cutoff():
	case !s.nodeDone && s.domain.TrackedInside() && s.node.Bound > value+model.FeasibilityTol*max(1, math.Abs(value)):
		s.fail(fmt.Errorf("%w by the bound of node %d", ErrExcluded, s.node.ID))
	default:
		s.checkCuts(x)
	}
}

func (s *Solver) checkCuts(x []float64) {
	for i := s.problem.NumRows(); i < s.lp.NumRows(); i++ {
		row := s.lp.Row(i)
		activity, size := row.Activity(x), 1.0
		for _, a := range row.Value {
			size = max(size, math.Abs(a))
		}
		if max(row.Lower-activity, activity-row.Upper) > model.FeasibilityTol*max(size, math.Abs(activity)) {
			s.fail(fmt.Errorf("%w by cut %d at node %d", ErrExcluded, s.lp.RowID(i), s.node.ID))
		}
	}
}
