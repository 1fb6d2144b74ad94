package heuristic

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
)

// core is the model over its promising binaries z_k = x[cols[k]] − origin[k], with every other column held at x:
//
//	minimise cost·z + offset  such that  byRow z ≤ rhs.
//
// The largest coefficient of each row has magnitude 1.
type core struct {
	cols         []int32
	origin, cost []float64
	offset       float64
	x            []float64

	byRow, byColumn model.Matrix
	rhs             []float64
}

// coreReach is the largest reduced cost at the root that leaves a column in the core. Good solutions use few columns
// beyond the LP's own, so the core has a small multiple of as many as are fractional there.
func (r *run) coreReach() float64 {
	r.values = r.values[:0]
	for _, j := range r.integers {
		r.values = append(r.values, math.Abs(r.root.reducedCosts[j]))
	}
	slices.Sort(r.values)
	r.Meter.Add(60 * len(r.values))
	const smallestCore = 50
	size := int((1.6 + 1.2*r.random.Float64()) * float64(max(len(r.fractional(r.root.x)), smallestCore)))
	if size >= len(r.values) {
		return math.Inf(1)
	}
	return r.values[size]
}

// newCore starts from the incumbent or, failing that, the rounded LP solution. It reports false if no column is free, or
// if the others already violate a row.
func (r *run) newCore() (c core, ok bool) {
	lower, upper := r.Domain.GlobalLower(), r.Domain.GlobalUpper()
	c.x = slices.Clone(r.root.x)
	best := r.Pool.Best()
	if best != nil {
		copy(c.x, best)
	}
	reach := r.coreReach()
	place := slices.Repeat([]int32{-1}, len(c.x))
	for j, t := range r.model.Type {
		if t == model.Continuous {
			continue
		}
		c.x[j] = clamp(math.RoundToEven(c.x[j]), lower[j], upper[j])
		if upper[j]-lower[j] == 1 && (math.Abs(r.root.reducedCosts[j]) <= reach || c.x[j] != r.root.x[j]) {
			place[j] = int32(len(c.cols))
			c.cols, c.origin, c.cost = append(c.cols, int32(j)), append(c.origin, lower[j]), append(c.cost, r.model.Cost[j])
		}
	}
	base := slices.Clone(c.x)
	for k, j := range c.cols {
		base[j] = c.origin[k]
	}
	c.offset = r.objective(base)
	var part model.Row
	for i := range r.model.NumRows() {
		row := r.model.Row(i)
		part.Index, part.Value = part.Index[:0], part.Value[:0]
		for k, j := range row.Index {
			if place[j] >= 0 {
				part.Index, part.Value = append(part.Index, place[j]), append(part.Value, row.Value[k])
			}
		}
		held := row.Activity(base)
		if !c.addRow(part, 1, row.Upper-held) || !c.addRow(part, -1, held-row.Lower) {
			return c, false
		}
	}
	c.byColumn = c.byRow.Transpose(len(c.cols))
	r.Meter.Add(20*len(c.x) + 30*r.model.NumRows() + 4*len(r.byCol.Index) + 10*len(c.byRow.Index))
	return c, len(c.cols) > 0
}

// addRow adds sign·part ≤ rhs unless it always holds, and reports whether it can hold.
func (c *core) addRow(part model.Row, sign, rhs float64) bool {
	least, most, largest := 0.0, 0.0, 0.0
	for _, a := range part.Value {
		if a *= sign; a > 0 {
			most += a
		} else {
			least += a
		}
		if math.Abs(a) > largest {
			largest = math.Abs(a)
		}
	}
	if most <= rhs+rowTol || least > rhs+rowTol {
		return least <= rhs+rowTol
	}
	from := len(c.byRow.Value)
	c.byRow.Append(part.Index, part.Value)
	for k := from; k < len(c.byRow.Value); k++ {
		c.byRow.Value[k] *= sign / largest
	}
	c.rhs = append(c.rhs, rhs/largest)
	return true
}
