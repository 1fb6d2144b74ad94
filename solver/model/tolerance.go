package model

import "math"

// The tolerances that all of the solver shares.
const (
	// Epsilon is the magnitude up to which a number counts as zero.
	Epsilon = 1e-9
	// FeasibilityTol bounds the violation of a row or bound, relative to the side once that exceeds 1.
	FeasibilityTol = 1e-6
	// IntegralityTol bounds the distance of an integer variable from an integer.
	IntegralityTol = 1e-6
	// Infinity is the magnitude from which a bound or side in user input is infinite.
	Infinity = 1e20
)

// Finite reports whether x is neither infinite nor NaN.
func Finite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }
