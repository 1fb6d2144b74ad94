package cut

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/work"
)

// round is the workspace of the separators. Nothing in it outlives a call of Generate, except its storage.
//
// It numbers variables as the columns followed by one slack s = scale·activity for each LP row (see rowShape).
type round struct {
	*structure
	Point
	effort      Effort
	minEfficacy float64
	budget      work.Budget
	random      *rand.PCG
	// source is the running separator.
	source Separator
	origin Origin
	// lastSuccess is the meter's reading when the separator began its attempts or last found a cut.
	lastSuccess int64

	x, activities []float64
	// addedShapes continues structure.shapes for the added rows.
	addedShapes []rowShape

	// An entry of variables is valid if it carries this stamp.
	stamp     uint64
	variables []variable

	candidates []Candidate
	// byHash finds a candidate by its cut's hash.
	byHash map[uint64]int

	// equation is a combination of rows, Σ coefficient·variable = 0.
	equation sparseSum
	base     base
	// draft is the cut under construction, on the columns.
	draft draft

	ranking   []ranked
	mir       mirScratch
	cover     coverScratch
	flow      flowScratch
	paths     pathScratch
	tableau   tableauScratch
	conflicts conflictGraph
	parity    paritySystem
	cycles    cycleScratch
	basis     parityBasis
}

// variable is a column or slack at the LP solution.
type variable struct {
	stamp           uint64
	integer         bool
	lower, upper, x float64
	// below and above are the variable bounds nearest to x.
	below, above affineBound
}

// affineBound is the bound constant + slope·x[binary].
type affineBound struct {
	binary          int32
	constant, slope float64
	// gap is the bound's distance from the variable's value, +Inf if there is no such bound.
	gap float64
}

// gap is the distance to the nearest bound of any kind.
func (v *variable) gap() float64 { return min(v.x-v.lower, v.upper-v.x, v.below.gap, v.above.gap) }

func (r *round) begin(p Point) {
	r.Point, r.x, r.activities = p, p.LP.X(), p.LP.Activities()
	r.stamp++
	r.variables = atLeast(r.variables, r.numVariables())
	r.candidates, r.origin = nil, Origin{}
	if r.byHash == nil {
		r.byHash = map[uint64]int{}
	}
	clear(r.byHash)
	r.parity.built = false
}

func (r *round) numVariables() int { return r.NumCols() + len(r.activities) }

func (r *round) slackOf(row int) int32 { return int32(r.NumCols() + row) }

func (r *round) shape(row int) rowShape {
	if row < len(r.shapes) {
		return r.shapes[row]
	}
	return r.addedShapes[row-len(r.shapes)]
}

func (r *round) variable(v int32) *variable {
	info := &r.variables[v]
	if info.stamp != r.stamp {
		r.describe(int(v), info)
	}
	return info
}

func (r *round) describe(v int, info *variable) {
	none := affineBound{gap: math.Inf(1)}
	*info = variable{stamp: r.stamp, below: none, above: none}
	r.budget.Add(15)
	if i := v - r.NumCols(); i >= 0 {
		row, shape := r.LP.Row(i), r.shape(i)
		info.lower, info.upper, info.x = shape.scale*row.Lower, shape.scale*row.Upper, shape.scale*r.activities[i]
		if info.integer = shape.integral; info.integer {
			info.lower, info.upper = -roundDown(-info.lower), roundDown(info.upper)
		}
		return
	}
	info.lower, info.upper, info.x = r.Lower[v], r.Upper[v], r.x[v]
	info.integer = r.Type[v] != model.Continuous
	if r.effort.plain {
		return
	}
	bounds := r.bounds[r.boundStart[v]:r.boundStart[v+1]]
	r.budget.Add(12 * len(bounds))
	for k := range bounds {
		bound, ok := r.affine(&bounds[k])
		best := &info.above
		if bounds[k].sign < 0 {
			best = &info.below
		}
		bound.gap = max(bound.gap, 0)
		if ok && (bound.gap < best.gap-model.Epsilon ||
			bound.gap <= best.gap+model.Epsilon && math.Abs(bound.slope) > math.Abs(best.slope)) {
			*best = bound
		}
	}
}

// affine tightens a variable bound by the column's global bound. It fails if the result does not depend on the binary.
// The gap is negative if the bound is violated.
func (r *round) affine(b *variableBound) (affineBound, bool) {
	limit := r.Upper[b.col]
	if b.sign < 0 {
		limit = -r.Lower[b.col]
	}
	at0, at1 := min(b.at[0], limit), min(b.at[1], limit)
	if max(at0, at1) >= maxMagnitude || math.Abs(at1-at0) <= model.FeasibilityTol || r.Lower[b.binary] == r.Upper[b.binary] {
		return affineBound{}, false
	}
	gap := at0 + (at1-at0)*r.x[b.binary] - b.sign*r.x[b.col]
	return affineBound{binary: b.binary, constant: b.sign * at0, slope: b.sign * (at1 - at0), gap: gap}, true
}

// startEquation makes the equation 0 = 0.
func (r *round) startEquation() { r.equation.reset(r.numVariables()) }

// addToEquation adds weight·(activity − slack/scale) of an LP row.
func (r *round) addToEquation(i int, weight float64) {
	row := r.LP.Row(i)
	r.equation.addRow(weight, row.Index, row.Value)
	r.equation.add(r.slackOf(i), -weight, 1/r.shape(i).scale)
	r.budget.Add(20 + 6*len(row.Index))
}

// givesUp reports whether the budget is spent, or a part of it since the separator's last cut. It suits separators whose
// attempts are alike, so that a run of failures foretells more.
func (r *round) givesUp() bool {
	return r.budget.Spent() || r.budget.Used-r.lastSuccess > r.effort.Work/3
}

// uniform draws from [0, 1).
func (r *round) uniform() float64 { return float64(r.random.Uint64()>>11) / (1 << 53) }

// ranked is an item with a sort key.
type ranked struct {
	key  float64
	item int32
}

// sortRanked sorts by ascending key, then item.
func sortRanked(list []ranked, meter *work.Meter) {
	slices.SortFunc(list, func(a, b ranked) int {
		switch {
		case a.key < b.key:
			return -1
		case a.key > b.key:
			return 1
		}
		return cmp.Compare(a.item, b.item)
	})
	meter.Add(sortWork(len(list)))
}

func sortWork(n int) int { return 7 * n * (math.Ilogb(float64(n+1)) + 1) }
