package observation

import (
	"slices"

	"github.com/branchwork/branchwork/solver/param"
)

// CutBipartite is the node's LP as a graph, with the candidate cuts as a second set of inequalities.
type CutBipartite struct {
	NodeBipartite
	CutFeatures
	// CutEdges is aⱼ/‖a‖, candidates by variables.
	CutEdges Sparse
}

// Declare lists no options.
func (o *CutBipartite) Declare(*param.Table) {}

// Arrays implements Extractor.
func (o *CutBipartite) Arrays() []Array {
	return slices.Concat(o.NodeBipartite.Arrays(), o.CutFeatures.Arrays(), []Array{{"cut_edge_features", &o.CutEdges}})
}

// Extract implements Extractor.
func (o *CutBipartite) Extract(state State) error {
	view := state.Solver.View()
	o.CutEdges.Cols = view.Problem().NumCols()
	o.CutEdges.Generation++
	o.CutEdges.truncate(0)
	for k, c := range view.Cuts() {
		o.CutEdges.appendRow(int64(k), c.Index, c.Value, 1/c.Norm)
	}
	if err := o.NodeBipartite.Extract(state); err != nil {
		return err
	}
	return o.CutFeatures.Extract(state)
}
