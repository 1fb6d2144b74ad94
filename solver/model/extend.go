package model

import (
	"math"
	"slices"
)

// WithRows returns a model that has more rows, and no row names. It shares all else with m.
func (m *Model) WithRows(rows ...Row) *Model {
	// Clipped slices are copied by the first append.
	e := *m
	e.RowLower, e.RowUpper, e.RowNames = slices.Clip(m.RowLower), slices.Clip(m.RowUpper), nil
	e.Rows = Matrix{slices.Clip(m.Rows.Start), slices.Clip(m.Rows.Index), slices.Clip(m.Rows.Value)}
	for _, row := range rows {
		e.Rows.Append(row.Index, row.Value)
		e.RowLower, e.RowUpper = append(e.RowLower, row.Lower), append(e.RowUpper, row.Upper)
	}
	return &e
}

// WithIntegersFixed returns the model in which each integer column is fixed at its value in x, rounded and moved inside
// its bounds. It shares all else with m.
func (m *Model) WithIntegersFixed(x []float64) *Model {
	f := *m
	f.Lower, f.Upper = slices.Clone(m.Lower), slices.Clone(m.Upper)
	for j, kind := range m.Type {
		if kind != Continuous {
			whole := min(max(math.Round(x[j]), math.Ceil(m.Lower[j]-IntegralityTol)), math.Floor(m.Upper[j]+IntegralityTol))
			f.Lower[j], f.Upper[j] = whole, whole
		}
	}
	return &f
}
