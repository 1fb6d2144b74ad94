package cut

// Lifted simple generalised flow covers (Gu, Nemhauser and Savelsbergh). A row is relaxed to one node of a network,
//
//	Σ_in y − Σ_out y ≤ demand + s,   0 ≤ y ≤ u·z,   z binary,   s ≥ 0.
//
// A flow cover C has the excess λ = Σ_{C,in} u − Σ_{C,out} u − demand > 0. With L some outflows outside C that have u > λ,
//
//	Σ_{C,in} (y + max(u−λ, 0)(1−z)) + Σ_{other in} (αy − βz) + Σ_{C,out} g(u)(1−z)
//	    ≤ demand + Σ_{C,out} u + λ Σ_L z + Σ_{other out} y + s,
//
// where the superadditive lifting function g also gives α and β.

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// arc is a flow y = slope·(v − origin) of a variable v, with y ≤ capacity·z.
type arc struct {
	variable      int32
	slope, origin float64
	capacity      float64
	// z is the binary column, or its complement; it is the constant 1 if binary is negative.
	binary       int32
	complemented bool
	out, inCover bool
	// open and flow are z and y at the LP solution.
	open, flow float64
}

type flowScratch struct {
	arcs   []arc
	demand exact
	order  []ranked
	sums   []float64
}

func (r *round) separateFlowCovers() {
	r.eachRowSide(func(i int) bool { return !r.shapes[i].integral }, func(_ int, sign float64) { r.cutFlow(sign) })
}

// cutFlow offers a flow cover of sign·equation ≤ 0.
func (r *round) cutFlow(sign float64) bool {
	if !r.buildNode(sign) {
		return false
	}
	excess := r.chooseFlowCover()
	return excess > 0 && r.liftFlowCover(excess)
}

// buildNode relaxes the equation. Flows without a finite capacity are dropped if they come in, and are part of s if not.
func (r *round) buildNode(sign float64) bool {
	f := &r.flow
	f.arcs, f.demand = f.arcs[:0], exact{}
	r.budget.Add(30 + 25*len(r.equation.index))
	switched := false
	for _, v := range r.equation.index {
		entry, info := &r.equation.entries[v], r.variable(v)
		a := sign * entry.value()
		if info.upper <= info.lower || entry.isNoise() {
			if bound := info.worstBound(a); math.Abs(bound) < maxMagnitude || !entry.isNoise() {
				f.demand.add(-a, bound)
			}
			continue
		}
		e, ok := r.arcOf(v, info, a)
		if !ok {
			return false
		}
		f.demand.add(-a, e.origin)
		if e.out || !math.IsInf(e.capacity, 1) {
			f.arcs = append(f.arcs, e)
			switched = switched || e.binary >= 0 && fractionality(e.open) > model.IntegralityTol
		}
	}
	return switched
}

// arcOf measures a·v from the bound at which a binary closes it, or else from the nearer bound.
func (r *round) arcOf(v int32, info *variable, a float64) (arc, bool) {
	e := arc{variable: v, binary: -1, origin: info.lower, open: 1}
	span, direction := info.upper-info.lower, 1.0
	closes := func(b affineBound, at float64) bool {
		if b.slope == 0 || b.constant != at && b.constant+b.slope != at {
			return false
		}
		e.binary, e.complemented, span = b.binary, b.constant != at, math.Abs(b.slope)
		return true
	}
	switch {
	case int(v) < r.NumCols() && r.isBinary(v):
		e.binary = v
	case closes(info.above, info.lower):
	case closes(info.below, info.upper) || info.upper-info.x < info.x-info.lower:
		e.origin, direction = info.upper, -1
	}
	if e.binary >= 0 {
		if e.open = r.x[e.binary]; e.complemented {
			e.open = 1 - e.open
		}
	}
	e.out, e.slope, e.capacity = a*direction < 0, math.Abs(a)*direction, math.Abs(a)*span
	if span >= maxMagnitude {
		e.capacity = math.Inf(1)
	}
	e.flow = e.slope * (info.x - e.origin)
	return e, math.Abs(e.origin) < maxMagnitude
}

