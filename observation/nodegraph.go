package observation

import (
	"fmt"
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/param"
	"github.com/branchwork/branchwork/solver/tree"
)

// NodeGraph is one node's subproblem as a graph between variables and constraints, for which no LP is solved (Labassi,
// Chételat and Lodi, 2022). It is the presolved problem without cuts, within the global bounds, the node's branchings and
// the bounds proved at its ancestors. Only the bounds differ from node to node.
type NodeGraph struct {
	// Node is the id of an open node or of the current one, which 0 names too.
	Node int64

	// Variables has MilpVariableFeatures, and Constraints has NodeGraphConstraintFeatures.
	Variables, Constraints Table
	// Edges is aᵢⱼ, constraints by variables.
	Edges Sparse
	// Features has NodeGraphFeatures.
	Features []float32
	// The branchings from the root down confine each of BranchVariables to an interval, whose unchanged end is infinite.
	BranchVariables          []int64
	BranchLower, BranchUpper []float64

	problem      *model.Model
	lower, upper []float64
}

// The features of NodeGraph.
var (
	NodeGraphConstraintFeatures = names("rhs is_{less_equal,greater_equal,equal}")
	NodeGraphFeatures           = names("bound estimate depth")
)

// Declare implements Extractor.
func (o *NodeGraph) Declare(t *param.Table) {
	t.Int(&o.Node, "node", 0, 0, math.MaxInt64, "the id of an open node; 0: the current one")
}

// Arrays implements Extractor.
func (o *NodeGraph) Arrays() []Array {
	return []Array{
		{"variable_features", &o.Variables}, {"constraint_features", &o.Constraints}, {"edge_features", &o.Edges},
		{"node_features", &o.Features},
		{"branch_variables", &o.BranchVariables}, {"branch_lower", &o.BranchLower}, {"branch_upper", &o.BranchUpper},
	}
}

// Available holds during the search.
func (o *NodeGraph) Available(state State) bool { return state.searching() }

// Extract implements Extractor.
func (o *NodeGraph) Extract(state State) error {
	view := state.Solver.View()
	node := view.Node()
	if o.Node != 0 && o.Node != node.ID {
		if node = view.OpenNodes().Find(o.Node); node == nil {
			return fmt.Errorf("%w: node %d is not open", param.ErrInvalid, o.Node)
		}
	}
	if o.problem != view.Problem() {
		o.problem = view.Problem()
		o.describeProblem()
	}
	o.confine(view, node)
	describeBox(o.Variables, o.lower, o.upper)
	o.Features = appendFeatures(o.Features[:0],
		finite(node.Bound+o.problem.Offset), finite(max(node.Estimate, node.Bound)+o.problem.Offset), float64(node.Depth()))
	return nil
}

func (o *NodeGraph) describeProblem() {
	m := o.problem
	o.Variables.resize(len(MilpVariableFeatures), m.NumCols())
	describeColumns(o.Variables, m, 1)
	o.Constraints.resize(len(NodeGraphConstraintFeatures), 0)
	o.Edges.restart(m.NumCols())
	for i := range m.NumRows() {
		row := m.Row(i)
		equal := row.Lower == row.Upper
		for sign, bound := range finiteSides(row) {
			for f, v := range [...]float32{narrow(bound), indicator(sign > 0 && !equal), indicator(sign < 0 && !equal), indicator(equal)} {
				o.Constraints[f] = append(o.Constraints[f], v)
			}
			if o.Edges.appendRow(int64(len(o.Edges.IDs)), row.Index, row.Value, 1); equal {
				break
			}
		}
	}
}

// confine finds the node's bounds and its branchings.
func (o *NodeGraph) confine(view solver.View, node *tree.Node) {
	o.lower, o.upper = append(o.lower[:0], view.GlobalLower()...), append(o.upper[:0], view.GlobalUpper()...)
	o.BranchVariables, o.BranchLower, o.BranchUpper = o.BranchVariables[:0], o.BranchLower[:0], o.BranchUpper[:0]
	for b := range node.Branchings() {
		o.lower[b.Col], o.upper[b.Col] = max(o.lower[b.Col], b.Lower), min(o.upper[b.Col], b.Upper)
		o.BranchVariables = append(o.BranchVariables, int64(b.Col))
		o.BranchLower, o.BranchUpper = append(o.BranchLower, b.Lower), append(o.BranchUpper, b.Upper)
	}
	slices.Reverse(o.BranchVariables)
	slices.Reverse(o.BranchLower)
	slices.Reverse(o.BranchUpper)
	for split := node.Parent; split != nil; split = split.Parent {
		for _, c := range split.Tightenings {
			if c.Upper {
				o.upper[c.Col] = min(o.upper[c.Col], c.Value)
			} else {
				o.lower[c.Col] = max(o.lower[c.Col], c.Value)
			}
		}
	}
}
