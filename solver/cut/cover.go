package cut

// Lifted cover inequalities for the knapsack Σ w·z ≤ capacity + s, with binary z, w > 0 and s ≥ 0. A cover C is a set
// whose weight exceeds the capacity, by λ.
//
// Without s, Σ_C z ≤ |C| − 1 is lifted exactly, one variable after another, in the order of Gu, Nemhauser and
// Savelsbergh. With s, the inequality Σ_C min(w, λ)·z ≤ Σ_C min(w, λ) − λ + s of Marchand and Wolsey is lifted by its
// superadditive function.

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
)

// maxLiftingTable bounds the sum of the coefficients that exact lifting keeps track of.
const maxLiftingTable = 500

// item is a binary term of the base, complemented if its coefficient is negative.
type item struct {
	k         int32
	weight, x float64
	// coefficient is that in the cut.
	coefficient float64
}

type coverScratch struct {
	// active are the items with x > 0, and idle the others.
	active, idle []item
	capacity     float64
	// tolerance is the least excess that counts as one.
	tolerance float64
	// lightest[p] is the least weight with which the items lifted so far reach the left-hand side p.
	lightest []float64
	sums     []float64
}

// separateCovers tries each side of the model's rows that have integer columns with unequal coefficients.
func (r *round) separateCovers() {
	r.eachRowSide(func(i int) bool { return !r.shapes[i].unit }, func(i int, sign float64) {
		// Fixing the slack at the side keeps the knapsack pure even where the row is far from tight.
		info := r.variable(r.slackOf(i))
		saved := *info
		info.lower = info.worstBound(-sign)
		info.upper = info.lower
		if r.substitute(sign) {
			r.tryCover()
			r.emitBest()
		}
		*info = saved
	})
}

// eachRowSide loads the wanted model rows into the equation, from a random one on, and visits each finite side. The
// sign turns the side into an upper one.
func (r *round) eachRowSide(wanted func(row int) bool, visit func(row int, sign float64)) {
	rows := len(r.shapes)
	first := int(r.uniform() * float64(rows))
	r.budget.Add(2 * rows)
	for k := range rows {
		i := (first + k) % rows
		if r.isBound[i] || !wanted(i) || !r.touchesFraction(r.Row(i)) {
			continue
		}
		if r.budget.Spent() {
			return
		}
		r.startEquation()
		r.addToEquation(i, r.shapes[i].scale)
		if !math.IsInf(r.RowUpper[i], 1) {
			visit(i, 1)
		}
		if !math.IsInf(r.RowLower[i], -1) {
			visit(i, -1)
		}
	}
}

// touchesFraction reports whether the row has an integer column, or the binary of a variable bound, that is fractional.
func (r *round) touchesFraction(row model.Row) bool {
	isFractional := func(j int32) bool { return fractionality(r.x[j]) > model.IntegralityTol }
	for _, j := range row.Index {
		r.budget.Add(4)
		if r.Type[j] != model.Continuous && isFractional(j) {
			return true
		}
		if r.boundStart[j] < r.boundStart[j+1] {
			info := r.variable(j)
			if info.below.slope != 0 && isFractional(info.below.binary) || info.above.slope != 0 && isFractional(info.above.binary) {
				return true
			}
		}
	}
	return false
}

// tryCover searches for a lifted cover of the base. General integers count as continuous.
func (r *round) tryCover() {
	c, b := &r.cover, &r.base
	c.active, c.idle, c.capacity = c.active[:0], c.idle[:0], b.rhs
	mixed := len(b.continuous) > 0
	size := math.Abs(b.rhs)
	for k := range b.integers {
		t := &b.integers[k]
		if t.span != 1 {
			mixed = mixed || t.a < 0
			continue
		}
		it := item{k: int32(k), weight: t.a, x: t.x}
		if t.a < 0 {
			it.weight, it.x = -t.a, 1-t.x
			c.capacity -= t.a
		}
		size = max(size, it.weight)
		if it.x > model.IntegralityTol {
			c.active = append(c.active, it)
		} else {
			c.idle = append(c.idle, it)
		}
	}
	c.tolerance = max(model.FeasibilityTol*max(size, c.capacity), b.resolution)
	r.budget.Add(30 + 8*len(b.integers) + sortWork(len(c.active)))
	members, excess := c.chooseCover()
	if members == 0 {
		return
	}
	trial := b.startTrial()
	if mixed && !r.liftMixedCover(members, excess) || !mixed && !r.liftCover(members, excess) {
		return
	}
	for _, items := range [2][]item{c.active, c.idle} {
		for _, it := range items {
			if trial.integer[it.k] = it.coefficient; b.integers[it.k].a < 0 {
				b.setComplemented(it.k, it.coefficient)
			}
		}
	}
	b.keepTrial()
	r.budget.Add(10 * len(b.integers))
}

