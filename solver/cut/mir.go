package cut

// Complemented mixed-integer rounding (Marchand and Wolsey). For a divisor δ let f₀ = frac(rhs/δ). Then
//
//	Σ F(a/δ)·t + Σ a·s / (δ(1−f₀)) ≤ ⌊rhs/δ⌋,   F(d) = ⌊d⌋ + max(frac(d) − f₀, 0)/(1−f₀),
//
// over the integer terms t and the continuous terms s. The search tries the coefficients of the integers that are off
// their bounds as δ, then fractions of the best one, then measures those integers from their other bound.

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
)

const (
	// minFraction keeps f₀ from 0 and 1, where rounding gains nothing or magnifies errors.
	minFraction = 0.01
	maxDivisors = 8
	maxFlips    = 12
)

// mirScratch is the base's integer part, with some terms complemented.
type mirScratch struct {
	a   []float64
	rhs float64
	// inside lists the terms that are off their bounds.
	inside                                []mirTerm
	continuousActivity, continuousSquares float64
	divisors                              []float64
}

type mirTerm struct {
	k       int32
	flipped bool
	x       float64
}

func roundedCoefficient(d, f0, stretch float64) float64 {
	whole := math.Floor(d)
	if excess := d - whole - f0; excess > 0 {
		return whole + excess*stretch
	}
	return whole
}

// mirEfficacy is that of the cut with the given divisor, or 0.
func (r *round) mirEfficacy(divisor float64) float64 {
	m := &r.mir
	scale := 1 / divisor
	whole := math.Floor(m.rhs * scale)
	f0 := m.rhs*scale - whole
	if f0 < minFraction || f0 > 1-minFraction || math.Abs(whole) > maxMagnitude*minFraction {
		return 0
	}
	stretch := 1 / (1 - f0)
	violation := m.continuousActivity*scale*stretch - whole
	for _, t := range m.inside {
		violation += roundedCoefficient(m.a[t.k]*scale, f0, stretch) * t.x
	}
	r.budget.Add(20 + 4*len(m.inside))
	if violation <= minViolation {
		return 0
	}
	squares := m.continuousSquares * scale * scale * stretch * stretch
	for _, a := range m.a {
		c := roundedCoefficient(a*scale, f0, stretch)
		squares += c * c
	}
	r.budget.Add(4 * len(m.a))
	return violation / math.Sqrt(squares+model.Epsilon)
}

func (r *round) flip(t *mirTerm) {
	m, span := &r.mir, r.base.integers[t.k].span
	m.rhs -= m.a[t.k] * span
	m.a[t.k], t.x, t.flipped = -m.a[t.k], span-t.x, !t.flipped
}

func (r *round) loadMIR() {
	m, b := &r.mir, &r.base
	m.a, m.inside, m.divisors, m.rhs = m.a[:0], m.inside[:0], m.divisors[:0], b.rhs
	m.continuousActivity, m.continuousSquares = b.continuousPart()
	largest := 0.0
	for k := range b.integers {
		t := &b.integers[k]
		m.a = append(m.a, t.a)
		if t.x <= model.IntegralityTol {
			continue
		}
		m.inside = append(m.inside, mirTerm{k: int32(k), x: t.x})
		size := math.Abs(t.a)
		largest = max(largest, size)
		if len(m.divisors) < maxDivisors && size*minFraction > r.base.resolution &&
			!slices.ContainsFunc(m.divisors, func(d float64) bool { return math.Abs(d-size) <= model.FeasibilityTol*size }) {
			m.divisors = append(m.divisors, size)
		}
	}
	if len(m.inside) > 1 {
		m.divisors = append(m.divisors, largest+1)
	}
	r.budget.Add(30 + 4*len(b.integers) + 2*len(b.continuous) + 10*len(m.inside))
}

// tryMIR searches for a rounding cut on the base.
func (r *round) tryMIR() {
	r.loadMIR()
	m := &r.mir
	best, divisor := 0.0, 0.0
	try := func(d float64) bool {
		efficacy := r.mirEfficacy(d)
		better := efficacy > best+model.Epsilon
		if better {
			best, divisor = efficacy, d
		}
		return better
	}
	for _, d := range m.divisors {
		try(d)
	}
	if best == 0 {
		return
	}
	for _, d := range [...]float64{divisor / 2, divisor / 4, divisor / 8} {
		try(d)
	}
	for k := range m.inside[:min(len(m.inside), maxFlips)] {
		t, rhs := &m.inside[k], m.rhs
		if r.base.integers[t.k].span >= maxMagnitude*minFraction {
			continue
		}
		if r.flip(t); !try(divisor) {
			r.flip(t)
			m.rhs = rhs
		}
	}
	if best > r.base.best.efficacy {
		r.writeMIR(divisor)
	}
}

func (r *round) writeMIR(divisor float64) {
	m, c := &r.mir, r.base.startTrial()
	scale := 1 / divisor
	c.rhs = math.Floor(m.rhs * scale)
	f0 := m.rhs*scale - c.rhs
	stretch := 1 / (1 - f0)
	c.continuous = scale * stretch
	for k, a := range m.a {
		c.integer[k] = roundedCoefficient(a*scale, f0, stretch)
	}
	for _, t := range m.inside {
		if t.flipped {
			r.base.setComplemented(t.k, c.integer[t.k])
		}
	}
	r.base.keepTrial()
	r.budget.Add(8 * len(m.a))
}

// cutEquation offers the better of a rounding cut and a lifted cover of sign·equation ≤ 0.
func (r *round) cutEquation(sign float64) bool {
	if !r.substitute(sign) {
		return false
	}
	r.tryMIR()
	r.tryCover()
	return r.emitBest()
}
