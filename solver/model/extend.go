package model

import "slices"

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
