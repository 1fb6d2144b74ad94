package cut

import (
	"math"

	"github.com/branchwork/branchwork/solver/clique"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/work"
)

// variableBound is sign·x[col] ≤ at[z] for the value z of a binary column. One of the two may be +Inf.
type variableBound struct {
	col, binary int32
	sign        float64
	at          [2]float64
}

// structure is what the separators know about the model. It is immutable.
type structure struct {
	*model.Model
	cliques      *clique.Table
	implications []clique.Implication

	costNorm float64
	integers []int32
	shapes   []rowShape
	// isBound marks the rows that are variable bounds. Substitution covers them, so paths leave them out.
	isBound []bool
	// bounds of column j are bounds[boundStart[j]:boundStart[j+1]].
	bounds     []variableBound
	boundStart []int32
}

// analysed returns a copy with the tables filled in. A solve that never separates is spared them.
func (s *structure) analysed(meter *work.Meter) *structure {
	m := s.Model
	s = &structure{
		Model: m, cliques: s.cliques, implications: s.implications,
		shapes: make([]rowShape, m.NumRows()), isBound: make([]bool, m.NumRows()),
	}
	for j, c := range m.Cost {
		s.costNorm += c * c
		if m.Type[j] != model.Continuous {
			s.integers = append(s.integers, int32(j))
		}
	}
	s.costNorm = math.Sqrt(s.costNorm)
	var bounds []variableBound
	for i := range m.NumRows() {
		s.shapes[i] = shapeOf(m.Row(i), m.Type)
		before := len(bounds)
		bounds = s.appendRowBounds(bounds, m.Row(i))
		s.isBound[i] = len(bounds) > before
	}
	for _, implied := range s.implications {
		if s.isBinary(implied.Col) {
			continue
		}
		b := variableBound{col: implied.Col, binary: int32(implied.If.Col()), sign: -1, at: [2]float64{math.Inf(1), math.Inf(1)}}
		if implied.Upper {
			b.sign = 1
		}
		b.at[1-implied.If&1] = b.sign * implied.Bound
		bounds = append(bounds, b)
	}
	s.bounds, s.boundStart = groupBy(nil, nil, bounds, m.NumCols(), func(b *variableBound) int32 { return b.col })
	meter.Add(5*len(m.Rows.Index) + 20*m.NumRows() + 5*m.NumCols() + 40*len(bounds))
	return s
}

func (s *structure) isBinary(j int32) bool {
	return s.Type[j] != model.Continuous && s.Lower[j] == 0 && s.Upper[j] == 1
}

// appendRowBounds appends the bounds that a row of one binary and one other column puts on the latter.
func (s *structure) appendRowBounds(bounds []variableBound, row model.Row) []variableBound {
	if len(row.Index) != 2 || s.isBinary(row.Index[0]) == s.isBinary(row.Index[1]) {
		return bounds
	}
	k := 0
	if s.isBinary(row.Index[0]) {
		k = 1
	}
	for _, side := range [2]struct{ sign, rhs float64 }{{1, row.Upper}, {-1, -row.Lower}} {
		if math.IsInf(side.rhs, 1) {
			continue
		}
		a, b := side.sign*row.Value[k], side.sign*row.Value[1-k]
		bounds = append(bounds, variableBound{
			col: row.Index[k], binary: row.Index[1-k], sign: math.Copysign(1, a),
			at: [2]float64{side.rhs / math.Abs(a), (side.rhs - b) / math.Abs(a)},
		})
	}
	return bounds
}

// groupBy sorts items stably by a key below keys, into the storage of sorted and start. The items with key k are then
// sorted[start[k]:start[k+1]].
func groupBy[T any](sorted []T, start []int32, items []T, keys int, key func(*T) int32) ([]T, []int32) {
	sorted, start = zeroed(sorted, len(items)), zeroed(start, keys+1)
	for k := range items {
		start[key(&items[k])]++
	}
	for k := range keys {
		start[k+1] += start[k]
	}
	for k := len(items) - 1; k >= 0; k-- {
		at := &start[key(&items[k])]
		*at--
		sorted[*at] = items[k]
	}
	return sorted, start
}
