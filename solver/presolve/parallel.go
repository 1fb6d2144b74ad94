package presolve

import (
	"iter"
	"math"
	"math/bits"
	"slices"
)

// parallelPair is two lines with line later = factor × line earlier.
type parallelPair struct {
	earlier, later int
	factor         float64
}

// parallelPairs yields each line with at least least entries together with the last remaining earlier line that is
// parallel to it. The caller may remove either line.
func (p *problem) parallelPairs(l *lines, read func(int) ([]int32, []float64), least int) iter.Seq[parallelPair] {
	type slot struct {
		hash uint32
		// line is one more than the line's number, and zero in an empty slot.
		line int32
	}
	return func(yield func(parallelPair) bool) {
		table := make([]slot, 1<<bits.Len(uint(2*l.count)))
		mask := uint32(len(table) - 1)
		for later := range p.all(l) {
			if l.size(later) < least {
				continue
			}
			hash := hashLine(read(later))
			p.meter.Add(20 + l.size(later))
			at := hash & mask
			for table[at].line != 0 && table[at].hash != hash {
				at = (at + 1) & mask
			}
			if earlier := int(table[at].line) - 1; earlier >= 0 && !l.removed[earlier] {
				factor := ratio(read, earlier, later)
				if factor != 0 && !yield(parallelPair{earlier, later, factor}) {
					return
				}
			}
			if !l.removed[later] {
				table[at] = slot{hash, int32(later + 1)}
			}
		}
	}
}

// hashLine is the same for parallel lines, unless rounding to single precision tells them apart.
func hashLine(index []int32, value []float64) uint32 {
	const goldenRatio = 0x9e3779b97f4a7c15
	hash, scale := uint64(0), 1/value[0]
	for k, i := range index {
		entry := uint64(i)<<32 | uint64(math.Float32bits(float32(value[k]*scale)))
		hash = (bits.RotateLeft64(hash, 23) ^ entry) * goldenRatio
	}
	return uint32(hash >> 32)
}

// ratio is the factor from line a to line b, or zero if there is none.
func ratio(read func(int) ([]int32, []float64), a, b int) float64 {
	indexA, valueA := read(a)
	indexB, valueB := read(b)
	if !slices.Equal(indexA, indexB) {
		return 0
	}
	factor := valueB[0] / valueA[0]
	for k := range valueA {
		if !same(valueB[k], factor*valueA[k]) {
			return 0
		}
	}
	return factor
}
