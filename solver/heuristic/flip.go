package heuristic

// Flip search is a local search over binaries that treats "better than the best so far" as its one hard constraint, and
// the rows as soft ones with weights. It generalises the weighting searches for vertex cover (Cai, Su, Luo and Sattar,
// "NuMVC", 2013) and set cover (Gao, Yao, Weise and Li, 2015). A step
//
//  1. flips columns that lower the objective until it is below the best, each time the one that adds least weighted
//     violation per unit of objective;
//  2. repairs two random violated rows, each with the flip that removes most weighted violation per unit of objective;
//  3. raises the weights of the rows that are still violated.

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

const (
	// flipWindow is the number of columns compared in step 1.
	flipWindow     = 64
	repairsPerStep = 2
)

// flipper is the state of the search over a core. Row i is violated by max(excess[i], 0).
type flipper struct {
	core
	*run
	cells          []cell
	excess, weight []float64
	violated       indexSet
	// cheaper holds the columns whose flip lowers the objective.
	cheaper   indexSet
	objective float64
	step      int64
}

// cell is a column of the core.
type cell struct {
	// gain is the weighted violation that a flip would remove; direction is what it would add to the column, ±1.
	gain, direction float64
	// perCost is the reciprocal of the cost's magnitude.
	perCost float64
	flipped int64
}

func (r *run) flipSearch() {
	c, ok := r.newCore()
	if !ok {
		return
	}
	f := &flipper{core: c, run: r}
	f.start()
	limit, found := r.cutoff(), false
	for ; !r.budget.Spent(); f.step++ {
		if len(f.violated.members) == 0 && f.objective <= limit {
			limit, found = f.objective-model.FeasibilityTol*max(1, math.Abs(f.objective)), true
			for k, j := range f.cols {
				f.x[j] = f.origin[k] + (1-f.cells[k].direction)/2
			}
			r.Meter.Add(2 * len(f.cols))
		}
		if !f.lower(limit) {
			break
		}
		for k := 0; k < repairsPerStep && len(f.violated.members) > 0; k++ {
			row := f.violated.members[r.random.IntN(len(f.violated.members))]
			f.repair(row)
			if len(f.violated.members) == 0 && f.step%16 == 0 {
				f.addWeight(row, 1) // if repairs always succeeded, no weight would change and the search could cycle
			}
		}
		f.raiseWeights()
	}
	if found {
		r.offer(f.x)
	}
}

// start sets up the state with all columns at their origin, then flips those that the core's point has above it.
func (f *flipper) start() {
	f.cells, f.objective = make([]cell, len(f.cols)), f.offset
	f.excess, f.weight = make([]float64, len(f.rhs)), make([]float64, len(f.rhs))
	f.violated.reset(len(f.rhs))
	f.cheaper.reset(len(f.cols))
	least := math.Inf(1)
	for _, c := range f.cost {
		if c != 0 {
			least = min(least, math.Abs(c))
		}
	}
	for k, c := range f.cost {
		f.cells[k] = cell{direction: 1, perCost: 1 / max(math.Abs(c), min(least, 1)/2), flipped: -10}
		f.cheaper.put(int32(k), c < 0)
	}
	for i := range int32(len(f.rhs)) {
		f.excess[i] = -f.rhs[i]
		f.violated.put(i, f.excess[i] > rowTol)
		f.addWeight(i, 1)
	}
	for k, j := range f.cols {
		if f.x[j] > f.origin[k] {
			f.flip(int32(k))
			f.cells[k].flipped = -10
		}
	}
}

// twicePositive is 2·max(v, 0), without a branch. Gains are all kept at twice their value.
func twicePositive(v float64) float64 { return v + math.Abs(v) }

func (f *flipper) flip(col int32) {
	cells := f.cells
	direction, gain := cells[col].direction, cells[col].gain
	rows, values := f.byColumn.Line(int(col))
	units := 20 + 4*len(rows)
	for k, i := range rows {
		before := f.excess[i]
		after := before + values[k]*direction
		f.excess[i] = after
		if before <= -1 && after <= -1 {
			continue // no single flip violates the row, since its coefficients are at most 1
		}
		f.violated.put(i, after > rowTol)
		weight, rise := f.weight[i], twicePositive(after)-twicePositive(before)
		index, coefficients := f.byRow.Line(int(i))
		for at, j := range index {
			c := &cells[j]
			move := coefficients[at] * c.direction
			c.gain += weight * (rise - twicePositive(after+move) + twicePositive(before+move))
		}
		units += 12 + 2*len(index)
	}
	cells[col].gain, cells[col].direction, cells[col].flipped = -gain, -direction, f.step
	f.objective += f.cost[col] * direction
	f.cheaper.put(col, f.cost[col]*direction > 0)
	f.Meter.Add(units)
}

func (f *flipper) addWeight(row int32, weight float64) {
	f.weight[row] += weight
	excess := f.excess[row]
	index, coefficients := f.byRow.Line(int(row))
	for at, j := range index {
		c := &f.cells[j]
		c.gain += weight * (twicePositive(excess) - twicePositive(excess+coefficients[at]*c.direction))
	}
	f.Meter.Add(10 + 2*len(index))
}

func (f *flipper) raiseWeights() {
	for _, i := range f.violated.members {
		f.addWeight(i, 1)
	}
}

// pick tracks the best of the flips compared so far. Of equals it prefers the column that has rested longest.
type pick struct {
	col     int32
	score   float64
	flipped int64
}

func (p *pick) compare(col int32, c *cell) {
	if score := c.gain * c.perCost; score > p.score || score == p.score && c.flipped < p.flipped {
		*p = pick{col, score, c.flipped}
	}
}

// lower flips until the objective is within the limit, and reports false if nothing can lower it that far.
func (f *flipper) lower(limit float64) bool {
	for f.objective > limit {
		members := f.cheaper.members
		if len(members) == 0 {
			return false
		}
		at, window := f.random.IntN(len(members)), min(len(members), flipWindow)
		best := pick{col: members[at], score: math.Inf(-1)}
		for range window {
			if c := &f.cells[members[at]]; c.flipped < f.step-1 {
				best.compare(members[at], c)
			}
			if at++; at == len(members) {
				at = 0
			}
		}
		f.Meter.Add(20 + 3*window)
		f.flip(best.col)
	}
	return true
}

// repair flips a column that lessens the row's violation, and was not flipped in the last few steps.
func (f *flipper) repair(row int32) {
	index, coefficients := f.byRow.Line(int(row))
	best := pick{col: -1, score: math.Inf(-1)}
	rested := f.step - int64(f.random.IntN(3))
	for at, j := range index {
		if c := &f.cells[j]; coefficients[at]*c.direction < 0 && c.flipped < rested {
			best.compare(j, c)
		}
	}
	f.Meter.Add(40 + 3*len(index))
	if best.col >= 0 {
		f.flip(best.col)
	}
}
