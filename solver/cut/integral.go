package cut

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

const (
	// maxIntegralCoefficient bounds the coefficients of a row that has been scaled to integers.
	maxIntegralCoefficient = 1e4
	// roundingNoise is the relative error up to which a scaled coefficient of a row counts as an integer.
	roundingNoise = 1e-14
)

// integralScale is the least positive factor that brings each value within the relative tolerance of an integer. It is
// 0 if an integer would exceed maxIntegralCoefficient.
func integralScale(values []float64, tolerance float64) float64 {
	smallest, largest := magnitudes(values)
	scale := 1 / smallest
	for _, a := range values {
		scale *= denominator(math.Abs(a*scale), tolerance, maxIntegralCoefficient/(largest*scale))
		if scale == 0 {
			return 0
		}
	}
	return scale
}

// denominator is the least q ≤ limit that makes q·x an integer, found by continued fractions, or 0.
func denominator(x, tolerance, limit float64) float64 {
	rest := x - math.Floor(x)
	for before, q := 0.0, 1.0; q <= limit; {
		if math.Abs(q*x-math.RoundToEven(q*x)) <= tolerance*q*x {
			return q
		}
		whole := math.Floor(1 / rest)
		rest = 1/rest - whole
		before, q = q, whole*q+before
	}
	return 0
}

func magnitudes(values []float64) (smallest, largest float64) {
	smallest = math.Inf(1)
	for _, a := range values {
		a = math.Abs(a)
		if a < smallest {
			smallest = a
		}
		if a > largest {
			largest = a
		}
	}
	return smallest, largest
}

// rowShape describes a row's slack variable s = scale·activity.
type rowShape struct {
	// scale makes the coefficients coprime integers if the row is integral, and the largest one ±1 otherwise.
	scale float64
	// integral says that s is an integer at every feasible point.
	integral bool
	// unit says that the row is integral with scaled coefficients ±1, so that it has no cuts of its own.
	unit bool
}

func shapeOf(row model.Row, types []model.VarType) rowShape {
	if len(row.Index) == 0 {
		return rowShape{scale: 1, integral: true, unit: true}
	}
	smallest, largest := magnitudes(row.Value)
	fractional := rowShape{scale: 1 / largest}
	for _, j := range row.Index {
		if types[j] == model.Continuous {
			return fractional
		}
	}
	if smallest == largest {
		return rowShape{scale: 1 / largest, integral: true, unit: true}
	}
	if scale := integralScale(row.Value, roundingNoise); scale > 0 {
		return rowShape{scale: scale, integral: true}
	}
	return fractional
}

// roundDown is the largest integer that is at most x, within the feasibility tolerance.
func roundDown(x float64) float64 {
	return math.Floor(x + model.FeasibilityTol + roundingNoise*min(math.Abs(x), model.Infinity))
}

// fractionality is the distance from x to the nearest integer.
func fractionality(x float64) float64 { return math.Abs(x - math.RoundToEven(x)) }
