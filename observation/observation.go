// Package observation turns the solver's state at a decision into arrays for an agent. docs/observations.md lists every
// column with its formula.
//
// An Extractor is both the function and its result: Extract updates its arrays in place, reusing their storage and
// whatever has not changed. Copy what must outlive the next call. Extracting never changes the solve.
package observation

import (
	"slices"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/param"
)

// State is a solver that waits for a decision.
type State struct {
	Solver   *solver.Solver
	Decision solver.Decision
	// Actions is what the agent may answer.
	Actions []int64
	// Monitor may cancel a long extraction.
	Monitor solver.Monitor
}

// Extractor computes one observation. The zero value of each is ready for use, and one may serve any episodes in turn.
type Extractor interface {
	// Declare lists the options.
	Declare(*param.Table)
	// Extract brings the arrays up to date.
	Extract(State) error
	// Arrays names the arrays, always the same ones in the same order.
	Arrays() []Array
}

// Array is a named part of an observation.
type Array struct {
	Name string
	// Data is a Table, a []float64, a []int64 or a *Sparse.
	Data any
}

// New returns the extractor that the protocol calls name, or nil.
func New(name string) Extractor {
	switch name {
	case "NodeBipartite":
		return new(NodeBipartite)
	case "StrongBranchingScores":
		return new(StrongBranchingScores)
	case "Pseudocosts":
		return new(Pseudocosts)
	case "OriginalColumns":
		return new(OriginalColumns)
	}
	return nil
}

// Table holds features of equally many items: Table[feature][item].
type Table [][]float32

// resize sets the shape. The items that stay keep their values, and those of new ones are undefined.
func (t *Table) resize(features, items int) {
	*t = resized(*t, features)
	for f, column := range *t {
		(*t)[f] = resized(column, items)
	}
}

// Sparse is a matrix by rows, which come and go but never change.
type Sparse struct {
	Cols int
	// IDs identifies each row, in ascending order, for as long as Generation stays the same.
	IDs        []int64
	Generation int
	// Row i occupies positions Start[i] to Start[i+1] of Index and Value.
	Start []int32
	Index []int32
	Value []float32
}

// truncate keeps the first rows.
func (a *Sparse) truncate(rows int) {
	a.IDs, a.Start = a.IDs[:rows], resized(a.Start, rows+1)
	a.Index, a.Value = a.Index[:a.Start[rows]], a.Value[:a.Start[rows]]
}

// appendRow adds the given entries times scale.
func (a *Sparse) appendRow(id int64, index []int32, value []float64, scale float64) {
	a.IDs = append(a.IDs, id)
	a.Index = append(a.Index, index...)
	for _, v := range value {
		a.Value = append(a.Value, float32(v*scale))
	}
	a.Start = append(a.Start, int32(len(a.Index)))
}

func resized[T any](s []T, n int) []T {
	return slices.Grow(s, max(n-len(s), 0))[:n]
}

func indicator(holds bool) float32 {
	var n uint8 // an integer, so that the compiler needs no branch
	if holds {
		n = 1
	}
	return float32(n)
}
