package factor

import (
	"math"
	"math/bits"

	"github.com/branchwork/branchwork/solver/lp/internal/kernel"
)

// This file solves B z = v for two vectors at once, which costs little more than for one.

// sweepDensity is the share of nonzero slots from which a pass over all entries, without a branch, beats the bit set.
const sweepDensity = 0.1

func (f *lu) Solve(v *Vector) {
	f.solvePair(v, &f.idle, v.Dense || f.density > sweepDensity, false)
	f.idle.Clear()
}

func (f *lu) SolvePivot(entering int, rho, column, tau *Vector) {
	f.matrix.AddColumn(column, entering, 1)
	for _, i := range rho.Index {
		tau.Value[i] = rho.Value[i]
	}
	tau.Index = append(tau.Index, rho.Index...)
	nonzeros := f.solvePair(column, tau, f.density > sweepDensity, true)
	f.density += (float64(nonzeros)/float64(len(f.inverse)+1) - f.density) / 4
}

// solvePair returns the number of nonzero slots in the solutions.
func (f *lu) solvePair(first, second *Vector, sweep, keepSpike bool) int {
	vectors := [2]*Vector{first, second}
	for lane, v := range vectors {
		f.gather(v, lane)
	}
	if sweep {
		kernel.Sweep(f.pairs, f.lCols.Index, f.lCols.owner, f.lCols.Value, false)
		f.meter.Add(len(f.lCols.Index) / 2)
	} else {
		f.forward()
	}
	f.applyEtas(vectors)
	if keepSpike {
		f.keepSpike(sweep)
	}
	var n int
	if sweep {
		n = f.sweepBackward()
	} else {
		n = f.backward()
	}
	f.finishOuter(vectors, n)
	return n
}

// gather moves the block's part of v to a lane. What stays in v is its outer rows, each listed once unless it is dense.
func (f *lu) gather(v *Vector, lane int) {
	if v.Dense {
		for slot, i := range f.slotRow {
			f.pairs[slot][lane], v.Value[i] = v.Value[i], 0
		}
		f.meter.Add(len(f.slotRow))
		return
	}
	kept := &f.outerPart
	kept.reset()
	for _, i := range v.Index {
		if slot := f.rowSlot[i]; slot >= 0 {
			f.pairs[slot][lane] += v.Value[i]
			f.mark(slot)
		} else if v.Value[i] != 0 {
			kept.add(int(i), v.Value[i])
		}
		v.Value[i] = 0
	}
	f.meter.Add(3 * len(v.Index))
	v.Index = append(v.Index[:0], kept.index...)
	for e, i := range kept.index {
		v.Value[i] = kept.value[e]
	}
}

// subtractColumn takes a slot's column of a triangle, times that slot's pair, from the pairs.
func (f *lu) subtractColumn(t *triangle, slot int) (operations int) {
	from, to := t.Start[slot], t.Start[slot+1]
	pairs, marks, a, value := f.pairs, f.marks, f.pairs[slot], t.Value[from:to]
	for e, i := range t.Index[from:to] {
		p := &pairs[i]
		p[0] -= a[0] * value[e]
		p[1] -= a[1] * value[e]
		marks[i>>6] |= 1 << (i & 63)
	}
	return 6 + 2*len(value)
}

// forward applies L⁻¹.
func (f *lu) forward() {
	marks, operations := f.usedMarks(), 0
	for w := range marks {
		for pending := marks[w]; pending != 0; {
			bit := bits.TrailingZeros64(pending)
			if slot := w<<6 + bit; f.lCols.Start[slot] < f.lCols.Start[slot+1] && significant(f.pairs[slot]) {
				operations += f.subtractColumn(&f.lCols, slot)
			}
			operations += 3
			pending = marks[w] &^ (2<<bit - 1)
		}
	}
	f.meter.Add(operations + len(marks))
}

func (f *lu) applyEtas(vectors [2]*Vector) {
	pairs := f.pairs
	for t, old := range f.retired {
		var sum kernel.Pair
		if old < 0 {
			sum = kernel.Pair{vectors[0].Value[^old], vectors[1].Value[^old]}
		} else {
			sum, pairs[old] = pairs[old], sum
		}
		index, value := f.etas.Line(t)
		first, second := sum[0], sum[1]
		for e, i := range index {
			p := &pairs[i]
			first += value[e] * p[0]
			second += value[e] * p[1]
		}
		if slot := len(f.slotRow) + t; significant(kernel.Pair{first, second}) {
			pairs[slot] = kernel.Pair{first, second}
			f.mark(int32(slot))
		}
	}
	extra := len(f.etas.Index)*3/4 + 6*len(f.retired)
	f.extraWork += extra
	f.meter.Add(extra)
}

