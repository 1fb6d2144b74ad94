package wire

import (
	"reflect"
	"slices"

	"github.com/branchwork/branchwork/observation"
	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
)

// Apply patches the arrays, which must hold what an Encoder last sent or, for its first message, nothing. It trusts
// the server, and panics on a patch that does not fit.
func Apply(changes *pb.Observation, arrays []observation.Array) {
	named := func(name string) any {
		return arrays[slices.IndexFunc(arrays, func(a observation.Array) bool { return a.Name == name })].Data
	}
	for _, patch := range changes.Dense {
		switch data := named(patch.Name).(type) {
		case *observation.Table:
			*data = resized(*data, int(patch.Columns))
			applyDense(patch, *data)
		case *[]float32:
			*data = applyDense(patch, [][]float32{*data})[0]
		case *[]float64:
			*data = applyDense(patch, [][]float64{*data})[0]
		case *[]int64:
			*data = applyDense(patch, [][]int64{*data})[0]
		}
	}
	for _, patch := range changes.Sparse {
		applySparse(patch, named(patch.Name).(*observation.Sparse))
	}
	for _, patch := range changes.Lists {
		applyList(patch, named(patch.Name).(*observation.List))
	}
}

// Clear empties the arrays, for an Encoder's first message.
func Clear(arrays []observation.Array) {
	for _, array := range arrays {
		reflect.ValueOf(array.Data).Elem().SetZero()
	}
}

// resized pads with zeros.
func resized[T any](s []T, n int) []T { return append(s, make([]T, max(n-len(s), 0))...)[:n] }

func applyDense[T number](patch *pb.DensePatch, columns [][]T) [][]T {
	for c := range columns {
		columns[c] = resized(columns[c], int(patch.Rows))
	}
	whole := patch.WholeValues
	for _, c := range patch.WholeColumns {
		whole = whole[copy(Bytes(columns[c]), whole):]
	}
	values, width := Elements[T](patch.Values), int64(len(columns))
	for k, at := range Elements[int64](patch.Positions) {
		columns[at%width][at/width] = values[k]
	}
	return columns
}

// applySparse numbers the rows by their position, so it starts a new generation.
func applySparse(patch *pb.SparsePatch, a *observation.Sparse) {
	lengths, entries := []int32(nil), 0
	for span := range slices.Chunk(patch.Kept, 2) {
		from, to := a.Start[span[0]], a.Start[span[1]]
		copy(a.Index[entries:], a.Index[from:to])
		entries += copy(a.Value[entries:], a.Value[from:to])
		for i := span[0]; i < span[1]; i++ {
			lengths = append(lengths, a.Start[i+1]-a.Start[i])
		}
	}
	a.Index = append(a.Index[:entries], Elements[int32](patch.Indices)...)
	a.Value = append(a.Value[:entries], Elements[float32](patch.Values)...)
	a.Cols, a.IDs, a.Start = int(patch.Columns), a.IDs[:0], append(a.Start[:0], 0)
	a.Generation++
	for i, length := range append(lengths, Elements[int32](patch.Lengths)...) {
		a.IDs, a.Start = append(a.IDs, int64(i)), append(a.Start, a.Start[i]+length)
	}
}

func applyList(patch *pb.ListPatch, l *observation.List) {
	width, values := int(patch.Columns), Elements[float64](patch.Values)
	if patch.Clear {
		l.Reset(width)
	}
	for _, id := range Elements[int64](patch.Removed) {
		l.Remove(id)
	}
	for k, id := range Elements[int64](patch.Added) {
		l.Add(id, values[k*width:(k+1)*width]...)
	}
}
