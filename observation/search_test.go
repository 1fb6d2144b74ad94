package observation_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/internal/testmodel"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/branch"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/param"
	"github.com/branchwork/branchwork/solver/tree"
)

// wander branches at random, on whole values too, and calls visit at each of the first branchings and node selections,
// and at the end.
func wander(tb testing.TB, m *model.Model, params solver.Params, most int, visit func(observation.State)) {
	tb.Helper()
	s, random := solver.New(m, params, 0), rand.New(rand.NewPCG(3, 4))
	s.KeepChronicle()
	s.PauseAt(solver.Branching | solver.NodeSelection)
	stages := map[solver.Decision]observation.Stage{solver.NodeSelection: observation.BetweenNodes, solver.Finished: observation.Over}
	for range most {
		kind, err := s.Run(nil)
		testenv.Must(tb, err)
		visit(observation.State{Model: m, Solver: s, Decision: kind, Stage: stages[kind]})
		switch kind {
		case solver.Finished:
			return
		case solver.Branching:
			candidates := s.Candidates(random.IntN(5) == 0)
			testenv.Must(tb, s.Branch(int(candidates[random.IntN(len(candidates))])))
		default:
			s.Default()
		}
	}
}

// wanderWidely covers small models of all shapes, and larger trees with and without the solver's techniques.
func wanderWidely(t *testing.T, most int, visit func(observation.State)) {
	for seed := range uint64(150) {
		wander(t, testmodel.Random(seed, testmodel.ShapeOf(seed)), testenv.Bare(t), most, visit)
	}
	wander(t, testenv.Auction(t), testenv.Bare(t), most, visit)
	wander(t, testenv.Auction(t), solver.DefaultParams(), most, visit)
}

func gamma(p, q float64) float64 {
	if p == q {
		return 0
	}
	if g := math.Abs(p-q) / max(math.Abs(p), math.Abs(q)); g < 1 {
		return g
	}
	return 1
}

func expectNamed[T float32 | float64](t *testing.T, names observation.Names, got []T, want map[string]float64) {
	t.Helper()
	if len(got) != len(names) {
		t.Fatalf("%d features have %d names", len(got), len(names))
	}
	for k, v := range got {
		if w, ok := want[names[k]]; math.IsNaN(float64(v-v)) || ok && !(math.Abs(float64(v)-w) <= 1e-5*max(1, math.Abs(w))) {
			t.Fatalf("%s is %v, want %v", names[k], v, w)
		}
	}
	for name := range want {
		if names.Index(name) < 0 {
			t.Fatalf("no feature is named %s", name)
		}
	}
}

// plainSeries recomputes the five series at every leaf from the unfinished nodes, and ends with their present values.
func plainSeries(state observation.State) (series [][5]float64) {
	events, history := state.Solver.Events(), state.Solver.BoundHistory()
	records, sign := tree.Records(events), history.Sense.Sign()
	children, unfinished, tops := map[int64]float64{}, map[int64]float64{}, map[int64]bool{}
	for _, r := range records {
		children[r.Parent]++
	}
	primal, dual, splitAt := math.Inf(1), math.Inf(-1), math.Inf(1)
	sum := func() (sum float64) {
		least := map[int64]float64{}
		for id, bound := range unfinished {
			for !tops[id] {
				id = records[id-1].Parent
			}
			least[id] = max(least[id], gamma(splitAt, min(bound, splitAt)))
		}
		for _, gap := range least {
			sum += gap
		}
		return sum
	}
	gaps, scale, weight, leaves, ended := 1.0, 0.0, 0.0, 0.0, 0.0
	for k := 0; ; k++ {
		for c := range history.Changes.From(0) {
			if c.Events <= k {
				primal, dual = sign*c.PrimalBound, sign*c.DualBound
			}
		}
		if k == events.Len() {
			return append(series, [5]float64{weight, over(leaves-0.5, ended) * flag(leaves > 0), 1 - gamma(primal, dual), gaps, float64(len(unfinished))})
		}
		e := events.At(k)
		if e.State != tree.Open && e.Parent != 0 && primal != splitAt {
			splitAt, tops = primal, map[int64]bool{}
			for id := range unfinished {
				tops[id] = true
			}
			scale = over(gaps, sum())
		}
		if e.State == tree.Open {
			unfinished[e.ID] = e.Bound
		} else if e.State != tree.Visited {
			delete(unfinished, e.ID)
			ended += flag(e.State != tree.Restarted)
		}
		if len(tops) > 0 && e.State != tree.Branched {
			gaps = scale * sum()
		}
		if e.State > tree.Branched && e.State != tree.Restarted {
			own := 1.0
			for id := e.Parent; id != 0; id = records[id-1].Parent {
				own /= children[id]
			}
			weight, leaves, gaps = weight+own, leaves+1, gaps*flag(len(unfinished) > 0)
			series = append(series, [5]float64{weight, (leaves - 0.5) / ended, 1 - gamma(primal, dual), gaps, float64(len(unfinished))})
		}
	}
}

