package observation

import (
	"math"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/cut"
	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/param"
)

// CutFeatures describes each candidate a·x ≤ β of a decision on cuts, and the LP. The first 13 features of a cut are those
// of Wang et al. (2023), and the LP's are those of Turner et al. (2023). docs/features.md has the formulas.
type CutFeatures struct {
	// Cuts has CandidateCutFeatures, with an item for each entry of the action set.
	Cuts Table
	// LP has CutLPFeatures.
	LP []float32

	item []float32
}

// CandidateCutFeatures names the features of a candidate cut.
var CandidateCutFeatures = names(`
	objective_parallelism efficacy support integer_support normalized_violation
	coef_{mean,max,min,stddev} obj_{mean,max,min,stddev}
	directed_cutoff_distance expected_improvement bias objective_cosine_similarity
	source_fractionality source_normalized_fractionality is_pooled
	is_{impliedbounds,clique,oddcycle,zerohalf,knapsackcover,flowcover,aggregation,gomory}`)

// CutLPFeatures names the features of the LP at a decision on cuts.
var CutLPFeatures = names("dual_degeneracy primal_degeneracy fractional_share equality_share density")

// Declare lists no options.
func (o *CutFeatures) Declare(*param.Table) {}

// Arrays implements Extractor.
func (o *CutFeatures) Arrays() []Array {
	return []Array{{"cut_features", &o.Cuts}, {"lp_features", &o.LP}}
}

// Available holds at decisions on cuts.
func (o *CutFeatures) Available(state State) bool { return offersCuts(state) }

func offersCuts(state State) bool { return state.Stage == AtLP && len(state.Solver.View().Cuts()) > 0 }

// Extract implements Extractor.
func (o *CutFeatures) Extract(state State) error {
	view := state.Solver.View()
	m := view.Problem()
	var costs moments
	for _, c := range m.Cost {
		costs.add(c)
	}
	costScale := inverseNorm(m.Cost)
	o.Cuts.resize(len(CandidateCutFeatures), len(view.Cuts()))
	for k, c := range view.Cuts() {
		var values moments
		for _, a := range c.Value {
			values.add(a)
		}
		violation := c.Efficacy * c.Norm
		if c.RHS != 0 {
			violation /= math.Abs(c.RHS)
		}
		o.item = appendFeatures(o.item[:0],
			c.ObjectiveParallelism, c.Efficacy, float64(len(c.Index))/float64(m.NumCols()), c.IntegerSupport, violation,
			values.mean(), values.most, values.least, values.deviation(), costs.mean(), costs.most, costs.least, costs.deviation(),
			c.CutoffDistance, c.ObjectiveParallelism*c.Efficacy/costScale, c.RHS/c.Norm, c.Row().Activity(m.Cost)*costScale/c.Norm,
			c.Origin.Fractionality, ratio(c.Origin.Fractionality, c.Origin.RowNorm), flag(c.Pooled))
		for source := range cut.NumSeparators {
			o.item = append(o.item, indicator(c.Source == source))
		}
		o.Cuts.setItem(k, o.item)
	}
	o.describeLP(view, float64(len(state.Solver.Candidates(false))))
	return nil
}

func (o *CutFeatures) describeLP(view solver.View, fractional float64) {
	var basic, atBound, nonbasic, costless, integers, equalities, entries float64
	m := view.Problem()
	for j, x := range view.X() {
		integers += flag(m.Type[j] == model.Integer)
		if view.ColStatus(j) == lp.Basic {
			basic++
			atBound += flag(min(x-view.Lower()[j], view.Upper()[j]-x) <= model.Epsilon)
		} else {
			nonbasic++
			costless += flag(math.Abs(view.ReducedCosts()[j]) <= model.Epsilon)
		}
	}
	for i := range view.NumRows() {
		row := view.Row(i)
		equalities += flag(row.Lower == row.Upper)
		entries += float64(len(row.Index))
	}
	rows := float64(view.NumRows())
	o.LP = appendFeatures(o.LP[:0], ratio(costless, nonbasic), ratio(atBound, basic), ratio(fractional, integers),
		ratio(equalities, rows), ratio(entries, rows*float64(m.NumCols())))
}
