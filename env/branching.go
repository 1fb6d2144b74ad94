package env

import (
	"fmt"
	"slices"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/param"
)

// Branching stops whenever a node's LP solution is fractional. The action is one presolved column.
type Branching struct {
	// PseudoCandidates offers every unfixed integer column, not only the fractional ones.
	PseudoCandidates bool
}

// Name implements Dynamics.
func (b *Branching) Name() string { return "branch" }

// Kind implements Dynamics.
func (b *Branching) Kind() solver.Decision { return solver.Branching }

// Declare implements Dynamics.
func (b *Branching) Declare(t *param.Table) {
	t.Bool(&b.PseudoCandidates, "pseudo_candidates", false, "offer every unfixed integer variable")
}

// AppendActions implements Dynamics.
func (b *Branching) AppendActions(actions []int64, s *solver.Solver) []int64 {
	for _, col := range s.Candidates(b.PseudoCandidates) {
		actions = append(actions, int64(col))
	}
	return actions
}

// Apply implements Dynamics.
func (b *Branching) Apply(s *solver.Solver, actions []int64, action Action) error {
	if len(action.Indices) != 1 {
		return fmt.Errorf("%w: branching takes one variable, not %d", solver.ErrIllegalAction, len(action.Indices))
	}
	col := action.Indices[0]
	if _, offered := slices.BinarySearch(actions, col); !offered {
		return fmt.Errorf("%w: variable %d is not in the action set", solver.ErrIllegalAction, col)
	}
	return s.Branch(int(col))
}