func plainTreeSize(state observation.State) map[string]float64 {
	series := plainSeries(state)
	leaves, stride := len(series)-1, 1
	for leaves/stride >= 1024 {
		stride *= 2
	}
	now, count := series[leaves], float64(leaves)
	want := map[string]float64{
		"n_leaves": count, "weight_estimate": max(over(2*count, now[0])-1, 0), "completion": 0.3667*now[0] + 0.6333*(1-now[3]),
	}
	for k, name := range []string{"tree_weight", "leaf_frequency", "closed_gap", "subtree_gaps", "open_nodes"} {
		alpha, beta := []float64{0.65, 0.3, 0.6, 0.6, 0.6}[k], []float64{0.15, 0.33, 0.15, 0.15, 0.15}[k]
		level, trend := flag(k == 3), 0.0
		for at := stride - 1; at < leaves; at += stride {
			y := series[at][k]
			if next := alpha*y + (1-alpha)*(level+trend); at >= stride {
				level, trend = next, beta*(next-level)+(1-beta)*trend
			} else {
				level, trend = y, y-level
			}
		}
		trend /= float64(stride)
		want[name+"_value"], want[name+"_trend"] = now[k], trend
		if distance := []float64{1, 0.5, 1, 0, 0}[k] - now[k]; math.Abs(trend) > 1e-6 && math.Abs(distance) > 1e-6 {
			want[name+"_forecast"] = (2*(count+distance/trend) - 1) * flag(distance/trend > 0)
		}
	}
	return want
}

// hardKnapsack has values close to its weights, so its tree is large.
func hardKnapsack() *model.Model {
	m := &model.Model{Sense: model.Maximize, RowLower: []float64{math.Inf(-1)}, RowUpper: []float64{20000}}
	for j := range int32(30) {
		weight := float64(1000 + 7919*j*j%997)
		m.Cost, m.Lower, m.Upper, m.Type = append(m.Cost, weight+100), append(m.Lower, 0), append(m.Upper, 1), append(m.Type, model.Integer)
		m.Rows.Index, m.Rows.Value = append(m.Rows.Index, j), append(m.Rows.Value, weight)
	}
	m.Rows.EndLine()
	return m
}

func TestTreeSizeFollowsTheFormulas(t *testing.T) {
	var o observation.TreeSize
	steps, mostLeaves := 0, 0.0
	check := func(state observation.State) {
		testenv.Must(t, o.Extract(state))
		if steps++; state.Stage != observation.Over && state.Solver.Stats().Nodes > 30 && steps%701 != 0 {
			return
		}
		want := plainTreeSize(state)
		if mostLeaves = max(mostLeaves, want["n_leaves"]); state.Solver.Stats().Status == solver.Optimal && want["n_leaves"] > 0 {
			want["completion"], want["completion_estimate"] = 1, float64(len(tree.Records(state.Solver.Events())))-float64(state.Solver.Stats().Restarts)
		}
		expectNamed(t, observation.TreeSizeFeatures, o.Features, want)
	}
	wanderWidely(t, 300, check)
	wander(t, hardKnapsack(), testenv.Bare(t), 6000, check)
	if mostLeaves < 1024 {
		t.Errorf("with at most %v leaves the sampling rate never halved", mostLeaves)
	}
}

