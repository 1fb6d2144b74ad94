package presolve

// Coefficient tightening with a sharper greatest activity. Write a row as Σ w·l + rest ≤ b over literals with positive
// weights, and split the literals into groups that each lie in a set packing row. Only the heaviest of a group counts
// towards the greatest activity, b + excess. The row is redundant if excess ≤ 0. Otherwise a heaviest weight above the
// second of its group plus excess can be lowered to that, and b by as much.

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/clique"
	"github.com/branchwork/branchwork/solver/model"
)

type weighted struct {
	literal clique.Literal
	weight  float64
}

// group is the heaviest literal of a group, and the next weight in it.
type group struct {
	weighted
	second float64
}

type grouper struct {
	*problem
	packingSign []float64
	// loose is the weight of each literal of the current row that is in no group yet, and otherwise zero.
	loose  []float64
	items  []weighted
	groups []group
}

func tightenWithCliques(p *problem) {
	g := grouper{problem: p}
	for i := range p.all(&p.rows) {
		sign, oneSided := p.onlySide(i)
		// In a row of unit weights this is clique merging's job.
		if !oneSided || p.rows.size(i) < 3 || p.activity[i].reach <= 1 || p.noise(i) > rowTol || !model.Finite(p.activity[i].most(sign)) {
			continue
		}
		if g.packingSign == nil {
			g.packingSign, g.loose = p.packingSigns(), make([]float64, 2*len(p.cost))
		}
		if saved := g.partition(i, sign); saved > 0 {
			g.tightenRow(i, sign, p.activity[i].most(sign)-saved)
		}
	}
}

// partition forms the groups of row i greedily, and returns the weight that they take off its greatest activity.
func (g *grouper) partition(i int, sign float64) (saved float64) {
	g.items, g.groups = g.items[:0], g.groups[:0]
	cols, values := g.row(i)
	for k, j := range cols {
		if g.binary(int(j)) {
			item := weighted{clique.Of(int(j), sign*values[k] > 0), math.Abs(values[k])}
			g.items, g.loose[item.literal] = append(g.items, item), item.weight
		}
	}
	slices.SortStableFunc(g.items, func(a, b weighted) int { return cmp.Compare(b.weight, a.weight) })
	g.meter.Add(60 * len(g.items))
	for _, item := range g.items {
		if g.loose[item.literal] == 0 {
			continue
		}
		g.loose[item.literal] = 0
		next := group{weighted: item}
		if row := g.heaviestPackingRow(item.literal, i); row >= 0 {
			for l := range g.packed(row) {
				saved, next.second, g.loose[l] = saved+g.loose[l], max(next.second, g.loose[l]), 0
			}
		}
		g.groups = append(g.groups, next)
	}
	return saved
}

// heaviestPackingRow is the set packing row of l, other than row i, with the most loose weight; −1 if none has any.
func (g *grouper) heaviestPackingRow(l clique.Literal, i int) int {
	best, most := -1, 0.0
	rows, values := g.col(l.Col())
	for k, row := range rows {
		if int(row) == i || g.packingSign[row]*values[k] != truthward(l) || g.spent() {
			continue
		}
		weight := 0.0
		for member := range g.packed(int(row)) {
			weight += g.loose[member]
		}
		if weight > most {
			best, most = int(row), weight
		}
	}
	return best
}

// packed yields the literals of a set packing row.
func (g *grouper) packed(row int) iter.Seq[clique.Literal] {
	return func(yield func(clique.Literal) bool) {
		cols, values := g.row(row)
		for k, j := range cols {
			if !yield(clique.Of(int(j), g.packingSign[row]*values[k] > 0)) {
				return
			}
		}
	}
}

func (g *grouper) tightenRow(i int, sign, most float64) {
	// The row no longer serves as a set packing row, should it be one.
	g.packingSign[i] = 0
	if g.satisfied(i, sign, most) {
		g.removeRow(i)
		return
	}
	excess := snap(most - g.side(i, sign))
	for _, heaviest := range g.groups {
		lighter, l := heaviest.second+excess, heaviest.literal
		if excess >= minCoefficient && heaviest.weight > lighter*(1+minStep) {
			g.setCoefficient(i, l.Col(), sign*truthward(l)*lighter)
			g.shiftSides(i, sign*(lighter-heaviest.weight)*(1-falseValue(l)))
			g.reductions++
		}
	}
}
