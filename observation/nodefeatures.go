package observation

import (
	"math"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/param"
)

// NodeFeatures describes the open nodes for a rule that chooses among them (He, Daumé and Eisner, 2014). A node's row is
// fixed when it opens, and all that changes is in Search, so a step's cost does not depend on the number of open nodes.
//
// Objective values are as a minimisation with the model's constant, over R: the magnitude of the root's last LP value,
// or 1 if that is zero. K is the number of integer columns.
type NodeFeatures struct {
	// Nodes has OpenNodeFeatures.
	Nodes List
	// Search has SearchFeatures.
	Search []float64

	reader openReader
}

// The features of NodeFeatures.
var (
	OpenNodeFeatures = names(`parent depth relative_depth bound estimate
		branch_{variable,is_down,is_up,distance,root_distance,pseudocost,inferences}`)
	SearchFeatures = names(`{primal,dual}_bound gap {gap,primal_bound}_is_infinite plunge_depth n_solutions last_{node,parent}`)
)

// Declare lists no options.
func (o *NodeFeatures) Declare(*param.Table) {}

// Arrays implements Extractor.
func (o *NodeFeatures) Arrays() []Array {
	return []Array{{"nodes", &o.Nodes}, {"search_features", &o.Search}}
}

// Available holds during the search.
func (o *NodeFeatures) Available(state State) bool { return state.searching() }

// Extract implements Extractor.
func (o *NodeFeatures) Extract(state State) error {
	view := state.Solver.View()
	scale, integers := math.Abs(rootValue(view)), float64(view.NumIntegers())
	if scale <= model.Epsilon {
		scale = 1
	}
	for e := range o.reader.opened(state.Solver, &o.Nodes, len(OpenNodeFeatures)) {
		if e.Parent == 0 {
			continue // a root is visited at once
		}
		depth, down, up, bound := float64(e.Depth), math.IsInf(e.Lower, 0), math.IsInf(e.Upper, 0), e.Lower
		if down {
			bound = e.Upper
		}
		o.Nodes.Add(e.ID, float64(e.Parent), depth, ratio(10*depth, integers), finite(e.Bound/scale), finite(e.Estimate/scale),
			float64(e.Col), flag(down), flag(up), finite(bound-e.Value), view.Root().X[e.Col]-e.Value,
			finite(float64(e.Pseudocost)), ratio(float64(e.Inferences), integers))
	}

	stats, sign, last := state.Solver.Stats(), state.Model.Sense.Sign(), view.Node()
	primal, dual := sign*stats.PrimalBound, sign*stats.DualBound
	gap, parent := (primal-dual)/math.Abs(dual), 0.0
	if last.Parent != nil {
		parent = float64(last.Parent.ID)
	}
	o.Search = append(o.Search[:0], finite(primal/scale), finite(dual/scale), finite(gap),
		flag(finite(gap) == 0 && primal != dual), flag(math.IsInf(primal, 0)),
		float64(view.Plunging().PlungeDepth), float64(stats.Solutions), float64(last.ID), parent)
	return nil
}

// rootValue is that of the root's last LP so far, with the model's constant.
func rootValue(view solver.View) float64 {
	if view.Root().X == nil {
		return view.Objective() + view.Problem().Offset
	}
	return view.Root().Objective + view.Problem().Offset
}

// finite is 0 for a value that float32 cannot hold.
func finite(v float64) float64 {
	if math.Abs(v) <= math.MaxFloat32 {
		return v
	}
	return 0
}