// plainTree is the features of the tree, from its records and its open nodes.
func plainTree(state observation.State) map[string]float64 {
	s, view, sign := state.Solver, state.Solver.View(), state.Model.Sense.Sign()
	primal, dual, offset := sign*s.Stats().PrimalBound, sign*s.Stats().DualBound, view.Problem().Offset
	lp, records := view.Objective()+offset, tree.Records(s.Events())
	position := func(v float64) float64 {
		if math.IsInf(primal-dual, 0) {
			return 0
		}
		return min(max(over(v-dual, primal-dual), 0), 1)
	}
	var bounds, depths []float64
	var deepest, visited, activations float64
	states, path := map[tree.State]float64{}, map[int64]bool{}
	for _, r := range slices.SortedFunc(slices.Values(records), func(a, b tree.Record) int { return int(a.Visit - b.Visit) }) {
		if states[r.State]++; r.State == tree.Open {
			bounds, depths = append(bounds, r.Bound), append(depths, float64(r.Depth))
		}
		if r.Visit > 0 {
			last := path
			deepest, visited, path = max(deepest, float64(r.Depth)), visited+1, map[int64]bool{}
			for id := r.ID; id != 0; id = records[id-1].Parent {
				path[id], activations = true, activations+flag(!last[id])
			}
		}
	}
	cutOff := states[tree.CutOff] + states[tree.Pruned]
	leaves := cutOff + states[tree.Infeasible] + states[tree.Feasible]
	want := map[string]float64{
		"depth": over(float64(view.Node().Depth()), deepest), "lp_to_dual": gamma(lp, dual), "lp_to_primal": gamma(lp, primal),
		"lp_position": position(lp), "candidate_share": float64(len(s.Candidates(false))) / float64(view.NumIntegers()),
		"cutoff_leaf_share": over(cutOff, leaves), "feasible_leaf_share": over(states[tree.Feasible], leaves),
		"infeasible_per_cutoff": (states[tree.Infeasible] + 1) / (cutOff + 1), "open_per_node": states[tree.Open] / visited,
		"leaves_per_node": leaves / visited, "branched_per_node": states[tree.Branched] / visited,
		"visited_share": visited / float64(len(records)), "activations_per_node": activations / visited,
		"deactivations_per_node": (activations - float64(len(path))) / visited, "nodes_per_lp": visited / float64(s.Stats().LPs),
		"gap": gamma(primal, dual), "has_solution": flag(s.Solution() != nil), "open_depth_mean": over(stats(depths)[0], deepest),
	}
	integral, at, gap, best, gaps := 0.0, int64(0), 1.0, sign*math.Inf(1), []float64{}
	for c := range s.BoundChanges().From(0) {
		integral, at, gap = integral+gap*float64(c.Work-at), c.Work, gamma(c.PrimalBound, c.DualBound)
		if c.PrimalBound != best {
			best, gaps = c.PrimalBound, append(gaps, gap)
		}
	}
	if want["log_gap_integral"] = math.Log(1 + (integral+gap*float64(s.Stats().Work-at))/1e6); len(gaps) > 0 {
		want["gap_to_first_solution_gap"], want["gap_to_last_solution_gap"] = over(gap, gaps[0]), over(gap, gaps[len(gaps)-1])
	}
	if len(bounds) == 0 {
		return want
	}
	b := stats(bounds)
	want["open_share_at_min"] = stats(mapped(bounds, func(v float64) float64 { return flag(v == b[2]) }))[0]
	want["open_share_at_max"] = stats(mapped(bounds, func(v float64) float64 { return flag(v == b[3]) }))[0]
	want["open_min_to_max"], want["open_max_to_primal"], want["open_mean_position"] = gamma(b[2], b[3]), gamma(b[3], primal), position(b[0])
	for name, values := range map[string][]float64{"open_bound_": bounds, "open_depth_": depths} {
		first, third := percentile(values, 0.25), percentile(values, 0.75)
		want[name+"quartile_distance"], want[name+"dispersion"] = gamma(first, third), over(third-first, math.Abs(first)+math.Abs(third))
		want[name+"variation"] = over(stats(values)[1], math.Abs(stats(values)[0]))
	}
	return want
}

