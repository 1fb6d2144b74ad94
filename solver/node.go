package solver

import (
	"fmt"
	"math"

	"github.com/branchwork/branchwork/solver/branch"
	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/redcost"
	"github.com/branchwork/branchwork/solver/tree"
)

// direction is the side of its parent on which a node lies.
func direction(n *tree.Node) branch.Direction {
	if math.IsInf(n.Branching.Upper, 1) {
		return branch.Up
	}
	return branch.Down
}

// solveRelaxation propagates and solves the node's LP, and closes the node if that settles it.
func (s *Solver) solveRelaxation() phase {
	if !s.domain.Propagate() {
		return s.prune(tree.Infeasible)
	}
	s.domain.Sync(s.lp.SetBounds)
	status := s.solveLP()
	s.cuts.Judge(s.lp, s.node.ID, status, s.meter)
	switch status {
	case lp.Stopped:
		return finished
	case lp.Infeasible, lp.Cutoff:
		how := tree.Infeasible
		if status == lp.Cutoff {
			how, s.node.Bound = tree.CutOff, max(s.node.Bound, s.lp.Objective())
		}
		next := s.prune(how)
		s.domain.LearnFromLP(s.lp.Row, s.lp.Duals(), status == lp.Cutoff)
		return next
	case lp.Optimal:
	default:
		if status == lp.Unbounded && s.node.Parent == nil {
			return s.seekAnyPoint()
		}
		return s.branchBlindly()
	}
	s.node.Bound = max(s.node.Bound, s.lp.Objective())
	if s.findFractional(); len(s.fractional) == 0 {
		return s.acceptRelaxation()
	}
	if s.params.Cuts.GomoryLoop > 0 {
		return s.separateGomory()
	}
	return opening
}

// solveLP is one counted LP at the node. The first tells what the node's branching gained.
func (s *Solver) solveLP() lp.Status {
	iterations, used := s.lp.Iterations(), s.meter.Used
	status := s.lp.Solve(lp.Limits{Cutoff: s.domain.Cutoff()})
	iterations = s.lp.Iterations() - iterations
	s.count.nodeIterations += iterations
	s.count.relaxation.Record(s.meter.Used-used, int(iterations))
	if s.rounds > 0 && iterations == 0 {
		return status
	}
	if s.count.lps++; status == lp.Optimal {
		s.sampleCondition()
	}
	if status == lp.Optimal && s.pause != Finished {
		s.ages.follow(s.lp, s.problem.NumRows())
		s.ages.count(s.lp)
	}
	if s.rounds++; s.rounds == 1 && s.node.Parent != nil {
		s.recordGain(status)
	}
	return status
}

func (s *Solver) recordGain(status lp.Status) {
	parent, col, dir := s.node.Parent, s.node.Branching.Col, direction(&s.node)
	s.history.AddOutcome(col, dir, status == lp.Infeasible || status == lp.Cutoff)
	if (status == lp.Optimal || status == lp.Cutoff) && !isWhole(parent.Value) {
		s.history.AddGain(col, dir, branch.Distances(parent.Value)[dir], s.lp.Objective()-parent.Objective)
	}
}

func isWhole(x float64) bool { return math.Abs(x-math.RoundToEven(x)) <= model.IntegralityTol }

func (s *Solver) findFractional() {
	s.fractional = s.fractional[:0]
	x := s.lp.X()
	for _, j := range s.integers {
		if value := x[j]; value != 0 && !isWhole(value) && value > s.domain.Lower()[j] && value < s.domain.Upper()[j] {
			s.fractional = append(s.fractional, j)
		}
	}
	s.meter.Add(len(s.integers))
}

// prune closes a node that holds no solution within the cutoff.
func (s *Solver) prune(how tree.State) phase {
	if s.domain.TrackedInside() {
		return s.fail(fmt.Errorf("%w by pruning node %d", ErrExcluded, s.node.ID))
	}
	if s.rounds == 0 && s.node.Parent != nil {
		s.history.AddOutcome(s.node.Branching.Col, direction(&s.node), true)
	}
	return s.close(how)
}

// acceptRelaxation deals with an LP solution that is whole within the tolerance. That settles the node only if the
// rounded point is feasible and as good: a large coefficient can turn a rounding of 1e-6 into anything.
func (s *Solver) acceptRelaxation() phase {
	x, objective := s.lp.X(), s.lp.Objective()
	reached := func() bool { return s.domain.Cutoff() <= objective+1e-7*max(1, math.Abs(objective)) }
	if s.offer(x); !reached() {
		certain := s.repair(x)
		if s.meter.Stopped() {
			return finished
		}
		if !reached() && (!certain || len(s.Candidates(true)) > 0) {
			return s.branchBlindly()
		}
	}
	return s.close(tree.Feasible)
}

// fixByReducedCosts tightens the node's bounds, and reports whether the LP solution is still the node's.
func (s *Solver) fixByReducedCosts() bool {
	depth, every := int64(s.node.Depth()), s.params.ReducedCostFrequency
	if every >= 0 && (depth == 0 || (every > 0 && depth%every == 0)) {
		used := s.meter.Used
		s.meter.Add(len(s.integers))
		changes := redcost.Tighten(s.lp, s.domain, s.integers, s.tighten)
		s.count.reducedCost.Record(s.meter.Used-used, changes)
	}
	if !s.domain.Propagate() || s.lp.Objective() >= s.domain.Cutoff() {
		return false
	}
	s.domain.Sync(s.lp.SetBounds)
	return s.lp.Solved()
}

// fixByRootCosts applies a cutoff that has fallen to the global bounds.
func (s *Solver) fixByRootCosts() {
	if s.rootCosts != nil && s.domain.Cutoff() < s.rootCutoff {
		used := s.meter.Used
		s.meter.Add(2 * len(s.integers))
		changes := s.rootCosts.Tighten(s.domain)
		s.count.reducedCost.Record(s.meter.Used-used, changes)
		s.rootCutoff = s.domain.Cutoff()
	}
}
