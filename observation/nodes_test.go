package observation_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/branch"
	"github.com/branchwork/branchwork/solver/param"
	"github.com/branchwork/branchwork/solver/tree"
)

func TestNodeFeaturesDescribeTheOpenNodes(t *testing.T) {
	var o observation.NodeFeatures
	wanderWidely(t, 200, func(state observation.State) {
		if state.Stage != observation.BetweenNodes {
			return
		}
		testenv.Must(t, o.Extract(state))
		view, progress, sign := state.Solver.View(), state.Solver.Stats(), state.Model.Sense.Sign()
		offset, integers := view.Problem().Offset, float64(view.NumIntegers())
		scale := math.Abs(view.Root().Objective + offset)
		if scale <= 1e-9 {
			scale = 1
		}
		for n := range view.OpenNodes().All() {
			b, x := n.Branching, n.Parent.Value
			want := map[string]float64{
				"parent": float64(n.Parent.ID), "depth": float64(n.Depth()), "relative_depth": 10 * float64(n.Depth()) / integers,
				"bound": (n.Bound + offset) / scale, "estimate": (n.Estimate + offset) / scale, "branch_variable": float64(b.Col),
				"branch_is_down": flag(b.Lower < b.Upper && b.Upper < math.Inf(1)), "branch_root_distance": view.Root().X[b.Col] - x,
			}
			if math.Abs(x-math.Round(x)) > 1e-6 {
				want["branch_distance"] = min(max(x, b.Lower), b.Upper) - x
			}
			if n.Parent.ID == view.Node().ID && b.Lower > x {
				want["branch_pseudocost"] = view.History().Pseudocost(b.Col, branch.Up)
				want["branch_inferences"] = view.History().Of(b.Col)[branch.Up].Inferences.Or(0) / integers
			}
			expectNamed(t, observation.OpenNodeFeatures, o.Nodes.Row(n.ID), want)
		}
		if listed := len(o.Nodes.IDs) - len(o.Nodes.Gone); listed != view.OpenNodes().Len() {
			t.Fatalf("%d nodes are listed, and %d open", listed, view.OpenNodes().Len())
		}
		want := map[string]float64{
			"primal_bound": 0, "dual_bound": sign * progress.DualBound / scale, "gap": 0, "gap_is_infinite": 1,
			"primal_bound_is_infinite": 1, "last_node": float64(view.Node().ID),
		}
		if progress.Solutions > 0 {
			want["primal_bound"], want["primal_bound_is_infinite"] = sign*progress.PrimalBound/scale, 0
			want["gap"] = over(math.Abs(progress.PrimalBound-progress.DualBound), math.Abs(progress.DualBound))
			want["gap_is_infinite"] = flag(progress.DualBound == 0)
		}
		expectNamed(t, observation.SearchFeatures, o.Search, want)
	})
}

func TestNodeGraphLiesBetweenTheBranchingsAndTheVisitedNode(t *testing.T) {
	var o observation.NodeGraph
	wanderWidely(t, 60, func(state observation.State) {
		if state.Stage != observation.BetweenNodes {
			return
		}
		view, fork := state.Solver.View(), state.Solver.Clone()
		m, records := view.Problem(), tree.Records(state.Solver.Events())
		o.Node = view.OpenNodes().BestBound().ID
		testenv.Must(t, o.Extract(state))
		lower, upper := slices.Clone(view.GlobalLower()), slices.Clone(view.GlobalUpper())
		for r := records[o.Node-1]; r.Parent != 0; r = records[r.Parent-1] {
			lower[r.Col], upper[r.Col] = max(lower[r.Col], r.Lower), min(upper[r.Col], r.Upper)
			if k := r.Depth - 1; o.BranchVariables[k] != int64(r.Col) || o.BranchLower[k] != r.Lower || o.BranchUpper[k] != r.Upper {
				t.Fatalf("branching %d of node %d is not %v", k, o.Node, r.Branching)
			}
		}
		testenv.Must(t, fork.SelectNode(o.Node))
		kind, err := fork.Run(nil)
		testenv.Must(t, err)
		want := boxVariables(m, 1, lower, upper)
		for j, v := range want {
			low, high := o.Variables[7][j], o.Variables[8][j]
			loose := v[5] == 1 && low < float32(lower[j]) || v[6] == 1 && high > float32(upper[j])
			tight := kind == solver.Branching && (v[5] == 1 && low > float32(fork.View().Lower()[j]) || v[6] == 1 && high < float32(fork.View().Upper()[j]))
			if loose || tight {
				t.Fatalf("variable %d of node %d lies in [%v, %v]", j, o.Node, low, high)
			}
			copy(v[5:], slices.Repeat([]float64{math.NaN()}, 4))
		}
		compare(t, "variables", o.Variables, want)
		var constraints, edges [][]float64
		for i := range m.NumRows() {
			low, high := m.RowLower[i], m.RowUpper[i]
			for _, c := range [][]float64{{low, 0, flag(low < high), flag(low == high)}, {high, flag(low < high), 0, 0}} {
				if !math.IsInf(c[0], 0) && nonzeros(c[1:]) > 0 {
					constraints, edges = append(constraints, c), append(edges, dense(m.Row(i), m.NumCols()))
				}
			}
		}
		compare(t, "constraints", o.Constraints, constraints)
		compare(t, "edges", denseEdges(&o.Edges), edges)
		r := records[o.Node-1]
		compareVector(t, "node", o.Features, []float64{r.Bound, r.Estimate, float64(r.Depth)})

		if o.Node = int64(len(records) + 1); !errors.Is(o.Extract(state), param.ErrInvalid) {
			t.Fatal("a node that does not exist was described")
		}
	})
}
