package heuristic

import (
	"slices"
	"sort"
)

// poolSize is the number of solutions kept.
const poolSize = 10

// Solution is a point and its value, without the constant. X is never written. It may only approximate the solution, if
// that was found before a restart, so heuristics take it as a guide and have what they make of it checked.
type Solution struct {
	X         []float64
	Objective float64
}

// Pool keeps the best distinct solutions. The zero value is empty, and a copy is independent of the original.
type Pool struct {
	solutions []Solution
}

// Add keeps a copy of x if it is new and among the best. Of equal values the earlier ranks first.
func (p *Pool) Add(x []float64, objective float64) {
	at := sort.Search(len(p.solutions), func(k int) bool { return p.solutions[k].Objective > objective })
	if at == poolSize || slices.ContainsFunc(p.solutions, func(s Solution) bool { return slices.Equal(s.X, x) }) {
		return
	}
	worse := p.solutions[at:min(len(p.solutions), poolSize-1)]
	p.solutions = slices.Concat(p.solutions[:at], []Solution{{slices.Clone(x), objective}}, worse)
}

// Solutions lists the pool, best first. Read only.
func (p *Pool) Solutions() []Solution { return p.solutions }

// Best is the best point, or nil.
func (p *Pool) Best() []float64 {
	if len(p.solutions) == 0 {
		return nil
	}
	return p.solutions[0].X
}
