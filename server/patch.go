package server

import (
	"bytes"
	"fmt"
	"slices"
	"unsafe"

	"github.com/branchwork/branchwork/observation"
	pb "github.com/branchwork/branchwork/proto/branchwork/v1"
)

// feed sends one observation as changes to what the client holds. It reuses its messages, so each must be sent before
// the next is built.
type feed struct {
	extractor observation.Extractor
	mirrors   []mirror // by position in the extractor's arrays
	message   pb.Observation
}

// mirror remembers an array as the client has it. Only the field that suits the array's type is in use.
type mirror struct {
	narrow denseMirror[uint32]
	wide   denseMirror[uint64]
	sparse sparseMirror
}

// changes patches the client's arrays into the extractor's.
func (f *feed) changes() *pb.Observation {
	arrays := f.extractor.Arrays()
	first := f.mirrors == nil
	if first {
		f.mirrors = make([]mirror, len(arrays))
	}
	f.message.Dense, f.message.Sparse = f.message.Dense[:0], f.message.Sparse[:0]
	add := func(patch *pb.DensePatch, changed bool, name string, element pb.ElementType, columns int) {
		if changed || first {
			patch.Name, patch.Type, patch.Columns = name, element, int64(columns)
			f.message.Dense = append(f.message.Dense, patch)
		}
	}
	for k, array := range arrays {
		m := &f.mirrors[k]
		switch data := array.Data.(type) {
		case observation.Table:
			add(&m.narrow.patch, follow(&m.narrow, data...), array.Name, pb.ElementType_ELEMENT_TYPE_FLOAT32, len(data))
		case []float64:
			add(&m.wide.patch, follow(&m.wide, data), array.Name, pb.ElementType_ELEMENT_TYPE_FLOAT64, 0)
		case []int64:
			add(&m.wide.patch, follow(&m.wide, data), array.Name, pb.ElementType_ELEMENT_TYPE_INT64, 0)
		case *observation.Sparse:
			if m.sparse.follow(data) || first {
				m.sparse.patch.Name = array.Name
				f.message.Sparse = append(f.message.Sparse, &m.sparse.patch)
			}
		default:
			panic(fmt.Sprintf("array %s has the unknown type %T", array.Name, data))
		}
	}
	return &f.message
}

// word is an element's bit pattern. Comparing bits, unlike floats, finds a NaN unchanged.
type word interface{ uint32 | uint64 }

type number interface {
	word | byte | int32 | int64 | float32 | float64
}

// reinterpret views s as elements of another type. Every supported platform is little-endian, like the wire.
func reinterpret[To, From number](s []From) []To {
	size := uintptr(len(s)) * unsafe.Sizeof(From(0))
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(s))), size/unsafe.Sizeof(To(0)))
}

const (
	// A single element costs about this many times as much to send and apply as one in a whole column.
	singleElementCost = 8
	// Runs of this many elements are compared at once, since most are unchanged.
	compareRun = 64
)

type denseMirror[W word] struct {
	columns [][]W
	patch   pb.DensePatch
	// The patch's bytes alias these.
	whole, values []W
	positions     []int64
}

// follow makes the mirror equal to the columns, whose elements have W's size, and records the steps in its patch.
func follow[W word, T number](m *denseMirror[W], columns ...[]T) (changed bool) {
	if m.columns == nil {
		m.columns = make([][]W, len(columns))
	}
	rows := int64(len(columns[0]))
	changed = rows != m.patch.Rows
	m.patch.Rows, m.patch.WholeColumns = rows, m.patch.WholeColumns[:0]
	m.whole, m.values, m.positions = m.whole[:0], m.values[:0], m.positions[:0]
	for c, column := range columns {
		m.followColumn(c, reinterpret[W](column))
	}
	m.patch.WholeValues = reinterpret[byte](m.whole)
	m.patch.Positions, m.patch.Values = reinterpret[byte](m.positions), reinterpret[byte](m.values)
	return changed || len(m.whole)+len(m.values) > 0
}

func (m *denseMirror[W]) followColumn(c int, column []W) {
	held := m.columns[c]
	held = append(held, make([]W, max(len(column)-len(held), 0))...)[:len(column)]
	m.columns[c] = held
	if equal(held, column) {
		return
	}
	before := len(m.values)
	for from := 0; from < len(column); from += compareRun {
		to := min(from+compareRun, len(column))
		if equal(held[from:to], column[from:to]) {
			continue
		}
		for i := from; i < to; i++ {
			if held[i] != column[i] {
				held[i] = column[i]
				m.positions, m.values = append(m.positions, int64(i*len(m.columns)+c)), append(m.values, column[i])
			}
		}
		if (len(m.values)-before)*singleElementCost > len(column) {
			copy(held, column)
			m.positions, m.values = m.positions[:before], m.values[:before]
			m.patch.WholeColumns, m.whole = append(m.patch.WholeColumns, int32(c)), append(m.whole, column...)
			return
		}
	}
}

// equal is slices.Equal at the speed of vector instructions.
func equal[T number](a, b []T) bool { return bytes.Equal(reinterpret[byte](a), reinterpret[byte](b)) }

type sparseMirror struct {
	generation int
	ids        []int64
	patch      pb.SparsePatch
	lengths    []int32
}

// follow makes the mirror equal to a and records the steps in its patch, which aliases a.
func (m *sparseMirror) follow(a *observation.Sparse) (changed bool) {
	if m.generation != a.Generation {
		m.generation, m.ids = a.Generation, m.ids[:0]
	} else if equal(m.ids, a.IDs) {
		return false
	}
	kept, stay := m.patch.Kept[:0], 0
	for i, id := range m.ids {
		if stay == len(a.IDs) || id != a.IDs[stay] {
			continue
		}
		stay++
		if n := len(kept); n > 0 && kept[n-1] == int64(i) {
			kept[n-1]++
		} else {
			kept = append(kept, int64(i), int64(i+1))
		}
	}
	m.ids = append(m.ids[:0], a.IDs...)
	m.lengths = slices.Grow(m.lengths[:0], len(a.IDs)-stay)
	for i := stay; i < len(a.IDs); i++ {
		m.lengths = append(m.lengths, a.Start[i+1]-a.Start[i])
	}
	m.patch.Columns, m.patch.Kept, m.patch.Lengths = int64(a.Cols), kept, reinterpret[byte](m.lengths)
	m.patch.Indices, m.patch.Values = reinterpret[byte](a.Index[a.Start[stay]:]), reinterpret[byte](a.Value[a.Start[stay]:])
	return true
}
