package factor

import (
	"math"
	"math/bits"
)

// This file solves Bᵀ y = v.

func (f *lu) SolveTransposed(v *Vector) {
	if v.Dense {
		v.Reindex()
	}
	listed := v.Index
	v.Index = v.Index[:0]
	for _, p := range listed {
		if f.start(p, v.Value[p]); f.positionSlot[p] < 0 {
			v.Index = append(v.Index, p)
		} else {
			v.Value[p] = 0
		}
	}
	f.forwardTransposed()
	f.backwardTransposed(v)
}

func (f *lu) InverseRow(position int, rho *Vector) {
	if f.start(int32(position), 1); f.positionSlot[position] < 0 {
		rho.Value[position], rho.Index = 1, append(rho.Index, int32(position))
	}
	f.forwardTransposed()
	f.backwardTransposed(rho)
}

// start adds one entry of the right-hand side, after D⁻¹. That of an outer row is its multiplier already.
func (f *lu) start(position int32, value float64) {
	if slot := f.positionSlot[position]; slot >= 0 {
		f.x[slot] += value * f.inverse[slot]
		f.mark(slot)
		f.meter.Add(3)
		return
	}
	index, entries := f.matrix.Rows.Line(int(position))
	for e, j := range index {
		if slot := f.colSlot[j]; slot >= 0 {
			f.x[slot] -= value * entries[e] * f.inverse[slot]
			f.mark(slot)
		}
	}
	f.meter.Add(5 + len(index))
}

// subtract takes a times a sparse line from x.
func subtract(x []float64, marks []uint64, index []int32, value []float64, a float64) {
	value = value[:len(index)]
	for e, i := range index {
		x[i] -= a * value[e]
		marks[i>>6] |= 1 << (i & 63)
	}
}

// forwardTransposed applies U⁻ᵀ, and keeps the result in pivotRow as well.
func (f *lu) forwardTransposed() {
	x, marks, operations := f.x, f.usedMarks(), 0
	f.pivotRow.reset()
	for w := range marks {
		for pending := marks[w]; pending != 0; {
			bit := bits.TrailingZeros64(pending)
			slot := w<<6 + bit
			if z := x[slot]; math.Abs(z) > negligible && f.inverse[slot] != 0 {
				f.pivotRow.add(slot, z)
				index, value := f.uRows.line(int32(slot))
				subtract(x, marks, index, value, z)
				operations += 10 + 3*len(index)/2
			} else {
				x[slot] = 0
			}
			pending = marks[w] &^ (2<<bit - 1)
		}
	}
	f.meter.Add(operations + len(marks))
}

// backwardTransposed applies the transposed row etas and L⁻ᵀ, and moves the result to v.
func (f *lu) backwardTransposed(v *Vector) {
	x, marks, start, operations := f.x, f.usedMarks(), f.lRows.Start, 0
	for t := len(f.retired) - 1; t >= 0; t-- {
		slot := len(f.slotRow) + t
		z := x[slot]
		if x[slot] = 0; math.Abs(z) <= negligible {
			continue
		}
		if old := f.retired[t]; old < 0 {
			v.Value[^old], v.Index = z, append(v.Index, ^old)
		} else {
			x[old] = z
			f.mark(old)
		}
		index, value := f.etas.Line(t)
		subtract(x, marks, index, value, -z)
		operations += 8 + 3*len(index)/2
	}
	f.extraWork += operations
	for w := len(marks) - 1; w >= 0; w-- {
		for marks[w] != 0 {
			bit := bits.Len64(marks[w]) - 1
			slot := w<<6 + bit
			marks[w] &^= 1 << (bit & 63)
			z := x[slot]
			if x[slot] = 0; math.Abs(z) <= negligible {
				continue
			}
			row := f.slotRow[slot]
			v.Value[row], v.Index = z, append(v.Index, row)
			if from, to := start[slot], start[slot+1]; from < to {
				subtract(x, marks, f.lRows.Index[from:to], f.lRows.Value[from:to], z)
				operations += 6 + 3*int(to-from)/2
			}
		}
	}
	f.meter.Add(operations + 6*len(v.Index) + len(marks) + len(f.retired))
}
