package observation

import (
	"fmt"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/branch"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/param"
	"github.com/branchwork/branchwork/solver/tree"
)

// BranchingExpert is what a built-in rule would do at a branching decision, without the rule's side effects.
type BranchingExpert struct {
	// Rule is one of branch.Rules.
	Rule string
	// Choice holds the one column that the rule chooses.
	Choice []int64
	// Scores are the rule's own, which need not be positive.
	Scores
}

// Declare implements Extractor.
func (o *BranchingExpert) Declare(t *param.Table) {
	t.Choice(&o.Rule, "rule", branch.Rules(), "the branching rule to ask")
}

// Arrays implements Extractor.
func (o *BranchingExpert) Arrays() []Array {
	return append(o.Scores.Arrays(), Array{"choice", &o.Choice})
}

// Available holds at branching decisions.
func (o *BranchingExpert) Available(state State) bool { return state.Decision == solver.Branching }

// Extract implements Extractor.
func (o *BranchingExpert) Extract(state State) error {
	return o.rate(state, false, func(_ []int32, scores []float64) error {
		col, err := state.Solver.View().BranchingChoice(o.Rule, scores, state.Monitor)
		o.Choice = append(o.Choice[:0], int64(col))
		return err
	})
}

// Oracle is the node selection rule that knows State.Optimum.
const Oracle = "oracle"

// NodeExpert is what a rule would do at a node selection.
type NodeExpert struct {
	// Rule is one of tree.Rules, or Oracle.
	Rule string
	// Choice holds the id of the node that the rule chooses. For the oracle that is the node which contains the optimum,
	// and Choice is empty if no open node does.
	Choice []int64

	// point is the optimum in the columns of problem.
	problem *model.Model
	optimum *float64
	point   []float64
}

// Declare implements Extractor.
func (o *NodeExpert) Declare(t *param.Table) {
	t.Choice(&o.Rule, "rule", append(tree.Rules(), Oracle), "the node selection rule to ask")
}

// Arrays implements Extractor.
func (o *NodeExpert) Arrays() []Array { return []Array{{"choice", &o.Choice}} }

// Available holds at node selections.
func (o *NodeExpert) Available(state State) bool { return state.Decision == solver.NodeSelection }

// Extract implements Extractor.
func (o *NodeExpert) Extract(state State) error {
	view := state.Solver.View()
	o.Choice = o.Choice[:0]
	if o.Rule != Oracle {
		id, err := view.NodeChoice(o.Rule)
		o.Choice = append(o.Choice, id)
		return err
	}
	if len(state.Optimum) == 0 {
		return fmt.Errorf("%w: the oracle needs a known optimum", param.ErrInvalid)
	}
	if o.problem != view.Problem() || o.optimum != &state.Optimum[0] {
		point, err := view.Reduce(state.Optimum)
		if err != nil {
			return fmt.Errorf("%w: the known optimum: %w", param.ErrInvalid, err)
		}
		o.problem, o.optimum, o.point = view.Problem(), &state.Optimum[0], point
	}
	if id := view.OracleNode(o.point); id != 0 {
		o.Choice = append(o.Choice, id)
	}
	return nil
}
