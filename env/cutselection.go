package env

import (
	"fmt"
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/cut"
	"github.com/branchwork/branchwork/solver/param"
)

// CutSelection stops at each round of cuts that has candidates. The action is either Indices, distinct candidates in the
// order in which the LP gets them, or Values, the four weights of the hybrid score (see WeighCuts).
type CutSelection struct {
	// InTree stops at the rounds below the root too. Otherwise the solver's rule takes those.
	InTree bool
}

// WeighCuts is the action that has the hybrid rule select cuts with the given weights.
func WeighCuts(w cut.Weights) Action {
	return Action{Values: []float64{w.Efficacy, w.CutoffDistance, w.ObjectiveParallelism, w.IntegerSupport}}
}

// Name implements Dynamics.
func (c *CutSelection) Name() string { return "cut" }

// Kind implements Dynamics.
func (c *CutSelection) Kind() solver.Decision {
	if c.InTree {
		return solver.RootCutSelection | solver.TreeCutSelection
	}
	return solver.RootCutSelection
}

// Declare implements Dynamics.
func (c *CutSelection) Declare(t *param.Table) {
	t.Bool(&c.InTree, "in_tree", false, "stop at the rounds below the root too")
}

// AppendActions implements Dynamics.
func (c *CutSelection) AppendActions(actions []int64, s *solver.Solver) []int64 {
	return appendCuts(actions, s)
}

// Apply implements Dynamics.
func (c *CutSelection) Apply(s *solver.Solver, _ []int64, action Action) error {
	w := action.Values
	switch {
	case len(action.Settings) > 0 || len(w) > 0 && (len(w) != 4 || len(action.Indices) > 0):
		return fmt.Errorf("%w: cut selection takes either candidates or four weights", solver.ErrIllegalAction)
	case len(w) == 0:
		return s.SelectCuts(action.Indices)
	case slices.ContainsFunc(w, func(v float64) bool { return !(v >= 0) || math.IsInf(v, 1) }):
		return fmt.Errorf("%w: cut weights must be finite and not negative, not %v", solver.ErrIllegalAction, w)
	}
	weights := cut.Weights{Efficacy: w[0], CutoffDistance: w[1], ObjectiveParallelism: w[2], IntegerSupport: w[3]}
	return s.SelectCuts(s.View().CutChoice(weights))
}

func appendCuts(actions []int64, s *solver.Solver) []int64 {
	for k := range s.View().Cuts() {
		actions = append(actions, int64(k))
	}
	return actions
}
