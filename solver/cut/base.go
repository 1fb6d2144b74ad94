package cut

// Bound substitution. Each variable v of an equation is replaced by its distance t ≥ 0 from a bound,
//
//	t = v − bound  or  t = bound − v,
//
// where the bound is a constant or an affine function of a binary column. The result is the mixed knapsack
// Σ a·t ≤ rhs on which rounding and covers work. Their cut is then substituted back.

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// term is one distance t in a base inequality.
type term struct {
	variable int32
	// fromUpper says that t = bound − v, and affine that the bound is the variable's nearest variable bound.
	fromUpper, affine bool
	a                 float64
	// x is t at the LP solution. t is at most span.
	x, span float64
}

// base is the inequality Σ a·t ≤ rhs. Continuous terms have a < 0: the others are relaxed away.
type base struct {
	integers, continuous []term
	// resolution is that of the sum which gave rhs.
	rhs, resolution float64

	// best is the most efficacious cut found on this base, and trial the one being written.
	best, trial baseCut
	// onIntegers collects the integer variables' coefficients during substitution.
	onIntegers sparseSum
}

// baseCut is Σ integer[k]·integers[k] + continuous·Σ a·t ≤ rhs: all continuous terms share one factor.
type baseCut struct {
	integer         []float64
	continuous, rhs float64
	efficacy        float64
}

// substitute turns sign·equation ≤ 0 into the base. It fails on a free variable, and if no integer is left off its bounds.
func (r *round) substitute(sign float64) bool {
	b := &r.base
	b.integers, b.continuous = b.integers[:0], b.continuous[:0]
	b.best.efficacy = r.minEfficacy
	b.onIntegers.reset(r.numVariables())
	r.budget.Add(40 + 22*len(r.equation.index))
	var rhs exact
	for _, v := range r.equation.index {
		entry, info := &r.equation.entries[v], r.variable(v)
		a := sign * entry.value()
		switch {
		case info.upper <= info.lower:
			rhs.add(-a, info.lower)
		case entry.isNoise():
			if bound := info.worstBound(a); math.Abs(bound) < maxMagnitude {
				rhs.add(-a, bound)
			}
		case info.integer && !info.restsOnVariableBound():
			b.onIntegers.add(v, a, 1)
		case !b.substituteContinuous(v, info, a, &rhs):
			return false
		}
	}
	inside := false
	for _, v := range b.onIntegers.index {
		a, info := b.onIntegers.entries[v].value(), r.variable(v)
		t := term{variable: v, a: a, x: info.x - info.lower, span: info.upper - info.lower}
		bound := info.lower
		if info.upper-info.x < t.x {
			t.fromUpper, t.a, t.x, bound = true, -a, info.upper-info.x, info.upper
		}
		if math.Abs(bound) >= maxMagnitude {
			return false
		}
		rhs.add(-a, bound)
		if a != 0 {
			b.integers = append(b.integers, t)
			inside = inside || t.x > model.IntegralityTol
		}
	}
	b.rhs, b.resolution = rhs.value(), rhs.resolution()
	return inside
}

// worstBound is the bound at which a·v is least.
func (v *variable) worstBound(a float64) float64 {
	if a > 0 {
		return v.lower
	}
	return v.upper
}

// restsOnVariableBound says that a variable bound is tight and no constant one is. An integer is then better treated
// as continuous.
func (v *variable) restsOnVariableBound() bool {
	return min(v.below.gap, v.above.gap) <= model.FeasibilityTol && min(v.x-v.lower, v.upper-v.x) > model.FeasibilityTol
}

// substituteContinuous measures v from its nearest bound. Ties go to a variable bound, then to the bound that lets the
// term be dropped.
func (b *base) substituteContinuous(v int32, info *variable, a float64, rhs *exact) bool {
	const tol = model.FeasibilityTol
	toLower, toUpper := info.x-info.lower, info.upper-info.x
	down, up := min(toLower, info.below.gap), min(toUpper, info.above.gap)
	affineDown, affineUp := info.below.gap <= toLower+tol, info.above.gap <= toUpper+tol
	t := term{variable: v, span: info.upper - info.lower}
	switch {
	case math.IsInf(min(down, up), 1):
		return false
	case math.Abs(down-up) > tol:
		t.fromUpper = up < down
		if t.fromUpper {
			t.affine = affineUp && (a < 0 || info.above.gap < toUpper-tol)
		} else {
			t.affine = affineDown && (a > 0 || info.below.gap < toLower-tol)
		}
	case affineDown != affineUp:
		t.fromUpper, t.affine = affineUp, true
	default:
		t.fromUpper, t.affine = a < 0, affineUp
	}
	bound := t.bound(info)
	if math.Abs(bound.constant) >= maxMagnitude {
		return false
	}
	rhs.add(-a, bound.constant)
	b.onIntegers.add(bound.binary, a, bound.slope)
	if t.a, t.x = a*t.direction(), bound.gap; t.a < 0 {
		b.continuous = append(b.continuous, t)
	}
	return true
}

// direction is dt/dv.
func (t *term) direction() float64 {
	if t.fromUpper {
		return -1
	}
	return 1
}

// bound is the bound from which t is measured.
func (t *term) bound(info *variable) affineBound {
	switch {
	case t.affine && t.fromUpper:
		return info.above
	case t.affine:
		return info.below
	case t.fromUpper:
		return affineBound{constant: info.upper, gap: info.upper - info.x}
	}
	return affineBound{constant: info.lower, gap: info.x - info.lower}
}

// continuousPart returns Σ a·x and Σ a² over the continuous terms.
func (b *base) continuousPart() (activity, squares float64) {
	for k := range b.continuous {
		t := &b.continuous[k]
		activity += t.a * t.x
		squares += t.a * t.a
	}
	return activity, squares
}

// startTrial returns the trial cut, all zero.
func (b *base) startTrial() *baseCut {
	b.trial = baseCut{integer: zeroed(b.trial.integer, len(b.integers))}
	return &b.trial
}

// setComplemented gives integer term k the coefficient c on span − t.
func (b *base) setComplemented(k int32, c float64) {
	b.trial.integer[k] = -c
	b.trial.rhs -= c * b.integers[k].span
}

// keepTrial makes the trial the best cut if it is more efficacious.
func (b *base) keepTrial() {
	activity, squares := b.continuousPart()
	c := &b.trial
	activity, squares = activity*c.continuous, squares*c.continuous*c.continuous
	for k, a := range c.integer {
		activity += a * b.integers[k].x
		squares += a * a
	}
	if c.efficacy = (activity - c.rhs) / math.Sqrt(squares); squares > 0 && c.efficacy > b.best.efficacy {
		b.best, b.trial = b.trial, b.best
	}
}

// emitBest substitutes the base's best cut back and offers it.
func (r *round) emitBest() bool {
	b := &r.base
	if b.best.efficacy <= r.minEfficacy {
		return false
	}
	r.startDraft(b.best.rhs)
	for k := range b.integers {
		r.addTermToDraft(&b.integers[k], b.best.integer[k])
	}
	for k := range b.continuous {
		r.addTermToDraft(&b.continuous[k], b.best.continuous*b.continuous[k].a)
	}
	return r.finishDraft()
}

func (r *round) addTermToDraft(t *term, c float64) {
	if c == 0 {
		return
	}
	c *= t.direction()
	bound := t.bound(r.variable(t.variable))
	r.draft.rhs.add(c, bound.constant)
	r.draft.sum.add(bound.binary, -c, bound.slope)
	r.addVariableToDraft(t.variable, c)
}
