package observation

import (
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/param"
	"github.com/branchwork/branchwork/solver/tree"
)

// OpenNodes has a row for each open node. A node's bound changes are its own branching and those of its ancestors.
type OpenNodes struct {
	Nodes List

	solver *solver.Solver
	seen   int // events
}

// The columns of OpenNodes. Objective values are as a minimisation, with the model's constant.
const (
	OpenParent      = iota // the parent's id
	OpenDepth              //
	OpenBound              // proved for every solution in the node
	OpenEstimate           // of the node's best solution
	OpenVariable           // the presolved column that the parent was branched on
	OpenLower              // the lower bound that the branching gave it, or −∞
	OpenUpper              // the upper one, or +∞
	OpenParentValue        // its value in the parent's LP
	openColumns
)

// Declare lists no options.
func (o *OpenNodes) Declare(*param.Table) {}

// Arrays implements Extractor.
func (o *OpenNodes) Arrays() []Array { return []Array{{"nodes", &o.Nodes}} }

// Available holds during the search.
func (o *OpenNodes) Available(state State) bool {
	return state.Stage == AtLP || state.Stage == BetweenNodes
}

// Extract implements Extractor.
func (o *OpenNodes) Extract(state State) error {
	if o.solver != state.Solver {
		o.solver, o.seen = state.Solver, 0
		o.Nodes.Reset(openColumns)
	}
	events := state.Solver.Events()
	for e := range events.From(o.seen) {
		if e.State != tree.Open {
			o.Nodes.Remove(e.ID)
			continue
		}
		o.Nodes.Add(e.ID, float64(e.Parent), float64(e.Depth), e.Bound, e.Estimate, float64(e.Col), e.Lower, e.Upper, e.Value)
	}
	o.seen = events.Len()
	return nil
}
