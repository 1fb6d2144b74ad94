package domain

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/clique"
	"github.com/branchwork/branchwork/solver/model"
)

// inequality is Σ weight[k]·y[side[k]] ≤ rhs with positive weights. Its slices are never written once it is stored.
type inequality struct {
	side   []int32
	weight []float64
	rhs    float64
}

// add appends the term a·x[col].
func (q *inequality) add(col int32, a float64) {
	switch {
	case a > 0:
		q.side, q.weight = append(q.side, 2*col), append(q.weight, a)
	case a < 0:
		q.side, q.weight = append(q.side, 2*col+1), append(q.weight, -a)
	}
}

func (q *inequality) reset(rhs float64) { *q = inequality{q.side[:0], q.weight[:0], rhs} }

// structure is the model as the propagators see it. Clones share it.
type structure struct {
	model   *model.Model
	integer []bool
	cliques *clique.Table

	// byRow and bySide hold the inequalities that are propagated by activity, with the objective as the last.
	byRow, bySide model.Matrix
	rhs           []float64

	// Clause k forbids clauseLiterals[clauseStart[k]:clauseStart[k+1]] to hold together.
	clauseStart    []int32
	clauseLiterals []literal
}

func newStructure(m *model.Model, cliques *clique.Table, bound []float64) *structure {
	s := &structure{model: m, cliques: cliques, integer: make([]bool, m.NumCols()), clauseStart: []int32{0}}
	for j, t := range m.Type {
		s.integer[j] = t != model.Continuous
	}
	var q inequality
	member := make([]bool, len(bound))
	for i := range m.NumRows() {
		row := m.Row(i)
		for _, half := range [2]struct{ sign, rhs float64 }{{1, row.Upper}, {-1, -row.Lower}} {
			if math.IsInf(half.rhs, 1) {
				continue
			}
			q.reset(half.rhs)
			for k, j := range row.Index {
				q.add(j, half.sign*row.Value[k])
			}
			s.file(q, bound, member)
		}
	}
	q.reset(0)
	for j, c := range m.Cost {
		q.add(int32(j), c)
	}
	s.byRow.Append(q.side, q.weight)
	s.bySide = s.byRow.Transpose(len(bound))
	return s
}

// file gives q to the cheapest propagator that deduces all that q implies.
func (s *structure) file(q inequality, bound []float64, member []bool) {
	least, most, binary := 0.0, 0.0, len(q.side) >= 2
	lightest, second, heaviest := math.Inf(1), math.Inf(1), 0.0
	for k, side := range q.side {
		w := q.weight[k]
		least += w * bound[side]
		most -= w * bound[side^1]
		binary = binary && s.integer[side>>1] && bound[side&^1] == 0 && bound[side|1] == -1
		if w < second {
			lightest, second = min(lightest, w), max(lightest, w)
		}
		if w > heaviest {
			heaviest = w
		}
	}
	limit := q.rhs + tolerance(q.rhs)
	switch {
	case most <= q.rhs: // redundant
	case binary && least+heaviest <= limit && least+lightest+second > limit && s.inClique(q.side, member):
	case binary && most > limit && most-lightest <= limit:
		for _, side := range q.side {
			s.clauseLiterals = append(s.clauseLiterals, literal{side, bound[side] + 1})
		}
		s.clauseStart = append(s.clauseStart, int32(len(s.clauseLiterals)))
	default:
		s.byRow.Append(q.side, q.weight)
		s.rhs = append(s.rhs, q.rhs)
	}
}

// inClique reports whether one clique of the table contains all the sides, which are numbered as its literals are.
// member is all false before and after.
func (s *structure) inClique(sides []int32, member []bool) bool {
	if s.cliques == nil {
		return false
	}
	candidates := s.cliques.CliquesOf(clique.Literal(sides[0]))
	for _, side := range sides {
		member[side] = true
		if list := s.cliques.CliquesOf(clique.Literal(side)); len(list) < len(candidates) {
			candidates = list
		}
	}
	// A row that is not found is propagated twice, which costs less than a long search.
	const mostCandidates = 64
	found := slices.ContainsFunc(candidates[:min(len(candidates), mostCandidates)], func(k int32) bool {
		count := 0
		for _, l := range s.cliques.Clique(int(k)) {
			if member[l] {
				count++
			}
		}
		return count == len(sides)
	})
	for _, side := range sides {
		member[side] = false
	}
	return found
}
