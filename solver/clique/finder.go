package clique

// One side of a row, with every other column at its most favourable bound, is a knapsack Σ w·l ≤ capacity over
// literals with positive weights. Two literals exclude each other if their weights exceed the capacity. In order of
// falling weight, the longest prefix whose last two do so is a clique, and so is each later literal together with the
// prefix that it excludes.

import (
	"cmp"
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/work"
)

// entriesPerItem limits the cliques of one knapsack, whose total size could be quadratic in its length.
const entriesPerItem = 8

// Finder finds the cliques in rows over the given columns.
type Finder struct {
	Lower, Upper []float64
	Type         []model.VarType

	items    []item
	literals []Literal
}

type item struct {
	weight  float64
	literal Literal
}

// Binary reports whether a column is an integer with bounds 0 and 1.
func (f *Finder) Binary(col int) bool {
	return f.Type[col] != model.Continuous && f.Lower[col] == 0 && f.Upper[col] == 1
}

// InRow calls found with each clique of the row. The slice is valid during the call only.
func (f *Finder) InRow(row model.Row, meter *work.Meter, found func([]Literal)) {
	if !math.IsInf(row.Upper, 1) {
		f.inSide(row, 1, row.Upper, meter, found)
	}
	if !math.IsInf(row.Lower, -1) {
		f.inSide(row, -1, -row.Lower, meter, found)
	}
}

// inSide treats sign·row ≤ side.
func (f *Finder) inSide(row model.Row, sign, side float64, meter *work.Meter, found func([]Literal)) {
	meter.Add(4*len(row.Index) + 10)
	items := f.items[:0]
	capacity, magnitude := side, math.Abs(side)
	heaviest, second := 0.0, 0.0
	for k, j := range row.Index {
		a, bound := sign*row.Value[k], f.Lower[j]
		if a < 0 {
			bound = f.Upper[j]
		}
		capacity -= a * bound
		magnitude += math.Abs(a * bound)
		if !f.Binary(int(j)) {
			continue
		}
		weight := math.Abs(a)
		items = append(items, item{weight, Of(int(j), a > 0)})
		if weight > heaviest {
			heaviest, second = weight, heaviest
		} else if weight > second {
			second = weight
		}
	}
	f.items = items
	capacity += model.FeasibilityTol*max(1, math.Abs(side)) + model.Epsilon*magnitude
	if len(items) >= 2 && heaviest+second > capacity {
		meter.Add(12 * len(items))
		f.inKnapsack(capacity, found)
	}
}

func (f *Finder) inKnapsack(capacity float64, found func([]Literal)) {
	items := f.items
	slices.SortFunc(items, func(a, b item) int {
		if a.weight != b.weight {
			return cmp.Compare(b.weight, a.weight)
		}
		return int(a.literal - b.literal)
	})
	f.literals = append(f.literals[:0], items[0].literal)
	size := 1
	for ; size < len(items) && items[size-1].weight+items[size].weight > capacity; size++ {
		f.literals = append(f.literals, items[size].literal)
	}
	found(f.literals)
	allowance := entriesPerItem * len(items)
	for _, light := range items[size:] {
		for size > 0 && items[size-1].weight+light.weight <= capacity {
			size--
		}
		if allowance -= size + 1; size == 0 || allowance < 0 {
			return
		}
		found(append(f.literals[:size], light.literal))
	}
}
