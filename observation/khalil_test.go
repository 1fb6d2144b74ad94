package observation_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/internal/testmodel"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/branch"
	"github.com/branchwork/branchwork/solver/model"
)

// plainKhalil follows the documented formulas for one column, given the LP's dense rows.
func plainKhalil(view solver.View, rows [][]float64, j int32) []float64 {
	m := view.Problem()
	var staticDegrees, degrees, positives, negatives []float64
	var ratios [6][]float64
	var weights, terms [4][]float64
	for i, row := range rows {
		a, sides := row[j], []float64{view.Row(i).Lower, view.Row(i).Upper}
		if a == 0 {
			continue
		}
		var positive, negative, unfixed float64
		for k, v := range row {
			positive, negative = positive+max(v, 0), negative-min(v, 0)
			unfixed += math.Abs(v) * flag(m.Type[k] == model.Integer && view.Lower()[k] < view.Upper()[k])
		}
		if degrees = append(degrees, nonzeros(row)); i < m.NumRows() {
			if staticDegrees = degrees; a > 0 {
				positives = append(positives, a)
			} else {
				negatives = append(negatives, a)
			}
		}
		for k, b := range sides {
			if sign := float64(2*k - 1); !math.IsInf(b, 0) {
				set := int(flag(sign*b < 0))
				ratios[set] = append(ratios[set], sign*a/(math.Abs(a)+math.Abs(b)))
			}
		}
		if a > 0 {
			ratios[2], ratios[3] = append(ratios[2], a/positive), append(ratios[3], a/(a+negative))
		} else {
			ratios[4], ratios[5] = append(ratios[4], -a/(-a+positive)), append(ratios[5], -a/negative)
		}
		if activity := view.Activities()[i]; min(math.Abs(activity-sides[0]), math.Abs(activity-sides[1])) <= 1e-9 {
			for k, w := range []float64{1, 1 / floats.Norm(row, 1), 1 / unfixed, math.Abs(view.Duals()[i])} {
				weights[k], terms[k] = append(weights[k], w), append(terms[k], w*math.Abs(a))
			}
		}
	}
	c, x, past := m.Cost[j], view.X()[j], view.History().Of(j)
	frac := max(x-math.Floor(x+1e-6), 0)
	up, down := (1-frac)*view.History().Pseudocost(j, branch.Up), frac*view.History().Pseudocost(j, branch.Down)
	ups, downs, then, now := past[branch.Up].Cutoffs, past[branch.Down].Cutoffs, stats(staticDegrees), stats(degrees)
	f := slices.Concat([]float64{c, max(c, 0), min(c, 0), float64(len(staticDegrees))}, then,
		[]float64{float64(len(positives))}, stats(positives), []float64{float64(len(negatives))}, stats(negatives),
		[]float64{
			min(frac, 1-frac), 1 - frac, up, down, min(max(up, 1e-5), max(down, 1e-5)) / max(up, down, 1e-5), up + down, up * down,
			ups.Sum, downs.Sum, over(ups.Sum, ups.Count), over(downs.Sum, downs.Count),
		}, now, []float64{over(now[0], now[0]+then[0]), over(now[2], now[2]+then[2]), over(now[3], now[3]+then[3])})
	for k, set := range ratios {
		f = append(f, slices.Min(append(set, 1)), slices.Max(append(set, -flag(k < 2))))
	}
	for k := range terms {
		f = append(append(f, floats.Sum(weights[k]), floats.Sum(terms[k])), stats(terms[k])...)
	}
	return f
}

// One extractor serves all the episodes, so that anything stale in it would show.
func TestKhalilFollowsTheFormulas(t *testing.T) {
	var o observation.Khalil2016
	decisions, withCuts := 0, 0
	check := func(state observation.State) {
		o.PseudoCandidates = decisions%3 == 0
		testenv.Must(t, o.Extract(state))
		view := state.Solver.View()
		var rows, want [][]float64
		for i := range view.NumRows() {
			rows = append(rows, dense(view.Row(i), view.Problem().NumCols()))
		}
		for range view.Problem().NumCols() {
			want = append(want, make([]float64, 72))
		}
		for _, j := range state.Solver.Candidates(o.PseudoCandidates) {
			want[j] = plainKhalil(view, rows, j)
		}
		compare(t, "features", o.Features, want)
		decisions, withCuts = decisions+1, withCuts+int(flag(len(rows) > view.Problem().NumRows()))
	}
	for seed := range uint64(300) {
		atDecisions(t, solver.New(testmodel.Random(seed, testmodel.Shape{Mixed: seed%2 == 0}), testenv.Bare(t), seed), 20, check)
	}
	for _, m := range []*model.Model{testenv.Generate(t, "indset", testenv.Settings{"n_nodes": 250}), testenv.Auction(t)} {
		atDecisions(t, solver.New(m, solver.DefaultParams(), 0), 25, check)
	}
	if decisions < 100 || withCuts == 0 {
		t.Errorf("only %d decisions came up, %d of them with cuts", decisions, withCuts)
	}
}
