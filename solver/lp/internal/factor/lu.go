package factor

import (
	"math"
	"math/bits"

	"github.com/branchwork/branchwork/solver/model"
)

// lu is B = L R₁⁻¹ … R_t⁻¹ U up to permutations, with a row eta R for each Forrest–Tomlin update.
//
// Everything is numbered by slots, the order of the pivots, so L and U are plainly triangular. An update retires the
// leaving column's slot and opens a new last one. Entries in retired slots stay where they are, and a zero in inverse
// silences them.
//
// A solve walks a bit set of the slots that may be nonzero, and so costs its arithmetic plus one word per 64 rows.
type lu struct {
	shared
	// lCols and lRows hold L, and uCols and uRows hold U, without their diagonals.
	lCols, lRows, uCols model.Matrix
	uRows               lines
	// inverse is one over the diagonal of U.
	inverse []float64
	// Eta t moves slot retired[t], plus its combination of other slots, to slot NumRows+t.
	etas    model.Matrix
	retired []int32

	rowSlot, slotRow, positionSlot, slotPosition []int32
	// setupWork is the cost of factorising, and extraWork what the updates have added to solves since.
	setupWork, extraWork int

	// x and marks are zero between solves.
	x     []float64
	marks []uint64
	// spike is the entering column before U, and pivotRow the leaving unit vector after Uᵀ.
	spike, pivotRow packed
	counts          []int32
}

type packed struct {
	index []int32
	value []float64
}

func (p *packed) add(i int, x float64) {
	p.index, p.value = append(p.index, int32(i)), append(p.value, x)
}

func (p *packed) reset() { p.index, p.value = p.index[:0], p.value[:0] }

const luLifetime = 250

func (f *lu) sizeScratch() {
	size := len(f.rowSlot) + luLifetime
	if len(f.x) != size {
		f.x, f.marks = Zeroed(f.x, size), Zeroed(f.marks, (size+63)/64)
	}
}

func (f *lu) add(slot int32, x float64) {
	f.x[slot] += x
	f.marks[slot>>6] |= 1 << (slot & 63)
}

// subtract takes a times a sparse line from x.
func subtract(x []float64, marks []uint64, index []int32, value []float64, a float64) {
	value = value[:len(index)]
	for e, i := range index {
		x[i] -= a * value[e]
		marks[i>>6] |= 1 << (i & 63)
	}
}

// forward applies L⁻¹ and the row etas.
func (f *lu) forward() {
	x, marks, start, operations := f.x, f.marks, f.lCols.Start, 0
	for w := range marks {
		for pending := marks[w]; pending != 0; {
			bit := bits.TrailingZeros64(pending)
			slot := w<<6 + bit
			if from, to := start[slot], start[slot+1]; from < to && math.Abs(x[slot]) > negligible {
				subtract(x, marks, f.lCols.Index[from:to], f.lCols.Value[from:to], x[slot])
				operations += 4 + int(to-from)
			}
			operations += 2
			pending = marks[w] &^ (2<<bit - 1)
		}
	}
	for t, old := range f.retired {
		index, value := f.etas.Line(t)
		sum := x[old]
		for e, i := range index {
			sum += value[e] * x[i]
		}
		if x[old] = 0; math.Abs(sum) > negligible {
			f.add(int32(len(f.rowSlot)+t), sum)
		}
	}
	extra := len(f.etas.Index)/2 + 4*len(f.retired)
	f.extraWork += extra
	f.meter.Add(operations + extra + len(marks))
}

// backward applies U⁻¹ and moves the result to v.
func (f *lu) backward(v *Vector) {
	x, marks, start, operations := f.x, f.marks, f.uCols.Start, 0
	for w := len(marks) - 1; w >= 0; w-- {
		for marks[w] != 0 {
			bit := bits.Len64(marks[w]) - 1
			slot := w<<6 + bit
			marks[w] &^= 1 << (bit & 63)
			z := x[slot] * f.inverse[slot]
			if x[slot] = 0; math.Abs(z) <= negligible {
				continue
			}
			position := f.slotPosition[slot]
			v.Value[position], v.Index = z, append(v.Index, position)
			if from, to := start[slot], start[slot+1]; from < to {
				subtract(x, marks, f.uCols.Index[from:to], f.uCols.Value[from:to], z)
				operations += 4 + int(to-from)
			}
		}
	}
	f.extraWork += operations * len(f.retired) / luLifetime
	f.meter.Add(operations + 4*len(v.Index) + len(marks))
}

