package factor

import "github.com/branchwork/branchwork/solver/model"

// load builds the factors from an elimination. A tight row that found no pivot becomes an outer row. Every variable
// takes the position of its pivot row.
func (f *lu) load(m *markowitz, structurals, head []int32) {
	f.rowSlot, f.colSlot = Filled(f.rowSlot, f.matrix.NumRows, -1), Filled(f.colSlot, f.matrix.NumCols, -1)
	f.slotRow, f.slotPosition, f.slotVariable = f.slotRow[:0], f.slotPosition[:0], f.slotVariable[:0]
	f.inverse, f.retired = f.inverse[:0], f.retired[:0]
	for slot, p := range m.pivots {
		head[p.row], f.rowSlot[p.row] = structurals[p.col], int32(slot)
		f.slotRow, f.inverse = append(f.slotRow, p.row), append(f.inverse, 1/p.value)
	}
	Assign(&f.positionSlot, f.rowSlot)
	f.outer.Reset()
	f.etas.Reset()
	for _, p := range m.pivots {
		f.occupy(p.row, structurals[p.col])
	}
	f.loadLower(m)
	f.loadUpper(m, len(structurals))
	f.sizeScratch()

	loading := 30*len(m.pivots) + 8*(len(f.lCols.Index)+len(f.uCols.Index)) + 3*len(f.outer.Index)
	f.meter.Add(loading + (f.matrix.NumRows+f.matrix.NumCols)/2)
	// The simplex recomputes its solution after a factorisation, which is part of the price.
	f.setupWork = m.work + loading + 16*f.matrix.NumRows + 4*f.matrix.NumCols + len(f.matrix.Cols.Index)/2
	f.extraWork = 0
}

func (f *lu) loadLower(m *markowitz) {
	f.lCols.reset()
	for slot := range m.pivots {
		index, value := m.lower.Line(slot)
		for e, row := range index {
			if f.rowSlot[row] >= 0 {
				f.lCols.add(f.rowSlot[row], value[e])
			}
		}
		f.lCols.EndLine()
	}
	f.lCols.TransposeInto(&f.lRows, len(m.pivots))
}

func (f *lu) loadUpper(m *markowitz, cols int) {
	m.upper.TransposeInto(&m.upperCols, cols)
	f.counts = Sized(f.counts, len(m.pivots))
	for slot := range f.counts {
		f.counts[slot] = m.upper.Start[slot+1] - m.upper.Start[slot]
	}
	f.uCols.reset()
	f.uRows.reset(f.counts, 3)
	for slot, p := range m.pivots {
		index, value := m.upperCols.Line(int(p.col))
		for e, i := range index {
			f.uCols.add(i, value[e]*f.inverse[slot])
			f.uRows.push(i, int32(slot), value[e]*f.inverse[slot])
		}
		f.uCols.EndLine()
	}
}

func copyMatrix(dst, src *model.Matrix) {
	Assign(&dst.Start, src.Start)
	Assign(&dst.Index, src.Index)
	Assign(&dst.Value, src.Value)
}

func (t *triangle) copyFrom(from *triangle) {
	copyMatrix(&t.Matrix, &from.Matrix)
	Assign(&t.owner, from.owner)
}

func (f *lu) copyFrom(from *lu) {
	f.lCols.copyFrom(&from.lCols)
	f.uCols.copyFrom(&from.uCols)
	copyMatrix(&f.lRows, &from.lRows)
	copyMatrix(&f.outer, &from.outer)
	copyMatrix(&f.etas, &from.etas)
	f.uRows.copyFrom(&from.uRows)
	Assign(&f.inverse, from.inverse)
	Assign(&f.retired, from.retired)
	Assign(&f.rowSlot, from.rowSlot)
	Assign(&f.positionSlot, from.positionSlot)
	Assign(&f.colSlot, from.colSlot)
	Assign(&f.slotRow, from.slotRow)
	Assign(&f.slotPosition, from.slotPosition)
	Assign(&f.slotVariable, from.slotVariable)
	f.sizeScratch()
}

// size is about the number of float64s that the factors take.
func (f *lu) size() int {
	return 4*(len(f.lCols.Index)+len(f.uCols.Index)) + 2*(len(f.outer.Index)+len(f.etas.Index)) + 12*len(f.inverse) +
		len(f.rowSlot) + len(f.colSlot)/2
}
