package model

import (
	"errors"
	"fmt"
	"math"
)

// ErrInfeasible marks a point that is no solution of the model.
var ErrInfeasible = errors.New("not a solution")

// Check returns nil if x satisfies every bound and row to FeasibilityTol and is integral to IntegralityTol, and
// otherwise names the first violation. It relies on nothing but the model, so it can judge the solver's answers.
func (m *Model) Check(x []float64) error {
	if len(x) != m.NumCols() {
		return fmt.Errorf("%w: %d values for %d columns", ErrInfeasible, len(x), m.NumCols())
	}
	for j, v := range x {
		if !within(v, m.Lower[j], m.Upper[j]) {
			return fmt.Errorf("%w: column %q is %g, outside [%g, %g]", ErrInfeasible, m.ColName(j), v, m.Lower[j], m.Upper[j])
		}
		if m.Type[j] == Integer && math.Abs(v-math.Round(v)) > IntegralityTol {
			return fmt.Errorf("%w: integer column %q is %g", ErrInfeasible, m.ColName(j), v)
		}
	}
	for i := range m.NumRows() {
		row := m.Row(i)
		if v := compensatedActivity(row, x); !within(v, row.Lower, row.Upper) {
			return fmt.Errorf("%w: row %q is %g, outside [%g, %g]", ErrInfeasible, m.RowName(i), v, row.Lower, row.Upper)
		}
	}
	return nil
}

// within is false for NaN and for an infinite v.
func within(v, lower, upper float64) bool {
	return !math.IsInf(v, 0) &&
		v >= lower-FeasibilityTol*max(1, math.Abs(lower)) &&
		v <= upper+FeasibilityTol*max(1, math.Abs(upper))
}

// compensatedActivity carries the rounding error of each product and addition along, so that cancellation between
// large terms neither hides a violation nor invents one.
func compensatedActivity(row Row, x []float64) float64 {
	var sum, lost float64
	for k, j := range row.Index {
		product := float64(row.Value[k] * x[j]) // The conversion forbids fusing with the addition below.
		next := sum + product
		absorbed := next - sum
		lost += math.FMA(row.Value[k], x[j], -product) + (sum - (next - absorbed)) + (product - absorbed)
		sum = next
	}
	return sum + lost
}
