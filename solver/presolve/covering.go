package presolve

// A helper of a row is a column that satisfies it alone by going to a bound, in a direction that no row locks. Take an
// integer column that saves c with each step in some direction. If the rows that lock it have helpers that together
// cost no more than c, it is fixed at its bound there. In set covering: a set that a cheaper family of sets covers.

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
)

// helper is a column at the bound where it satisfies a row.
type helper struct {
	col int
	// price is the most that going to the bound can cost; infinite if the row has no helper.
	value, price float64
}

type coverSearch struct {
	*problem
	// cheapest is the cheapest helper of each row, and helped lists the rows that each column is a helper of.
	cheapest []helper
	helped   [][]int32
	// coveredFor is one more than the last column for which the row was covered.
	coveredFor []int32
	needed     []int32
	chosen     []helper
}

func replaceByCovers(p *problem) {
	s := coverSearch{problem: p}
	for j := range p.changedCols() {
		if !p.mixed || s.cheapest == nil && !s.findHelpers() {
			return
		}
		direction := -math.Copysign(1, p.cost[j])
		if bound := p.bound(j, direction); p.integer(j) && model.Finite(bound) && s.cover(j, direction) {
			p.history.moves = append(p.history.moves, coveredColumn{j, bound, slices.Clone(s.chosen)})
			p.fix(j, bound)
		}
	}
}

// findHelpers reports whether any row has a helper.
func (s *coverSearch) findHelpers() bool {
	var arena []int32
	for j := range s.all(&s.cols) {
		direction := math.Copysign(1, s.cost[j])
		if !model.Finite(s.upper[j]-s.lower[j]) || !s.unlocked(j, direction) {
			continue
		}
		if s.cheapest == nil {
			numRows := len(s.rowLower)
			s.cheapest = slices.Repeat([]helper{{price: math.Inf(1)}}, numRows)
			s.helped, s.coveredFor = make([][]int32, len(s.cost)), make([]int32, numRows)
			arena = make([]int32, 0, len(s.cols.index))
		}
		h := helper{j, s.bound(j, direction), math.Abs(s.cost[j]) * (s.upper[j] - s.lower[j])}
		from := len(arena)
		rows, values := s.col(j)
		for k, i := range rows {
			sign := -direction * values[k]
			most := s.activity[i].most(sign) - math.Abs(values[k])*(s.upper[j]-s.lower[j])
			if s.satisfied(int(i), sign, most) {
				arena = append(arena, i)
				if h.price < s.cheapest[i].price {
					s.cheapest[i] = h
				}
			}
		}
		s.meter.Add(5 * len(rows))
		s.helped[j] = arena[from:]
	}
	return len(arena) > 0
}

// cover chooses helpers for the rows that lock column j, the dearest row first, and reports whether they are cheap
// enough.
func (s *coverSearch) cover(j int, direction float64) bool {
	s.needed, s.chosen = s.needed[:0], s.chosen[:0]
	allowance := math.Abs(s.cost[j])
	rows, values := s.col(j)
	for k, i := range rows {
		if !s.locks(int(i), direction*values[k]) {
			continue
		}
		if h := s.cheapest[i]; h.price > allowance || h.col == j || s.cols.removed[h.col] {
			return false
		}
		s.needed = append(s.needed, i)
	}
	slices.SortFunc(s.needed, func(a, b int32) int {
		if dearer := s.cheapest[b].price - s.cheapest[a].price; dearer != 0 {
			return int(math.Copysign(1, dearer))
		}
		return int(a - b)
	})
	s.meter.Add(40 * len(s.needed))
	for _, i := range s.needed {
		if s.coveredFor[i] == int32(j+1) {
			continue
		}
		h := s.cheapest[i]
		if allowance -= h.price; allowance < 0 {
			return false
		}
		s.chosen = append(s.chosen, h)
		for _, other := range s.helped[h.col] {
			s.coveredFor[other] = int32(j + 1)
		}
		s.meter.Add(len(s.helped[h.col]))
	}
	return true
}

// coveredColumn moves a column to its bound and lets helpers take its place.
type coveredColumn struct {
	col     int
	bound   float64
	helpers []helper
}

func (c coveredColumn) apply(x []float64) {
	if math.Abs(x[c.col]-c.bound) > 0.5 {
		for _, h := range c.helpers {
			x[h.col] = h.value
		}
	}
	x[c.col] = c.bound
}
