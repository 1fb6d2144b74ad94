package cut

// Zero-half cuts (Caprara and Fischetti). Take integer inequalities, bounds among them, whose sum has even coefficients
// and an odd right-hand side. Half the sum, rounded down, is violated by (1 − Σ slacks)/2.
//
// Only parities matter. With each column measured from its nearer bound, a column at that bound is evened out for free,
// so the system keeps the other columns, and the inequalities with slack below 1.

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// maxParitySlack is the sum of slacks from which a zero-half cut is too weak to look for.
const maxParitySlack = 0.95

// parityRow is the nearer bound of an integer column or slack, modulo 2.
type parityRow struct {
	variable int32
	odd      bool
	slack    float64
	// The vertices with odd coefficients are vertices[from:to] of the system.
	from, to int32
}

type paritySystem struct {
	built bool
	rows  []parityRow
	// The first numVertices rows are the bounds of the columns that are off them. vertexOf is one more than that number.
	numVertices int
	vertexOf    []int32
	vertices    []int32
}

func (s *paritySystem) oddVertices(row *parityRow) []int32 { return s.vertices[row.from:row.to] }

// nearerBound is the bound with the sign that makes it an upper one: sign·v ≤ sign·bound.
func nearerBound(lower, upper, x float64) (bound, sign float64) {
	if upper-x < x-lower {
		return upper, 1
	}
	return lower, -1
}

func isOdd(whole float64) bool { return int64(whole)&1 == 1 }

func (r *round) buildParitySystem() *paritySystem {
	s := &r.parity
	if s.built {
		return s
	}
	s.built, s.rows, s.vertices = true, s.rows[:0], s.vertices[:0]
	s.vertexOf = zeroed(s.vertexOf, r.NumCols())
	for _, j := range r.integers {
		bound, sign := nearerBound(r.Lower[j], r.Upper[j], r.x[j])
		if slack := sign * (bound - r.x[j]); slack > model.IntegralityTol {
			vertex := int32(len(s.rows))
			s.vertexOf[j], s.vertices = vertex+1, append(s.vertices, vertex)
			s.rows = append(s.rows, parityRow{variable: j, slack: slack, from: vertex, to: vertex + 1})
		}
	}
	s.numVertices = len(s.rows)
	r.budget.Add(5*len(r.integers) + 2*len(r.activities))
	for i := range r.activities {
		if r.shape(i).integral && !r.budget.Stopped() {
			r.addParityRow(i)
		}
	}
	return s
}

func (r *round) addParityRow(i int) {
	s, info := &r.parity, r.variable(r.slackOf(i))
	side, sign := nearerBound(info.lower, info.upper, info.x)
	slack := sign * (side - info.x)
	if slack >= maxParitySlack || math.Abs(side) >= maxMagnitude {
		return
	}
	if slack < model.FeasibilityTol {
		slack = 0
	}
	row, scale := r.LP.Row(i), r.shape(i).scale
	entry := parityRow{variable: r.slackOf(i), odd: isOdd(side), slack: slack, from: int32(len(s.vertices))}
	for k, j := range row.Index {
		if !isOdd(math.RoundToEven(scale * row.Value[k])) {
			continue
		}
		if bound, _ := nearerBound(r.Lower[j], r.Upper[j], r.x[j]); math.Abs(bound) < maxMagnitude && isOdd(bound) {
			entry.odd = !entry.odd
		}
		if s.vertexOf[j] > 0 {
			s.vertices = append(s.vertices, s.vertexOf[j]-1)
		}
	}
	r.budget.Add(15 + 7*len(row.Index))
	if entry.to = int32(len(s.vertices)); entry.to > entry.from || entry.odd {
		s.rows = append(s.rows, entry)
	}
}

// emitZeroHalf adds up rows of the parity system, evens out the coefficients with bounds, and offers the rounded half.
// All of it is exact integer arithmetic, so the cut is valid whichever rows are given.
func (r *round) emitZeroHalf(rows []int32) bool {
	r.startDraft(0)
	d, rhs := &r.draft, 0.0
	for _, k := range rows {
		v := r.parity.rows[k].variable
		i := int(v) - r.NumCols()
		if i < 0 {
			continue
		}
		info, row, scale := r.variable(v), r.LP.Row(i), r.shape(i).scale
		side, sign := nearerBound(info.lower, info.upper, info.x)
		rhs += sign * side
		for k, j := range row.Index {
			d.sum.add(j, sign/2, math.RoundToEven(scale*row.Value[k]))
		}
		r.budget.Add(20 + 10*len(row.Index))
	}
	for _, j := range d.sum.index {
		if isOdd(2 * d.sum.entries[j].high) {
			bound, sign := nearerBound(r.Lower[j], r.Upper[j], r.x[j])
			if math.Abs(bound) >= maxMagnitude {
				return false
			}
			d.sum.add(j, sign, 0.5)
			rhs += sign * bound
		}
	}
	d.rhs.add(math.Floor(rhs/2), 1)
	return r.finishDraft()
}
