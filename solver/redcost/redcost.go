// Package redcost tightens integer bounds by reduced costs.
//
// If an LP has value z and a column at its lower bound l has reduced cost d > 0, every point of that LP costs at least
// z + d·(x − l). So x ≤ l + (cutoff − z)/d in all that are still wanted, and likewise at an upper bound.
package redcost

import (
	"math"

	"github.com/branchwork/branchwork/solver/domain"
	"github.com/branchwork/branchwork/solver/lp"
)

// leastCost is the smallest reduced cost that is taken to be more than noise.
const leastCost = 1e-6

// room is how far the objective may rise, with a margin for the LP's tolerances.
func room(objective, cutoff float64) float64 {
	return cutoff - objective + 2e-7*max(1, math.Abs(objective))
}

// limit is the bound on a column that has reduced cost d at the given value.
func limit(col int32, d, at, room float64) domain.Change {
	return domain.Change{Col: col, Upper: d > 0, Value: at + room/d}
}

// Tighten applies an optimal LP's reduced costs to the local bounds of the integer columns, with the given setter. It
// returns the number of changes.
func Tighten(p *lp.LP, d *domain.Domain, integers []int32, set func(domain.Change) bool) (changes int) {
	gap := room(p.Objective(), d.Cutoff())
	if math.IsInf(gap, 1) {
		return 0
	}
	costs, x, lower, upper := p.ReducedCosts(), p.X(), d.Lower(), d.Upper()
	for _, j := range integers {
		cost := costs[j]
		if size := math.Abs(cost); size*(upper[j]-lower[j]) > gap && size > leastCost && atPricedBound(p, j) {
			set(limit(j, cost, x[j], gap))
			changes++
		}
	}
	return changes
}

// atPricedBound reports whether a column sits at the bound that its reduced cost refers to.
func atPricedBound(p *lp.LP, col int32) bool {
	lower, upper := p.Bounds(int(col))
	if p.ReducedCosts()[col] > 0 {
		return p.X()[col] == lower
	}
	return p.X()[col] == upper
}

// Root is the reduced costs of an LP over the global bounds, kept for the lower cutoffs to come. It is immutable.
type Root struct {
	objective float64
	columns   []priced
}

type priced struct {
	col      int32
	cost, at float64
}

// NewRoot records an optimal LP.
func NewRoot(p *lp.LP, integers []int32) *Root {
	r := &Root{objective: p.Objective()}
	for _, j := range integers {
		lower, upper := p.Bounds(int(j))
		if cost := p.ReducedCosts()[j]; lower < upper && math.Abs(cost) > leastCost && atPricedBound(p, j) {
			r.columns = append(r.columns, priced{j, cost, p.X()[j]})
		}
	}
	return r
}

// Tighten applies the domain's cutoff to its global bounds, and returns the number of changes.
func (r *Root) Tighten(d *domain.Domain) (changes int) {
	gap := room(r.objective, d.Cutoff())
	for _, c := range r.columns {
		far := d.GlobalUpper()[c.col]
		if c.cost < 0 {
			far = d.GlobalLower()[c.col]
		}
		if c.cost*(far-c.at) > gap {
			d.TightenGlobal(limit(c.col, c.cost, c.at, gap))
			changes++
		}
	}
	return changes
}
