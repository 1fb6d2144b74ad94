package presolve

// If all columns of a row are integers and all coefficients are multiples of a unit, so is its sum: the row is divided
// by the unit and its sides are rounded. In an equation a·x + rest = b where g divides all of rest, a·x ≡ b (mod g).

import (
	"math"
	"slices"
)

const (
	// maxScaled limits the coefficients of a row that is scaled up to make them integers.
	maxScaled = 1e4
	// commonDenominator clears decimals of up to four places and fractions with small denominators.
	commonDenominator = 1e4 * 9 * 7
	// maxModulus limits the search for a bound with the right residue.
	maxModulus = 1e4
	// maxExact is the magnitude up to which integers can be told apart at the tolerance sameTol.
	maxExact = 1e12
)

func divideRows(p *problem) {
	if !p.mixed {
		return
	}
	for i := range p.changedRows() {
		cols, values := p.row(i)
		if len(cols) < 2 || p.sideNoise[i] > rowTol || !p.allInteger(cols) {
			continue
		}
		p.meter.Add(3 * len(cols))
		if unit := commonUnit(values); unit > 0 && p.divideRow(i, unit) && p.equation(i) {
			p.matchResidues(i)
		}
	}
}

func (p *problem) allInteger(cols []int32) bool {
	return !slices.ContainsFunc(cols, func(j int32) bool { return !p.integer(int(j)) })
}

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return max(a, -a)
}

// commonUnit is the greatest number of which all values are modest multiples, or zero if none is found.
func commonUnit(values []float64) float64 {
	largest := largestMagnitude(values)
	for _, scale := range [...]float64{1, commonDenominator, commonDenominator / largest} {
		if largest*scale > maxExact || slices.ContainsFunc(values, func(a float64) bool { return !integral(a * scale) }) {
			continue
		}
		divisor := int64(0)
		for k := 0; k < len(values) && divisor != 1; k++ {
			divisor = gcd(int64(math.RoundToEven(values[k]*scale)), divisor)
		}
		if unit := float64(divisor) / scale; unit >= 1 || largest <= maxScaled*unit {
			return unit
		}
	}
	return 0
}

// divideRow gives row i integer coefficients and sides, and reports whether it can still be satisfied.
func (p *problem) divideRow(i int, unit float64) bool {
	lower, upper := roundInward(p.rowLower[i]/unit, p.rowUpper[i]/unit, roundingTol(unit, p.sideNoise[i]))
	if lower > upper {
		// The checker may still accept the nearest multiple, and then the search decides.
		if lower*unit > p.rowUpper[i]+feasibilityTol(p.rowUpper[i]) && upper*unit < p.rowLower[i]-feasibilityTol(p.rowLower[i]) {
			p.verdict = Infeasible
		}
		return false
	}
	cols, values := p.row(i)
	changed := lower != p.rowLower[i] || upper != p.rowUpper[i]
	for k, j := range cols {
		if a := math.RoundToEven(values[k] / unit); a != values[k] {
			p.setCoefficient(i, int(j), a)
			changed = true
		}
	}
	if changed {
		p.setSides(i, lower, upper)
	}
	p.sideNoise[i] = 0
	return true
}

// matchResidues moves bounds to values with the residue that a divided equation demands.
func (p *problem) matchResidues(i int) {
	cols, values := p.row(i)
	before := int64(0)
	for k := 0; k < len(cols) && before != 1; k++ {
		modulus := before
		for other := k + 1; other < len(cols) && modulus != 1; other++ {
			modulus = gcd(int64(values[other]), modulus)
			p.meter.Add(15)
		}
		if 1 < modulus && modulus <= maxModulus {
			j := int(cols[k])
			lower := p.nextResidue(p.lower[j], up, values[k], p.rowLower[i], float64(modulus))
			upper := p.nextResidue(p.upper[j], down, values[k], p.rowLower[i], float64(modulus))
			if p.tighten(j, lower, upper); p.cols.removed[j] {
				return
			}
		}
		if before = gcd(int64(values[k]), before); p.spent() {
			return
		}
	}
}

// nextResidue is the first x from start in the direction with a·x ≡ b, for a coprime to the modulus.
func (p *problem) nextResidue(start, direction, a, b, modulus float64) float64 {
	if math.Abs(start) > maxBound || math.Abs(b) > maxExact {
		return start
	}
	a, x := math.Mod(a, modulus), start
	for int64(a*x-b)%int64(modulus) != 0 {
		x += direction
		p.meter.Add(10)
	}
	return x
}
