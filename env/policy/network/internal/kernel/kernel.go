// Package kernel holds the inner loops of the graph network, in portable Go and in assembly for AVX2 and AVX-512.
//
// Every set performs the same operations on each element in the same order, and fuses the same multiplications, so
// all give the same bits. The best set that the processor has is used; GODEBUG=cpu.avx512f=off and cpu.avx2=off step
// down.
package kernel

const (
	// Width is the length of a node's state.
	Width = 64
	// Tile is how many items Dense computes at once.
	Tile = 6
)

// Vector is a node's state, or a row of weights.
type Vector = [Width]float32

// Layer maps x to max(Weights[0] + Σₖ xₖ·Weights[1+k], Floor). It has at least one input. A floor of 0 is a ReLU.
type Layer struct {
	Weights []Vector
	Floor   float32
}

// Items is a matrix whose item i begins at Data[i·Stride].
type Items struct {
	Data   []float32
	Stride int
}

// From is the same items without their first columns.
func (m Items) From(column int) Items { return Items{m.Data[column:], m.Stride} }

// At is the first Width columns of item i.
func (m Items) At(i int) *Vector { return (*Vector)(m.Data[i*m.Stride:]) }

// set is one implementation of the kernels. The exported functions say what each does.
type set struct {
	name   string
	tile   func(dst []float32, dstStride int, src []float32, srcStride int, weights []Vector, floor float32)
	gather func(dst, own, slope *Vector, sent []Vector, index []int32, value []float32)
}

var active = supported()[0]

// Dense applies a layer to the first count items, rounded up to a multiple of Tile. Outputs must not overlap inputs.
func Dense(dst, src Items, count int, layer Layer) {
	for i := 0; i < count; i += Tile {
		last := i + Tile - 1
		outputs := dst.Data[i*dst.Stride : last*dst.Stride+Width]
		inputs := src.Data[i*src.Stride : last*src.Stride+len(layer.Weights)-1]
		active.tile(outputs, dst.Stride, inputs, src.Stride, layer.Weights, layer.Floor)
	}
}

// Gather sets dst to Σₖ max(own + sent[index[k]] + value[k]·slope, 0). Every index must be within sent.
func Gather(dst, own, slope *Vector, sent []Vector, index []int32, value []float32) {
	active.gather(dst, own, slope, sent, index, value[:len(index)])
}
