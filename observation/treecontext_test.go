package observation_test

import (
	"maps"
	"math"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/solver/branch"
	"github.com/branchwork/branchwork/solver/clique"
	"github.com/branchwork/branchwork/solver/tree"
)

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
	root, changed, plunge, progress := lp, 0.0, view.Plunging(), s.Stats()
	if view.Node().Depth() > 0 {
		root = view.Root().Objective + offset
	}
	for j := range view.Lower() {
		changed += flag(view.Lower()[j] != view.GlobalLower()[j] || view.Upper()[j] != view.GlobalUpper()[j])
	}
	all := view.History().All()
	inferences := max(all[0].Inferences.Or(0), 1e-6) * max(all[1].Inferences.Or(0), 1e-6)
	maps.Copy(want, map[string]float64{
		"lp_to_root": gamma(lp, root), "root_to_dual": gamma(root, dual), "changed_bound_share": changed / float64(len(view.Lower())),
		"plunge_share": over(float64(plunge.PlungeDepth), float64(view.Node().Depth())),
		"plunge_depth": over(float64(plunge.PlungeDepth), deepest), "backtracks_per_node": float64(plunge.Plunges) / visited,
		"log_iterations_per_node": math.Log(1 + float64(progress.LPIterations)/visited), "strong_iteration_share": 0,
		"log_lps_per_node": math.Log(1 + float64(progress.LPs)/visited), "average_inference_score": inferences / (inferences + 1),
		"average_cutoffs_up": all[branch.Up].Cutoffs.Or(0), "average_inferences_down": 1 - 1/(1+all[branch.Down].Inferences.Or(0)),
	})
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
	want["root_to_mean_open"], want["dual_to_open_max"], want["open_min_to_primal"] = gamma(root, b[0]), gamma(dual, b[3]), gamma(b[2], primal)
	want["open_min_position"], want["open_max_position"] = position(b[2]), position(b[3])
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
		for k := range view.Cliques().Len() {
			want["cliques_up"] += flag(slices.Contains(view.Cliques().Clique(k), clique.Of(int(j), true))) / float64(view.Cliques().Len())
		}
		for _, implication := range view.Implications() {
			want["implications_down"] += flag(implication.If == clique.Of(int(j), false))
		}
		want["inferences_up"] = 1 - 1/(1+own.Inferences.Or(0))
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
