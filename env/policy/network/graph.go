package network

import (
	"slices"

	"github.com/branchwork/branchwork/observation"
)

// graph follows an observation's matrix from node to node, and finds the part of it that reaches the candidates.
type graph struct {
	// byColumn is the transpose of source, as it was with this generation and these row ids.
	byColumn   observation.Sparse
	source     *observation.Sparse
	generation int
	ids        []int64

	rows, variables []int32 // those within one and two edges of a candidate, and perhaps more
	seen            []bool
}

// follow transposes the matrix again if rows came or went.
func (g *graph) follow(a *observation.Sparse) {
	if g.source == a && g.generation == a.Generation && slices.Equal(g.ids, a.IDs) {
		return
	}
	g.source, g.generation, g.ids = a, a.Generation, append(g.ids[:0], a.IDs...)

	t := &g.byColumn
	t.Cols = len(a.IDs)
	t.Index, t.Value = sized(t.Index, len(a.Index)), sized(t.Value, len(a.Index))
	// Counts begin two places up, so that filling column j moves Start[j+1] from its beginning to its end.
	t.Start = sized(t.Start, a.Cols+2)
	clear(t.Start)
	for _, j := range a.Index {
		t.Start[j+2]++
	}
	for j := range a.Cols {
		t.Start[j+2] += t.Start[j+1]
	}
	for i := range a.IDs {
		index, value := line(a, int32(i))
		for k, j := range index {
			t.Index[t.Start[j+1]], t.Value[t.Start[j+1]] = int32(i), value[k]
			t.Start[j+1]++
		}
	}
}

// reach finds the rows and the variables that the candidates' scores depend on.
func (g *graph) reach(candidates []int32) {
	g.rows = g.neighbours(g.rows[:0], &g.byColumn, candidates)
	g.variables = g.neighbours(g.variables[:0], g.source, g.rows)
}

// saturation is how many edges per node make it so unlikely that a node is missed that looking does not pay.
const saturation = 5

// neighbours appends, in ascending order, the nodes that the given lines of a touch, or else all nodes.
func (g *graph) neighbours(found []int32, a *observation.Sparse, lines []int32) []int32 {
	edges := 0
	for _, i := range lines {
		edges += int(a.Start[i+1] - a.Start[i])
	}
	all := edges > saturation*a.Cols
	g.seen = sized(g.seen, a.Cols)
	if !all {
		clear(g.seen)
		for _, i := range lines {
			index, _ := line(a, i)
			for _, j := range index {
				g.seen[j] = true
			}
		}
	}
	for j, seen := range g.seen {
		if all || seen {
			found = append(found, int32(j))
		}
	}
	return found
}

func line(a *observation.Sparse, i int32) ([]int32, []float32) {
	return a.Index[a.Start[i]:a.Start[i+1]], a.Value[a.Start[i]:a.Start[i+1]]
}

// sized returns a slice of the given length with undefined content, in the storage of s if that suffices.
func sized[T any](s []T, length int) []T { return slices.Grow(s[:0], length)[:length] }