func (f *lu) keepSpike(sweep bool) {
	s := &f.spike
	s.reset()
	if sweep {
		index, value, n := Sized(s.index, len(f.inverse)), Sized(s.value, len(f.inverse)), 0
		for slot := range index {
			x := f.pairs[slot][0]
			index[n], value[n] = int32(slot), x
			n += exceeds(x, negligible)
		}
		s.index, s.value = index[:n], value[:n]
		f.meter.Add(len(f.inverse) / 2)
		return
	}
	for w, word := range f.usedMarks() {
		for ; word != 0; word &= word - 1 {
			if slot := w<<6 + bits.TrailingZeros64(word); math.Abs(f.pairs[slot][0]) > negligible {
				s.add(slot, f.pairs[slot][0])
			}
		}
	}
}

// emit applies D⁻¹ to a finished slot, and makes it entry n of the solution. It returns the number of entries after that.
func (f *lu) emit(slot, n int) int {
	p, scale := &f.pairs[slot], -f.inverse[slot]
	first, second := p[0]*scale, p[1]*scale
	f.solved[n], f.negated[0][n], f.negated[1][n], *p = int32(slot), first, second, kernel.Pair{}
	return n + (exceeds(first, negligible) | exceeds(second, negligible))
}

// backward applies (U D)⁻¹, and returns the number of entries of the solution.
func (f *lu) backward() (n int) {
	marks, operations := f.usedMarks(), 0
	for w := len(marks) - 1; w >= 0; w-- {
		for marks[w] != 0 {
			bit := bits.Len64(marks[w]) - 1
			slot := w<<6 + bit
			marks[w] &^= 1 << (bit & 63)
			before, pair := n, f.pairs[slot]
			if n = f.emit(slot, n); n > before {
				f.pairs[slot] = pair
				operations += f.subtractColumn(&f.uCols, slot)
				f.pairs[slot] = kernel.Pair{}
			}
			operations += 5
		}
	}
	f.extraWork += operations * len(f.retired) / luLifetime
	f.meter.Add(operations + len(marks))
	return n
}

func (f *lu) sweepBackward() (n int) {
	u := &f.uCols
	kernel.Sweep(f.pairs, u.Index, u.owner, u.Value, true)
	clear(f.usedMarks())
	for slot := range f.inverse {
		n = f.emit(slot, n)
	}
	f.extraWork += (len(u.Index)-int(u.Start[len(f.slotRow)]))/2 + 2*len(f.retired)
	f.meter.Add(len(u.Index)/2 + 3*len(f.inverse)/2)
	return n
}

// finishOuter completes both vectors from the n entries of the block's solution.
func (f *lu) finishOuter(vectors [2]*Vector, n int) {
	solved, entries := f.solved[:n], 0
	for _, slot := range solved {
		entries += int(f.outer.Start[slot+1] - f.outer.Start[slot])
	}
	dense := vectors[0].Dense || (entries+n)*sparseRatio > len(f.rowSlot)
	if dense {
		kernel.ScatterPair(vectors[0].Value, vectors[1].Value, &f.outer, solved, f.negated[0], f.negated[1])
	}
	for lane, v := range vectors {
		if v.Dense = dense; dense {
			for _, old := range f.retired {
				if old < 0 {
					v.Value[^old] = 0
				}
			}
			for e, slot := range solved {
				v.Value[f.slotPosition[slot]] = -f.negated[lane][e]
			}
		} else {
			f.finishSparse(v, solved, f.negated[lane])
		}
	}
	f.meter.Add(6*n + entries + len(f.retired))
}

func (f *lu) finishSparse(v *Vector, solved []int32, negated []float64) {
	listed := v.Index
	v.Index = v.Index[:0]
	for _, i := range listed {
		if f.positionSlot[i] < 0 {
			v.Index = append(v.Index, i)
		} else {
			v.Value[i] = 0
		}
	}
	for e, slot := range solved {
		if negated[e] == 0 {
			continue
		}
		position := f.slotPosition[slot]
		v.Value[position], v.Index = -negated[e], append(v.Index, position)
		index, value := f.outer.Line(int(slot))
		for k, i := range index {
			if f.positionSlot[i] >= 0 {
				continue
			}
			if v.Value[i] == 0 {
				v.Index = append(v.Index, i)
			}
			// A listed entry must not return to zero, or it would be listed again.
			if v.Value[i] += negated[e] * value[k]; v.Value[i] == 0 {
				v.Value[i] = 1e-100
			}
		}
	}
}