// gather moves v into x, through a map to slots.
func (f *lu) gather(v *Vector, slots []int32) {
	if v.Dense {
		v.Reindex()
	}
	for _, i := range v.Index {
		f.add(slots[i], v.Value[i])
		v.Value[i] = 0
	}
	f.meter.Add(2 * len(v.Index))
	v.Index = v.Index[:0]
}

func (f *lu) Solve(v *Vector) {
	f.gather(v, f.rowSlot)
	f.forward()
	f.backward(v)
}

func (f *lu) SolvePivot(entering int, rho, column, tau *Vector) {
	f.matrix.AddColumn(column, entering, 1)
	f.gather(column, f.rowSlot)
	f.forward()
	f.spike.reset()
	for w, word := range f.marks {
		for ; word != 0; word &= word - 1 {
			if slot := w<<6 + bits.TrailingZeros64(word); math.Abs(f.x[slot]) > negligible {
				f.spike.add(slot, f.x[slot])
			}
		}
	}
	f.backward(column)

	for _, i := range rho.Index {
		f.add(f.rowSlot[i], rho.Value[i])
	}
	f.forward()
	f.backward(tau)
}

// forwardTransposed applies U⁻ᵀ, and keeps the result in pivotRow as well.
func (f *lu) forwardTransposed() {
	x, marks, operations := f.x, f.marks, 0
	f.pivotRow.reset()
	for w := range marks {
		for pending := marks[w]; pending != 0; {
			bit := bits.TrailingZeros64(pending)
			slot := w<<6 + bit
			z := x[slot] * f.inverse[slot]
			if x[slot] = 0; math.Abs(z) > negligible {
				x[slot] = z
				f.pivotRow.add(slot, z)
				index, value := f.uRows.line(int32(slot))
				subtract(x, marks, index, value, z)
				operations += 8 + len(index)
			}
			pending = marks[w] &^ (2<<bit - 1)
		}
	}
	f.meter.Add(operations + len(marks))
}

// backwardTransposed applies the transposed row etas and L⁻ᵀ, and moves the result to v.
func (f *lu) backwardTransposed(v *Vector) {
	x, marks, start, operations := f.x, f.marks, f.lRows.Start, 0
	for t := len(f.retired) - 1; t >= 0; t-- {
		slot := len(f.rowSlot) + t
		z := x[slot]
		if x[slot] = 0; math.Abs(z) > negligible {
			f.add(f.retired[t], z)
			index, value := f.etas.Line(t)
			subtract(x, marks, index, value, -z)
			operations += 4 + len(index)
		}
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
				operations += 4 + int(to-from)
			}
		}
	}
	f.meter.Add(operations + 4*len(v.Index) + len(marks) + len(f.retired))
}

func (f *lu) SolveTransposed(v *Vector) {
	f.gather(v, f.positionSlot)
	f.forwardTransposed()
	f.backwardTransposed(v)
}

func (f *lu) InverseRow(position int, rho *Vector) {
	f.add(f.positionSlot[position], 1)
	f.forwardTransposed()
	f.backwardTransposed(rho)
}

// Update is Forrest and Tomlin's. With z = U⁻ᵀe_s for the leaving slot s, adding z_j/z_s times each other row j to row
// s clears that row but for the spike, where it leaves the new diagonal column_p/z_s.
func (f *lu) Update(position, _ int, _, column *Vector) int {
	old, slot := f.positionSlot[position], int32(len(f.inverse))
	diagonal := 1 / f.inverse[old]
	for e, j := range f.pivotRow.index {
		if j != old {
			f.etas.Index, f.etas.Value = append(f.etas.Index, j), append(f.etas.Value, f.pivotRow.value[e]*diagonal)
		}
	}
	f.etas.EndLine()
	for e, i := range f.spike.index {
		if i != old {
			f.uCols.Index, f.uCols.Value = append(f.uCols.Index, i), append(f.uCols.Value, f.spike.value[e])
			f.uRows.push(i, slot, f.spike.value[e])
		}
	}
	f.uCols.EndLine()
	f.uRows.extents = append(f.uRows.extents, extent{})
	f.retired = append(f.retired, old)
	f.inverse = append(f.inverse, f.inverse[old]/column.Value[position])
	f.inverse[old] = 0
	f.positionSlot[position], f.slotPosition = slot, append(f.slotPosition, int32(position))
	f.meter.Add(40 + 2*len(f.pivotRow.index) + 8*len(f.spike.index))
	return position
}

// Worn follows the rule that the average cost is least once the updates have cost as much as a factorisation.
func (f *lu) Worn() bool { return len(f.retired) >= luLifetime || f.extraWork > f.setupWork }
