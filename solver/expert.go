package solver

import (
	"fmt"
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/branch"
	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/param"
	"github.com/branchwork/branchwork/solver/tree"
)

// An expert is a built-in rule as a pure query. One that takes a monitor can fail with ErrInterrupted.

// PseudocostScores sets scores[k] to the product of the gains that pseudocosts predict for cols[k].
func (v View) PseudocostScores(cols []int32, scores []float64) {
	for k, j := range cols {
		value := v.X()[j]
		if isWhole(value) {
			value = math.Round(value)
		}
		scores[k] = branch.Product(v.s.history.Gains(j, value))
	}
}

// StrongBranchingScores sets scores[k] to the product of the exact gains in the children of cols[k].
func (v View) StrongBranchingScores(cols []int32, scores []float64, monitor Monitor) error {
	p, cutoff := v.s.lookAhead(monitor), v.s.gainCeiling()
	p.PrepareProbes()
	for k, j := range cols {
		if scores[k] = branch.StrongScore(p, j, v.X()[j], cutoff); v.s.lookoutMeter.Stopped() {
			return ErrInterrupted
		}
	}
	return nil
}

// BranchingChoice is the column that a rule of branch.Rules would choose at a Branching decision, or would tighten if it
// finds a child empty. Unless scores is nil, it gets the rule's finite score for each fractional candidate.
func (v View) BranchingChoice(rule string, scores []float64, monitor Monitor) (int32, error) {
	s := v.s
	settings := s.params.Branching
	if settings.Rule = rule; !slices.Contains(branch.Rules(), rule) {
		return 0, fmt.Errorf("%w: the branching rules are %q, not %q", param.ErrInvalid, branch.Rules(), rule)
	}
	history, random, node := s.history.Clone(), s.random, s.branchingNode()
	node.LP, node.History, node.Random, node.Meter, node.Scores = s.lookAhead(monitor), &history, &random, &s.lookoutMeter, scores
	choice := s.chooser.Choose(&node, settings)
	if s.lookoutMeter.Stopped() {
		return 0, ErrInterrupted
	}
	return choice.Col, nil
}

// NodeChoice is the id of the node that a rule of tree.Rules would choose at a NodeSelection decision.
func (v View) NodeChoice(rule string) (int64, error) {
	s := v.s
	settings := s.params.Selection
	if settings.Rule = rule; !slices.Contains(tree.Rules(), rule) {
		return 0, fmt.Errorf("%w: the node selection rules are %q, not %q", param.ErrInvalid, tree.Rules(), rule)
	}
	return s.selector.Choose(&s.open, settings, &s.node, s.domain.Cutoff()).ID, nil
}

// Reduce maps a solution of the original model to one of Problem that is no worse. It gives nil if a restart has
// dropped it, which happens only to one that does not beat the incumbent.
func (v View) Reduce(solution []float64) ([]float64, error) {
	if err := v.s.original.Check(solution); err != nil {
		return nil, err
	}
	return v.s.forward(solution), nil
}

// OracleNode is the id of the open node whose branchings admit a point of Problem, or zero if there is none.
func (v View) OracleNode(point []float64) int64 {
	if point == nil {
		return 0
	}
	for n := range v.s.open.All() {
		if n.Admits(point, model.IntegralityTol) {
			return n.ID
		}
	}
	return 0
}

// BasisCondition is ‖B‖·‖B⁻¹‖ in the Frobenius norm, for the scaled basis of the node's LP.
func (v View) BasisCondition(monitor Monitor) (float64, error) {
	condition := v.s.lookAhead(monitor).Condition()
	if v.s.lookoutMeter.Stopped() {
		return 0, ErrInterrupted
	}
	return condition, nil
}

// lookAhead returns a copy of the LP whose work is not counted.
func (s *Solver) lookAhead(monitor Monitor) *lp.LP {
	s.lp.CloneInto(&s.lookout, &s.lookoutMeter)
	s.lookoutMeter.Attach(func() bool { return monitor != nil && monitor.Poll(s.Stats()) })
	return &s.lookout
}

// gainCeiling is the value that an infeasible child counts as: the cutoff or, before there is one, just more than the
// worst objective that the global bounds allow.
func (s *Solver) gainCeiling() float64 {
	worst := 0.0
	for j, c := range s.problem.Cost {
		if c != 0 {
			worst += max(c*s.domain.GlobalLower()[j], c*s.domain.GlobalUpper()[j])
		}
	}
	return min(s.domain.Cutoff(), worst+model.FeasibilityTol*max(1, math.Abs(worst)))
}