// chooseFlowCover greedily minimises Σ_{C,in} (1−z) − Σ_{C,out} z subject to a positive excess, which it returns.
// It starts from the largest excess, with all inflows that carry flow, and makes the best changes that fit.
func (r *round) chooseFlowCover() float64 {
	f := &r.flow
	excess, size := -f.demand.value(), math.Abs(f.demand.value())
	f.order = f.order[:0]
	for k := range f.arcs {
		e := &f.arcs[k]
		if e.flow <= model.Epsilon || math.IsInf(e.capacity, 1) {
			continue
		}
		gain := e.open
		if !e.out {
			e.inCover, gain = true, 1-e.open
			excess += e.capacity
		}
		size = max(size, e.capacity)
		if gain > model.IntegralityTol {
			f.order = append(f.order, ranked{-gain / e.capacity, int32(k)})
		}
	}
	least := 10 * max(model.FeasibilityTol*size, f.demand.resolution())
	if excess <= least {
		return 0
	}
	sortRanked(f.order, r.budget.Meter)
	for _, entry := range f.order {
		// An outflow that is far from full is better left as a flow than counted at its capacity.
		if e := &f.arcs[entry.item]; excess-e.capacity > least && (!e.out || e.flow > e.capacity*e.open/2) {
			e.inCover = !e.inCover
			excess -= e.capacity
		}
	}
	return excess
}

func (r *round) liftFlowCover(excess float64) bool {
	f := &r.flow
	r.budget.Add(30 * len(f.arcs))
	g, ok := f.liftingFunction(excess)
	if !ok {
		return false
	}
	violation := -f.demand.value()
	for k := range f.arcs {
		e := &f.arcs[k]
		onFlow, onOpen, constant := g.coefficients(e)
		violation += onFlow*e.flow + onOpen*e.open + constant
	}
	if violation <= minViolation*excess {
		return false
	}
	r.startDraft(0)
	d := &r.draft
	d.rhs = f.demand
	for k := range f.arcs {
		e := &f.arcs[k]
		onFlow, onOpen, constant := g.coefficients(e)
		if onFlow != 0 {
			r.addVariableToDraft(e.variable, onFlow*e.slope)
			d.rhs.add(onFlow*e.slope, e.origin)
		}
		d.rhs.add(-constant, 1)
		if e.binary < 0 || e.complemented {
			d.rhs.add(-onOpen, 1)
			onOpen = -onOpen
		}
		if e.binary >= 0 {
			d.sum.add(e.binary, onOpen, 1)
		}
	}
	return r.finishDraft()
}

// flowLifting is the lifting function g of a flow cover.
type flowLifting struct {
	excess float64
	// sums are those of the largest capacities among L and the cover's inflows with u > λ.
	sums []float64
}

// isSwitched says that the arc is in L.
func (e *arc) isSwitched(excess float64) bool {
	return e.out && !e.inCover && e.capacity > excess && !math.IsInf(e.capacity, 1) && excess*e.open <= e.flow+model.Epsilon
}

// liftingFunction fails if no capacity exceeds λ: the inequality is then no stronger than the row.
func (f *flowScratch) liftingFunction(excess float64) (flowLifting, bool) {
	f.sums = f.sums[:0]
	for k := range f.arcs {
		if e := &f.arcs[k]; e.inCover && !e.out && e.capacity > excess || e.isSwitched(excess) {
			f.sums = append(f.sums, e.capacity)
		}
	}
	f.sums = sumsOfLargest(f.sums)
	return flowLifting{excess, f.sums}, len(f.sums) > 1
}

// coefficients are those of y, z and 1 that an arc puts on the left-hand side.
func (g *flowLifting) coefficients(e *arc) (onFlow, onOpen, constant float64) {
	switch {
	case e.inCover && e.out:
		lifted := staircase(g.sums, g.excess, e.capacity)
		return 0, -lifted, lifted - e.capacity
	case e.inCover:
		above := max(e.capacity-g.excess, 0)
		return 1, -above, above
	case e.isSwitched(g.excess):
		return 0, -g.excess, 0
	case e.out:
		return -1, 0, 0
	}
	if stair := stairOf(g.sums, g.excess, e.capacity); e.capacity < g.sums[stair] || stair == len(g.sums)-1 {
		if beta := g.sums[stair] - float64(stair)*g.excess; e.flow >= beta*e.open {
			return 1, -beta, 0
		}
	}
	return 0, 0, 0
}