func mapped(values []float64, f func(float64) float64) (images []float64) {
	for _, v := range values {
		images = append(images, f(v))
	}
	return images
}

func TestTreeContextFollowsTheFormulas(t *testing.T) {
	var o observation.TreeContext
	wanderWidely(t, 300, func(state observation.State) {
		if state.Stage != observation.AtLP {
			return
		}
		testenv.Must(t, o.Extract(state))
		expectNamed(t, observation.ContextTreeFeatures, o.Tree, plainTree(state))

		view, j := state.Solver.View(), state.Solver.Candidates(false)[0]
		var depths, ownDepths []float64
		deepest := 0.0
		for _, r := range tree.Records(state.Solver.Events()) {
			if r.Visit > 0 {
				deepest = max(deepest, float64(r.Depth))
			}
			if r.Visit > 0 && r.Parent != 0 && math.IsInf(r.Upper, 1) {
				if depths = append(depths, float64(r.Depth)); r.Col == j {
					ownDepths = append(ownDepths, float64(r.Depth))
				}
			}
		}
		score, all, own := []float64{0}, view.History().All(), view.History().Of(j)[branch.Up]
		view.PseudocostScores([]int32{j}, score)
		want := map[string]float64{
			"solution_frac":             view.X()[j] - math.Floor(view.X()[j]),
			"pseudocost_score":          score[0] / (score[0] + max(all[0].Gain.Or(1)*all[1].Gain.Or(1)/4, 0.1)),
			"pseudocost_count_share_up": over(own.Gain.Count, all[branch.Up].Gain.Count),
			"cutoffs_up":                over(own.Cutoffs.Sum, own.Cutoffs.Count),
		}
		if float64(len(depths)) == all[branch.Up].Depth.Count { // the history skips a node that its own branching empties
			want["branching_depth_up"] = over(stats(ownDepths)[0], deepest)
			want["pseudocost_count_per_branching_up"] = over(own.Gain.Count, float64(len(ownDepths)))
		}
		var item []float32
		for _, column := range o.Features {
			item = append(item, column[j])
		}
		expectNamed(t, observation.ContextCandidateFeatures, item, want)
	})
}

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

func searchExtractors() []observation.Extractor {
	return []observation.Extractor{
		new(observation.MilpBipartite), new(observation.Hutter2011), new(observation.Khalil2016), new(observation.TreeContext),
		new(observation.NodeFeatures), new(observation.NodeGraph), new(observation.TreeSize),
		new(observation.BasisCondition), new(observation.AttentionLevel),
	}
}

func contents(o observation.Extractor) (text string) {
	for _, array := range o.Arrays() {
		switch data := array.Data.(type) {
		case *observation.Sparse:
			text += fmt.Sprintln(data.Start, data.Index, data.Value)
		case *observation.List:
			for id, row := range data.From(0) {
				text += fmt.Sprintln(id, row)
			}
		default:
			text += fmt.Sprintln(data)
		}
	}
	return text
}

