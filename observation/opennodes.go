package observation

import (
	"iter"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/param"
	"github.com/branchwork/branchwork/solver/tree"
)

// OpenNodes has a row for each open node. A node's bound changes are its own branching and those of its ancestors.
type OpenNodes struct {
	Nodes List

	reader openReader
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
func (o *OpenNodes) Available(state State) bool { return state.searching() }

// Extract implements Extractor.
func (o *OpenNodes) Extract(state State) error {
	for e := range o.reader.opened(state.Solver, &o.Nodes, openColumns) {
		o.Nodes.Add(e.ID, float64(e.Parent), float64(e.Depth), e.Bound, e.Estimate, float64(e.Col), e.Lower, e.Upper, e.Value)
	}
	return nil
}

// openReader keeps a list in step with the open nodes. The zero value has read nothing.
type openReader struct {
	solver *solver.Solver
	seen   int // events
}

// opened removes the nodes that are no longer open, and yields those that the caller must add.
func (r *openReader) opened(s *solver.Solver, list *List, width int) iter.Seq[tree.Event] {
	return func(yield func(tree.Event) bool) {
		if r.solver != s {
			*r = openReader{solver: s}
			list.Reset(width)
		}
		for events := s.Events(); r.seen < events.Len(); r.seen++ {
			if e := events.At(r.seen); e.State != tree.Open {
				list.Remove(e.ID)
			} else if !yield(e) {
				return
			}
		}
	}
}

// searching reports whether the state has a View.
func (s State) searching() bool { return s.Stage == AtLP || s.Stage == BetweenNodes }
