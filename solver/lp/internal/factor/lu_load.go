package factor

import "github.com/branchwork/branchwork/solver/model"

// load builds the factors from an elimination. Slots go to the basic slacks, then to the pivots, and last to slacks
// for the tight rows that found no pivot. Every variable takes the position of its pivot row.
func (f *lu) load(m *markowitz, structurals, head []int32) {
	numRows := f.matrix.NumRows
	f.rowSlot, f.slotRow = Filled(f.rowSlot, numRows, -1), f.slotRow[:0]
	open := func(row int32) {
		f.rowSlot[row], f.slotRow = int32(len(f.slotRow)), append(f.slotRow, row)
	}
	for i, r := range m.blockRow {
		if r < 0 {
			open(int32(i))
		}
	}
	first := len(f.slotRow)
	f.inverse = Filled(f.inverse, numRows, 1)
	for t, p := range m.pivots {
		open(p.row)
		head[p.row], f.inverse[first+t] = structurals[p.col], 1/p.value
	}
	for _, i := range m.tightRows {
		if f.rowSlot[i] < 0 {
			open(i)
		}
	}
	Assign(&f.positionSlot, f.rowSlot)
	Assign(&f.slotPosition, f.slotRow)

	f.loadLower(m, first)
	f.loadUpper(m, structurals, first)
	f.etas.Reset()
	f.retired = f.retired[:0]
	f.sizeScratch()
	entries := len(f.lCols.Index) + len(f.uCols.Index)
	f.meter.Add(12*numRows + 8*entries)
	// The simplex recomputes its solution after a factorisation, which is part of the price.
	f.setupWork = m.work + 25*numRows + 12*entries + len(f.matrix.Cols.Index) + 4*f.matrix.NumCols
	f.extraWork = 0
}

// spread sets the starts of a matrix whose lines from first on are those of inner, and whose others are empty.
func spread(outer, inner *model.Matrix, first, lines int) {
	outer.Start = Zeroed(outer.Start, lines+1)
	for slot := first + copy(outer.Start[first:], inner.Start); slot <= lines; slot++ {
		outer.Start[slot] = int32(len(inner.Index))
	}
}

func (f *lu) loadLower(m *markowitz, first int) {
	spread(&f.lCols, &m.lower, first, f.matrix.NumRows)
	Assign(&f.lCols.Value, m.lower.Value)
	f.lCols.Index = Sized(f.lCols.Index, len(m.lower.Index))
	for e, row := range m.lower.Index {
		f.lCols.Index[e] = f.rowSlot[row]
	}
	f.lCols.TransposeInto(&f.lRows, f.matrix.NumRows)
}

// loadUpper joins, in each column, the entries in rows with a basic slack and those that the elimination left.
func (f *lu) loadUpper(m *markowitz, structurals []int32, first int) {
	numRows, u := f.matrix.NumRows, &f.uCols
	m.upper.TransposeInto(&m.upperCols, len(structurals))
	u.Reset()
	u.Start = Zeroed(u.Start, first+1)
	for _, p := range m.pivots {
		index, value := f.matrix.Cols.Line(int(structurals[p.col]))
		for e, i := range index {
			if slot := f.rowSlot[i]; int(slot) < first {
				u.Index, u.Value = append(u.Index, slot), append(u.Value, value[e])
			}
		}
		index, value = m.upperCols.Line(int(p.col))
		for _, t := range index {
			u.Index = append(u.Index, int32(first)+t)
		}
		u.Value = append(u.Value, value...)
		u.EndLine()
	}
	for u.Lines() < numRows {
		u.EndLine()
	}

	f.counts = Zeroed(f.counts, numRows)
	for _, slot := range u.Index {
		f.counts[slot]++
	}
	f.uRows.reset(f.counts, 2)
	for slot := first; slot < first+len(m.pivots); slot++ {
		index, value := u.Line(slot)
		for e, i := range index {
			f.uRows.push(i, int32(slot), value[e])
		}
	}
}

func copyMatrix(dst, src *model.Matrix) {
	Assign(&dst.Start, src.Start)
	Assign(&dst.Index, src.Index)
	Assign(&dst.Value, src.Value)
}

func (f *lu) copyFrom(from *lu) {
	copyMatrix(&f.lCols, &from.lCols)
	copyMatrix(&f.lRows, &from.lRows)
	copyMatrix(&f.uCols, &from.uCols)
	copyMatrix(&f.etas, &from.etas)
	f.uRows.copyFrom(&from.uRows)
	Assign(&f.inverse, from.inverse)
	Assign(&f.retired, from.retired)
	Assign(&f.rowSlot, from.rowSlot)
	Assign(&f.slotRow, from.slotRow)
	Assign(&f.positionSlot, from.positionSlot)
	Assign(&f.slotPosition, from.slotPosition)
	f.setupWork, f.extraWork = from.setupWork, from.extraWork
	f.sizeScratch()
}
