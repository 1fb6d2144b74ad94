package domain

// Dual proofs (Witzig, Berthold and Heinz, "Experiments with conflict analysis in mixed integer programming", 2017).
// Multipliers y, positive at lower sides, give yᵀA x ≥ yᵀside for every feasible x. So
//
//	(c − Aᵀy)·x ≤ cutoff − yᵀside
//
// holds in the whole tree, as it does with c and the cutoff left out. An LP that is cut off, or infeasible, yields
// multipliers for which no point of the local box satisfies it.

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// LearnFromLP learns from an LP over the local box that was infeasible or, with cutOff, passed the cutoff. The
// multipliers are its Farkas ray or its duals, and row gives the globally valid row of each. Call it before Undo.
// Multipliers that prove nothing are harmless. It may tighten global bounds, and so make the domain fail.
func (d *Domain) LearnFromLP(row func(i int) model.Row, multipliers []float64, cutOff bool) {
	if d.failed || cutOff && math.IsInf(d.Cutoff(), 1) || !d.beginLearning() {
		return
	}
	q := &d.learner.proof
	rhs := d.combine(row, multipliers, cutOff)
	if !d.sparsify(rhs) {
		return
	}
	activity := 0.0
	for k, side := range q.side {
		activity += q.weight[k] * d.bound[side]
	}
	target := q.rhs + tolerance(q.rhs)
	if !(activity > target) { // also if it is NaN
		return
	}
	d.checkProof(*q)
	d.markRow(*q, len(d.trail), none, target)
	d.resolve()
	if len(q.side) <= d.longestProof() {
		d.storeProof(*q)
	}
}

// combine leaves the proof's coefficients in the dense scratch vector and returns its right-hand side.
func (d *Domain) combine(row func(i int) model.Row, multipliers []float64, cutOff bool) float64 {
	s := &d.learner.scratch
	s.dense = append(s.dense[:0], d.model.Cost...)
	rhs, scale := d.Cutoff(), 1.0
	if !cutOff {
		// A ray has no natural length. With a largest entry of 1 the rows' tolerance carries over.
		clear(s.dense)
		rhs, scale = 0, 0
		for _, y := range multipliers {
			scale = max(scale, math.Abs(y))
		}
	}
	size := 0.0
	for i, y := range multipliers {
		if math.Abs(y) <= model.Epsilon*scale {
			continue
		}
		y /= scale
		r := row(i)
		side := r.Lower
		if y < 0 {
			side = r.Upper
		}
		if math.IsInf(side, 0) {
			continue
		}
		rhs -= y * side
		size += math.Abs(y * side)
		for k, j := range r.Index {
			s.dense[j] -= y * r.Value[k]
		}
		d.chargeLearning(15 + len(r.Index))
	}
	d.chargeLearning(2*len(multipliers) + 8*len(s.dense))
	return rhs + roundoff*size
}

// sparsify makes the scratch proof from the dense one, replacing by its global bound each term that is tiny, fixed, or
// of no use to the present contradiction. Integer terms of that last kind stay if there is room, since they propagate.
// It reports false if the result is not a finite inequality.
func (d *Domain) sparsify(rhs float64) bool {
	s := &d.learner.scratch
	q := &s.proof
	q.reset(rhs)
	for j, a := range s.dense {
		q.add(int32(j), a)
	}
	d.relax(q, func(side int32, weight float64) bool {
		return weight <= model.Epsilon || d.global[side] == -d.global[side^1] ||
			!d.integer[side>>1] && d.bound[side] == d.global[side]
	})
	if len(q.side) > d.longestProof() {
		d.relax(q, func(side int32, _ float64) bool { return d.bound[side] == d.global[side] })
	}
	return math.Abs(q.rhs) < model.Infinity
}

// relax drops the chosen terms of q. Without a bound, only what is left of a cancellation may go.
func (d *Domain) relax(q *inequality, drop func(side int32, weight float64) bool) {
	const cancelled = 1e-11
	kept := 0
	for k, side := range q.side {
		weight, least := q.weight[k], d.global[side]
		switch {
		case least > -huge && drop(side, weight):
			q.rhs -= weight * least
		case weight > cancelled:
			q.side[kept], q.weight[kept] = side, weight
			kept++
		}
	}
	d.chargeLearning(6 * len(q.side))
	q.side, q.weight = q.side[:kept], q.weight[:kept]
}
