package model

import "slices"

// Matrix is a compressed sparse matrix. Its lines are rows or columns, as its owner says; line i occupies positions
// Start[i] to Start[i+1] of Index and Value. The zero value has no lines.
type Matrix struct {
	Start []int32
	Index []int32
	Value []float64
}

// Lines is the number of lines.
func (a *Matrix) Lines() int { return max(len(a.Start)-1, 0) }

// Line returns the entries of line i, aliasing the matrix.
func (a *Matrix) Line(i int) ([]int32, []float64) {
	from, to := a.Start[i], a.Start[i+1]
	return a.Index[from:to:to], a.Value[from:to:to]
}

// Append adds a line.
func (a *Matrix) Append(index []int32, value []float64) {
	a.Index = append(a.Index, index...)
	a.Value = append(a.Value, value...)
	a.EndLine()
}

// EndLine makes a line of the entries appended to Index and Value since the last one.
func (a *Matrix) EndLine() {
	if len(a.Start) == 0 {
		a.Start = append(a.Start, 0)
	}
	a.Start = append(a.Start, int32(len(a.Index)))
}

// Reset removes all lines and keeps the storage.
func (a *Matrix) Reset() {
	a.Start, a.Index, a.Value = append(a.Start[:0], 0), a.Index[:0], a.Value[:0]
}

// Transpose returns the matrix by its other dimension, which has the given size. Indices ascend within each line.
func (a *Matrix) Transpose(lines int) Matrix {
	var t Matrix
	a.TransposeInto(&t, lines)
	return t
}

// TransposeInto is Transpose into the storage of t.
func (a *Matrix) TransposeInto(t *Matrix, lines int) {
	// Counting sort. Counts sit two places to the right, so that filling leaves each start in its place.
	start := slices.Grow(t.Start[:0], lines+2)[:lines+2]
	clear(start)
	for _, j := range a.Index {
		start[j+2]++
	}
	for j := 2; j < len(start); j++ {
		start[j] += start[j-1]
	}
	index := slices.Grow(t.Index[:0], len(a.Index))[:len(a.Index)]
	value := slices.Grow(t.Value[:0], len(a.Index))[:len(a.Index)]
	for i := range a.Lines() {
		lineIndex, lineValue := a.Line(i)
		for k, j := range lineIndex {
			at := start[j+1]
			start[j+1]++
			index[at], value[at] = int32(i), lineValue[k]
		}
	}
	*t = Matrix{Start: start[:lines+1], Index: index, Value: value}
}