// chooseCover sorts the active items by falling value and takes as many as are needed. It returns 0 if all are too few.
func (c *coverScratch) chooseCover() (members int, excess float64) {
	if c.capacity <= c.tolerance {
		return 0, 0
	}
	slices.SortFunc(c.active, func(p, q item) int {
		switch {
		case p.x > q.x || p.x == q.x && p.weight > q.weight:
			return -1
		case p.x < q.x || p.weight < q.weight:
			return 1
		}
		return int(p.k - q.k)
	})
	excess = -c.capacity
	for k, it := range c.active {
		if excess += it.weight; excess > 10*c.tolerance {
			return k + 1, excess
		}
	}
	return 0, 0
}

// liftCover fixes the members at 1 that are there, makes the rest a minimal cover, lifts the other active items up, then
// the fixed ones down, then the idle ones up.
func (r *round) liftCover(members int, excess float64) bool {
	c := &r.cover
	fixed, room := 0, c.capacity+c.tolerance
	for ; fixed < members-1 && c.active[fixed].x >= 1-model.IntegralityTol; fixed++ {
		room -= c.active[fixed].weight
	}
	c.lightest = append(c.lightest[:0], 0)
	rhs := -1
	for k := members - 1; k >= fixed; k-- {
		if it := &c.active[k]; excess-it.weight > 10*c.tolerance {
			excess -= it.weight
		} else {
			r.include(it, 1, maxLiftingTable)
			rhs++
		}
	}
	if rhs < 0 || room < 0 || rhs >= maxLiftingTable {
		return false
	}
	for k := fixed; k < len(c.active); k++ {
		if it := &c.active[k]; it.coefficient == 0 {
			r.include(it, rhs-c.reach(room-it.weight), maxLiftingTable)
		}
	}
	for k := fixed - 1; k >= 0; k-- {
		it := &c.active[k]
		room += it.weight
		reached := c.reach(room)
		if reached >= maxLiftingTable {
			return false
		}
		r.include(it, reached-rhs, maxLiftingTable)
		rhs = max(rhs, reached)
	}
	violation := -float64(rhs)
	for _, it := range c.active {
		violation += it.coefficient * it.x
	}
	if violation <= minViolation {
		return false
	}
	for k := range c.idle {
		r.include(&c.idle[k], rhs-c.reach(room-c.idle[k].weight), rhs)
	}
	r.base.trial.rhs = float64(rhs)
	return true
}

// reach is the largest left-hand side within the given weight, or 0 if that is negative.
func (c *coverScratch) reach(weight float64) int {
	low, high := 0, len(c.lightest)
	for high-low > 1 {
		if middle := (low + high) / 2; c.lightest[middle] <= weight {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}

// include gives an item its coefficient and updates the table of lightest weights, up to the left-hand side limit.
func (r *round) include(it *item, coefficient, limit int) {
	r.budget.Add(20)
	if coefficient <= 0 {
		return
	}
	it.coefficient = float64(coefficient)
	table := r.cover.lightest
	size := min(len(table)+coefficient, limit+1)
	for len(table) < size {
		table = append(table, math.Inf(1))
	}
	table = table[:size]
	for p := size - 1; p > 0; p-- {
		if weight := table[max(p-coefficient, 0)] + it.weight; weight < table[p] {
			table[p] = weight
		}
	}
	r.cover.lightest = table
	r.budget.Add(2 * size)
}

func (r *round) liftMixedCover(members int, excess float64) bool {
	c, trial := &r.cover, &r.base.trial
	c.sums = c.sums[:0]
	trial.rhs, trial.continuous = -excess, 1
	for k := range members {
		it := &c.active[k]
		it.coefficient = min(it.weight, excess)
		trial.rhs += it.coefficient
		if it.weight > excess+c.tolerance {
			c.sums = append(c.sums, it.weight)
		}
	}
	if len(c.sums) == 0 {
		return false
	}
	c.sums = sumsOfLargest(c.sums)
	for _, items := range [2][]item{c.active[members:], c.idle} {
		for k := range items {
			items[k].coefficient = staircase(c.sums, excess, items[k].weight)
		}
	}
	for k, t := range r.base.integers {
		if t.span != 1 {
			trial.integer[k] = min(t.a, 0)
		}
	}
	r.budget.Add(sortWork(len(c.sums)) + 10*len(r.base.integers))
	return true
}

// sumsOfLargest turns n numbers into the n+1 sums of their largest 0, 1, ..., n.
func sumsOfLargest(values []float64) []float64 {
	values = append(values, math.Inf(1))
	slices.Sort(values)
	slices.Reverse(values)
	values[0] = 0
	for k := 1; k < len(values); k++ {
		values[k] += values[k-1]
	}
	return values
}

// stairOf is the number of positive sums that lie below w + λ.
func stairOf(sums []float64, excess, w float64) int {
	stair, _ := slices.BinarySearch(sums[1:], w+excess)
	return stair
}

// staircase is the lifting function that rises by λ, with slope 1, just before each sum, and for good after the last.
func staircase(sums []float64, excess, w float64) float64 {
	stair := stairOf(sums, excess, w)
	rise := w - sums[stair]
	if stair < len(sums)-1 {
		rise = min(rise, 0)
	}
	return float64(stair)*excess + rise
}
