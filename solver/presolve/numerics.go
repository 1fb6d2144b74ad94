package presolve

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

const (
	// roundoff estimates the relative error of a term in a floating-point sum.
	roundoff = 1e-15
	// sameTol is the relative difference up to which two computed coefficients are the same number.
	sameTol = 1e-13
	// rowTol is the error that one reduction may bring into a row: a tenth of what the checker accepts.
	rowTol = model.FeasibilityTol / 10
	// hugeTerm is the magnitude from which a term of an activity counts as infinite, since it would swamp the others.
	hugeTerm = 1e10
	// minPivot is the least ratio of a pivot to the other entries of its row.
	minPivot = 1e-3
)

// The two directions in which a column can move, and the two signs under which a row reads as "at most".
const (
	down = -1.0
	up   = 1.0
)

func directions() [2]float64 { return [2]float64{down, up} }

func clamp(x, lower, upper float64) float64 { return min(max(x, lower), upper) }

// same reports whether a and b differ by rounding errors only.
func same(a, b float64) bool { return math.Abs(a-b) <= sameTol*math.Abs(a) }

// sum is a+b, or exactly zero if they cancel.
func sum(a, b float64) float64 {
	if same(a, -b) {
		return 0
	}
	return a + b
}

// integral reports whether a computed coefficient is an integer.
func integral(a float64) bool { return same(a, math.RoundToEven(a)) }

// snap returns the integer within Epsilon of x, if there is one, and otherwise x.
func snap(x float64) float64 {
	if nearest := math.RoundToEven(x); math.Abs(x-nearest) <= model.Epsilon {
		return nearest + 0
	}
	return x
}

// roundInward returns the least and greatest integers in the range widened by tol.
func roundInward(lower, upper, tol float64) (float64, float64) {
	return math.Ceil(lower-tol) + 0, math.Floor(upper+tol) + 0
}

// roundingTol is the tolerance for rounding a row's side divided by a, when the side is uncertain by noise. However
// small a is, a violation of Epsilon excludes nothing: such a row may be no more than what rounding left of another.
func roundingTol(a, noise float64) float64 {
	return min(rowTol/math.Abs(a), 0.01) + (noise+model.Epsilon)/math.Abs(a) + model.Epsilon
}

// divideRange returns the range of x for which a·x lies from lower to upper.
func divideRange(lower, upper, a float64) (float64, float64) {
	if a < 0 {
		return upper / a, lower / a
	}
	return lower / a, upper / a
}

// scaleRange returns the range of a·x for x from lower to upper, with a ≠ 0.
func scaleRange(lower, upper, a float64) (float64, float64) {
	if a < 0 {
		return a * upper, a * lower
	}
	return a * lower, a * upper
}

// feasibilityTol is the violation of a side that the checker accepts.
func feasibilityTol(side float64) float64 { return model.FeasibilityTol * max(1, math.Abs(side)) }

func largestMagnitude(values []float64) float64 {
	largest := 0.0
	for _, a := range values {
		if a = math.Abs(a); a > largest {
			largest = a
		}
	}
	return largest
}
