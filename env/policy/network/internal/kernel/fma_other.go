//go:build !arm64

package kernel

import "math"

// fma is a·b + c, rounded once.
//
// The product is exact in float64, but rounding the sum to float64 and then to float32 can make a tie of what was none.
// So an inexact sum is rounded to odd, which keeps it off every tie of a format two or more bits shorter.
func fma(a, b, c float32) float32 {
	product, addend := float64(a)*float64(b), float64(c)
	sum := product + addend
	bits := math.Float64bits(sum)
	const belowTie = 1<<28 - 1 // a tie between two float32 values, subnormal ones too, has none of these bits
	if bits&belowTie != 0 {
		return float32(sum)
	}
	part := sum - product
	switch lost := (product - (sum - part)) + (addend - part); {
	case lost*sum > 0:
		bits++
	case lost*sum < 0:
		bits--
	}
	return float32(math.Float64frombits(bits))
}
