package factor

import (
	"math"

	"github.com/branchwork/branchwork/solver/lp/internal/kernel"
	"github.com/branchwork/branchwork/solver/model"
)

// lu keeps the block as L R₁⁻¹ … R_t⁻¹ U D up to permutations, with unit triangles L and U, a diagonal D, and a row eta R
// for each Forrest–Tomlin update. The outer rows, whose slack has been basic since the factorisation, follow from the
// block's solution by one product.
//
// Everything is numbered by slots, the order of the pivots. An update opens a new last slot, and retires the leaving
// column's slot or takes in an outer row. Entries in retired slots stay where they are, and a zero in inverse silences
// them.
//
// A sparse solve walks a bit set of the slots that may be nonzero, and so costs its arithmetic plus a word per 64 slots.
type lu struct {
	shared
	// lCols and lRows hold L, and uCols and uRows hold U, without their diagonals.
	lCols, uCols triangle
	lRows        model.Matrix
	uRows        lines
	// inverse is one over D.
	inverse []float64
	// outer holds each slot's column in the outer rows.
	outer model.Matrix
	// Eta t moves retired[t], plus its combination of other slots, to the t-th new slot. A negative entry is the
	// complement of an outer row.
	etas    model.Matrix
	retired []int32

	// rowSlot is -1 for a row that was outer, positionSlot for one that still is, and colSlot for a nonbasic column.
	rowSlot, positionSlot, colSlot []int32
	// slotRow covers the slots of the factorisation.
	slotRow, slotPosition, slotVariable []int32
	wear

	luScratch
}

// wear is how the factors have fared.
type wear struct {
	// setupWork is the cost of factorising, and extraWork what the updates have added to solves since.
	setupWork, extraWork int
	// density is a running average of the share of slots that SolvePivot fills.
	density float64
}

// triangle is a matrix that also names the line of each entry.
type triangle struct {
	model.Matrix
	owner []int32
}

func (t *triangle) add(index int32, value float64) {
	t.Index, t.Value, t.owner = append(t.Index, index), append(t.Value, value), append(t.owner, int32(t.Lines()))
}

func (t *triangle) reset() {
	t.Reset()
	t.owner = t.owner[:0]
}

type luScratch struct {
	// pairs, x and marks are zero between solves.
	pairs []kernel.Pair
	x     []float64
	marks []uint64
	// spike is the entering column before U, and pivotRow the leaving unit vector after Uᵀ.
	spike, pivotRow packed
	outerPart       packed
	// solved lists the nonzero slots of a solve, with the negated values of its two lanes.
	solved  []int32
	negated [2][]float64
	// idle is the second lane of a single solve.
	idle   Vector
	counts []int32
}

type packed struct {
	index []int32
	value []float64
}

func (p *packed) add(i int, x float64) {
	p.index, p.value = append(p.index, int32(i)), append(p.value, x)
}

func (p *packed) reset() { p.index, p.value = p.index[:0], p.value[:0] }

const luLifetime = 200

func (f *lu) sizeScratch() {
	if size := len(f.slotRow) + luLifetime; len(f.x) < size {
		f.pairs, f.x, f.marks = Zeroed(f.pairs, size), Zeroed(f.x, size), Zeroed(f.marks, (size+63)/64)
		f.solved, f.negated = Sized(f.solved, size), [2][]float64{Sized(f.negated[0], size), Sized(f.negated[1], size)}
	}
	if len(f.idle.Value) != kernel.Pad(len(f.rowSlot)) {
		f.idle.Resize(len(f.rowSlot))
	}
}

// usedMarks is the part of the bit set that covers the slots.
func (f *lu) usedMarks() []uint64 { return f.marks[:(len(f.inverse)+63)/64] }

func (f *lu) mark(slot int32) { f.marks[slot>>6] |= 1 << (slot & 63) }

// Update is Forrest and Tomlin's. With z = (U D)⁻ᵀe_s for the leaving slot s, adding z_j/z_s times each other row j to
// row s clears that row but for the spike, where it leaves the new diagonal column_p/z_s. An outer row is a slot that
// comes before all others, with a diagonal of one.
func (f *lu) Update(position, entering int, _, column *Vector) int {
	old, slot, scale := f.positionSlot[position], int32(len(f.inverse)), 1.0
	if old < 0 {
		old = ^int32(position)
	} else {
		scale, f.inverse[old] = f.inverse[old], 0
		_, value := f.uCols.Line(int(old))
		clear(value)
		if v := f.slotVariable[old]; int(v) < len(f.colSlot) {
			f.colSlot[v] = -1
		}
	}
	for e, j := range f.pivotRow.index {
		if j != old {
			f.etas.Index, f.etas.Value = append(f.etas.Index, j), append(f.etas.Value, f.pivotRow.value[e]/scale)
		}
	}
	f.etas.EndLine()
	inverse := scale / column.Value[position]
	for e, i := range f.spike.index {
		if f.inverse[i] != 0 {
			f.uCols.add(i, f.spike.value[e]*inverse)
			f.uRows.push(i, slot, f.spike.value[e]*inverse)
		}
	}
	f.uCols.EndLine()
	f.uRows.extents = append(f.uRows.extents, extent{})
	f.retired, f.inverse = append(f.retired, old), append(f.inverse, inverse)
	f.positionSlot[position] = slot
	f.occupy(int32(position), int32(entering))
	f.meter.Add(60 + 2*len(f.pivotRow.index) + 8*len(f.spike.index))
	return position
}

// occupy gives the next slot to a variable.
func (f *lu) occupy(position, variable int32) {
	if int(variable) < len(f.colSlot) {
		f.colSlot[variable] = int32(len(f.slotVariable))
		index, value := f.matrix.Cols.Line(int(variable))
		for e, i := range index {
			if f.positionSlot[i] < 0 {
				f.outer.Index, f.outer.Value = append(f.outer.Index, i), append(f.outer.Value, value[e])
			}
		}
	}
	f.outer.EndLine()
	f.slotPosition, f.slotVariable = append(f.slotPosition, position), append(f.slotVariable, variable)
}

// Worn follows the rule that the average cost is least once the updates have cost as much as a factorisation.
func (f *lu) Worn() bool { return len(f.retired) >= luLifetime || f.extraWork > f.setupWork }

// significant reports whether either lane is more than noise.
func significant(p kernel.Pair) bool { return math.Abs(p[0])+math.Abs(p[1]) > negligible }