func TestValuesDoNotDependOnEarlierCallsAndLookingChangesNothing(t *testing.T) {
	m, params, always := testenv.Auction(t), testenv.Bare(t), searchExtractors()
	var unobserved []solver.Stats
	wander(t, m, params, 400, func(state observation.State) { unobserved = append(unobserved, state.Solver.Stats()) })
	params.ConditionFrequency = 3
	step := 0
	wander(t, m, params, 400, func(state observation.State) {
		if got := state.Solver.Stats(); got != unobserved[step] {
			t.Fatalf("step %d has %+v, and %+v unobserved", step, got, unobserved[step])
		}
		step++
		for k, fresh := range searchExtractors() {
			if observation.Update(always[k], state) != nil || step%23 != 0 {
				continue
			}
			fork := state
			fork.Solver = state.Solver.Clone()
			if testenv.Must(t, observation.Update(fresh, fork)); contents(fresh) != contents(always[k]) {
				t.Fatalf("%T differs in a fork at step %d", fresh, step)
			}
		}
	})
}

func TestConditionOfKnownBases(t *testing.T) {
	// The rows x + y = 1 and x + (1 + δ)y = 1 + δ/2 hold only at (½, ½), and their matrix has κ ≈ 4/δ under any fair scaling.
	for class, delta := range []float64{1.0 / 64, 1.0 / (1 << 22)} {
		m := &model.Model{
			Cost: []float64{1, 1}, Lower: []float64{-1e3, -1e3}, Upper: []float64{1e3, 1e3}, Type: []model.VarType{model.Integer, model.Continuous},
			RowLower: []float64{1, 1 + delta/2}, RowUpper: []float64{1, 1 + delta/2},
		}
		m.Rows.Append([]int32{0, 1}, []float64{1, 1})
		m.Rows.Append([]int32{0, 1}, []float64{1, 1 + delta})
		params := testenv.Bare(t)
		params.ConditionFrequency = 1
		wander(t, m, params, 1, func(state observation.State) {
			var basis observation.BasisCondition
			var level observation.AttentionLevel
			testenv.Must(t, errors.Join(observation.Update(&basis, state), observation.Update(&level, state)))
			kappa, suspicious := (3+(1+delta)*(1+delta))/delta, float64(class)
			compareVector(t, "basis", basis.Features, []float64{kappa, math.Log10(kappa), 1 - suspicious, suspicious, 0, 0})
			compareVector(t, "level", level.Features, []float64{0.01 * suspicious, 1, kappa, 1 - suspicious, suspicious, 0, 0})
		})
	}
}

// BenchmarkExtract times an extraction after each branching, at the usual size and with ten times the nonzeros.
func BenchmarkExtract(b *testing.B) {
	for _, size := range []struct {
		name string
		cols int
	}{{"usual", 1000}, {"tenfold", 10000}} {
		m, params := testenv.Generate(b, "setcover", testenv.Settings{"n_cols": size.cols}), testenv.Bare(b)
		params.ConditionFrequency = 1000
		var states []observation.State
		wander(b, m, params, 41, func(state observation.State) {
			if state.Solver = state.Solver.Clone(); state.Stage == observation.AtLP {
				states = append(states, state)
			}
		})
		for _, o := range searchExtractors() {
			// One solver takes on each state in turn, as it would in an episode.
			state := states[0]
			run := func(b *testing.B, states []observation.State, begin func()) {
				b.ReportAllocs()
				for k := 0; b.Loop(); k = (k + 1) % len(states) {
					if k == 0 {
						begin()
					}
					*state.Solver = *states[k].Solver
					testenv.Must(b, o.Extract(state))
				}
			}
			restart := func() {
				o, state.Solver = observation.New(observation.Name(o)), new(solver.Solver)
			}
			b.Run(size.name+"/"+observation.Name(o)+"/first", func(b *testing.B) { run(b, states[:1], restart) })
			b.Run(size.name+"/"+observation.Name(o)+"/step", func(b *testing.B) {
				run(b, states[1:], func() {
					b.StopTimer()
					restart()
					*state.Solver = *states[0].Solver
					testenv.Must(b, o.Extract(state))
					b.StartTimer()
				})
			})
		}
	}
}
