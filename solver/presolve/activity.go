package presolve

// A row's activity is its sum Σ a·x. Over the bounds it ranges from Σ min(a·lower, a·upper) to Σ max(a·lower, a·upper).

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// activity is the range of a row's sum. Infinite and huge terms are counted instead of added.
type activity struct {
	low, high                 float64
	lowInfinite, highInfinite int32
	// magnitude adds up every term that has entered or left low and high, and so bounds their rounding errors.
	magnitude float64
	// reach is at least the widest range of one term.
	reach float64
}

// add enters (count 1) or withdraws (count −1) the term a·x, for x from lower to upper.
func (s *activity) add(a, lower, upper float64, count int32) {
	low, high := scaleRange(lower, upper, a)
	if size := math.Abs(low); size < hugeTerm {
		s.low += float64(count) * low
		s.magnitude += size
	} else {
		s.lowInfinite += count
	}
	if size := math.Abs(high); size < hugeTerm {
		s.high += float64(count) * high
		s.magnitude += size
	} else {
		s.highInfinite += count
	}
	if high-low > s.reach {
		s.reach = high - low
	}
}

// bounds is the range of the sum.
func (s *activity) bounds() (low, high float64) {
	low, high = s.low, s.high
	if s.lowInfinite > 0 {
		low = math.Inf(-1)
	}
	if s.highInfinite > 0 {
		high = math.Inf(1)
	}
	return low, high
}

// most is the greatest value of sign times the sum.
func (s *activity) most(sign float64) float64 {
	low, high := s.bounds()
	if sign < 0 {
		return -low
	}
	return high
}

// measure computes the activity of a row afresh.
func (p *problem) measure(index []int32, value []float64) activity {
	var s activity
	for k, j := range index {
		s.add(value[k], p.lower[j], p.upper[j], 1)
	}
	p.meter.Add(3 * len(index))
	return s
}

// without is the activity of row i apart from column j, whose coefficient is a.
func (p *problem) without(i, j int, a float64) activity {
	rest := p.activity[i]
	rest.add(a, p.lower[j], p.upper[j], -1)
	p.meter.Add(10)
	return rest
}

// noise estimates the rounding error in the difference between a side of row i and its activity.
func (p *problem) noise(i int) float64 { return p.sideNoise[i] + roundoff*p.activity[i].magnitude }

// satisfied reports whether sign·(row i) stays within its side when it is at most most.
func (p *problem) satisfied(i int, sign, most float64) bool {
	doubt := p.noise(i)
	if doubt <= rowTol {
		doubt = 0
	}
	return most+doubt <= p.side(i, sign)+model.Epsilon
}

// violated reports whether no point within the bounds satisfies row i.
func (p *problem) violated(i int) bool {
	low, high := p.activity[i].bounds()
	lower, upper := p.rowLower[i], p.rowUpper[i]
	return low > upper && low > upper+feasibilityTol(upper)+p.noise(i) ||
		high < lower && high < lower-feasibilityTol(lower)-p.noise(i)
}

// impliedBounds are the bounds that row i and the bounds of its other columns put on column j.
func (p *problem) impliedBounds(i, j int, a float64) (lower, upper float64) {
	rest := p.without(i, j, a)
	low, high := rest.bounds()
	return divideRange(p.rowLower[i]-high, p.rowUpper[i]-low, a)
}

// boundImplied reports whether column j needs no bound in the direction, because it has none or one of its rows
// implies it. With round set, the implied bound is rounded to an integer first.
func (p *problem) boundImplied(j int, direction float64, round bool) bool {
	bound := p.bound(j, direction)
	if !model.Finite(bound) {
		return true
	}
	rows, values := p.col(j)
	for k, i := range rows {
		a := values[k]
		if !p.locks(int(i), direction*a) || p.noise(int(i)) > rowTol*math.Abs(a) {
			continue
		}
		lower, upper := p.impliedBounds(int(i), j, a)
		if round {
			lower, upper = roundInward(lower, upper, roundingTol(a, p.noise(int(i))))
		}
		if direction == up && upper <= bound+model.Epsilon || direction == down && lower >= bound-model.Epsilon {
			return true
		}
	}
	return false
}
