package network

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/env/policy/network/internal/kernel"
	"github.com/branchwork/branchwork/observation"
)

// blockSize is how many nodes pass through all layers together, so that their states stay in the nearest cache.
const blockSize = 8 * kernel.Tile

// The columns of forward.state, which are the inputs of a convolution's first layer. The stride is whole cache lines.
const (
	sumColumn    = width
	degreeColumn = 2 * width
	stateStride  = 2*width + 16
)

// forward computes scores. It keeps scratch space and what holds from one node to the next.
type forward struct {
	graph                   graph
	fromVariables, fromRows []kernel.Vector // what each node sends along its edges
	state, hidden           kernel.Items    // of the current block
}

// rate sets scores[k] to the score of candidates[k]. Each node's values are computed apart from those of its block, so
// a score does not depend on which other candidates are asked for.
func (f *forward) rate(n *Network, o *observation.NodeBipartite, candidates []int32, scores []float64) {
	if f.state.Data == nil {
		f.state = kernel.Items{Data: make([]float32, blockSize*stateStride), Stride: stateStride}
		f.hidden = kernel.Items{Data: make([]float32, blockSize*width), Stride: width}
	}
	f.graph.follow(&o.Edges)
	f.graph.reach(candidates)
	f.fromVariables, f.fromRows = sized(f.fromVariables, o.Edges.Cols), sized(f.fromRows, len(o.Edges.IDs))

	for block := range slices.Chunk(f.graph.variables, blockSize) {
		f.embed(block, &n.variables, o.Variables)
		f.send(block, &n.toRows, f.fromVariables)
	}
	for block := range slices.Chunk(f.graph.rows, blockSize) {
		f.embed(block, &n.rows, o.Rows)
		f.receive(block, &n.toRows, f.fromVariables, &o.Edges)
		f.send(block, &n.toVariables, f.fromRows)
	}
	for block := range slices.Chunk(candidates, blockSize) {
		f.embed(block, &n.variables, o.Variables)
		f.receive(block, &n.toVariables, f.fromRows, &f.graph.byColumn)
		kernel.Dense(f.hidden, f.state, len(block), n.head)
		for i := range block {
			scores[i] = weigh(f.hidden.At(i), n.score)
		}
		scores = scores[len(block):]
	}
}

// embed sets the block's states from its features.
func (f *forward) embed(block []int32, e *embedding, features observation.Table) {
	for k, shift := range e.shift {
		column, scale, inputs := features[k], e.scale[k], f.state.Data[k:]
		for i, node := range block {
			inputs[i*stateStride] = (column[node] - shift) * scale
		}
	}
	kernel.Dense(f.hidden, f.state, len(block), e.first)
	kernel.Dense(f.state, f.hidden, len(block), e.second)
}

// send stores the senders' term of the block's messages.
func (f *forward) send(block []int32, c *convolution, sent []kernel.Vector) {
	kernel.Dense(f.hidden, f.state, len(block), c.sender)
	for i, node := range block {
		sent[node] = *f.hidden.At(i)
	}
}

// receive updates the block's states from their neighbours.
func (f *forward) receive(block []int32, c *convolution, sent []kernel.Vector, edges *observation.Sparse) {
	kernel.Dense(f.hidden, f.state, len(block), c.receiver)
	sums := f.state.From(sumColumn)
	for i, node := range block {
		index, value := line(edges, node)
		kernel.Gather(sums.At(i), f.hidden.At(i), &c.slope, sent, index, value)
		f.state.Data[i*stateStride+degreeColumn] = float32(len(index))
	}
	kernel.Dense(f.hidden, f.state, len(block), c.first)
	kernel.Dense(f.state, f.hidden, len(block), c.second)
}

// weigh is the head's last layer. It is finite even where features far outside those of training overflow a state.
// Products of two float32 values are exact in float64, so fusing them changes nothing.
func weigh(state *kernel.Vector, weights []float64) float64 {
	sum := 0.0
	for k, x := range state {
		sum += float64(min(x, math.MaxFloat32)) * weights[k]
	}
	return sum
}
