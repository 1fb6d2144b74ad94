package heuristic

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/work"
)

// indexSet is a set of small integers with constant-time changes and a list of its members.
type indexSet struct {
	members []int32
	// place is one more than an element's position in members, or 0.
	place []int32
}

func (s *indexSet) reset(size int) {
	s.members, s.place = s.members[:0], zeroed(s.place, size)
}

func (s *indexSet) put(element int32, in bool) {
	switch place := s.place[element]; {
	case in && place == 0:
		s.members = append(s.members, element)
		s.place[element] = int32(len(s.members))
	case !in && place != 0:
		last := s.members[len(s.members)-1]
		s.members[place-1], s.place[last] = last, place
		s.members, s.place[element] = s.members[:len(s.members)-1], 0
	}
}

// zeroed returns n zeros, in the storage of buffer if they fit.
func zeroed[T any](buffer []T, n int) []T {
	buffer = slices.Grow(buffer[:0], n)[:n]
	clear(buffer)
	return buffer
}

// point is an assignment of all columns, with the activities of the model's rows kept current.
type point struct {
	*problem
	meter       *work.Meter
	x, activity []float64
	violated    indexSet
}

// load makes the run's point a copy of x.
func (r *run) load(x []float64) *point {
	p, rows := &r.point, r.model.NumRows()
	p.problem, p.meter = r.problem, r.Meter
	p.x, p.activity = zeroed(p.x, len(x)), zeroed(p.activity, rows)
	p.violated.reset(rows)
	for j, value := range x {
		if value == 0 {
			continue
		}
		p.x[j] = value
		index, values := p.byCol.Line(j)
		for k, i := range index {
			p.activity[i] += values[k] * value
		}
		r.Meter.Add(5 + len(index))
	}
	for i := range int32(rows) {
		p.violated.put(i, p.violation(i, p.activity[i]) > 0)
	}
	r.Meter.Add(len(x) + 3*rows)
	return p
}

func (p *point) feasible() bool { return len(p.violated.members) == 0 }

func (p *point) move(col int32, value float64) {
	step := value - p.x[col]
	p.x[col] = value
	rows, values := p.byCol.Line(int(col))
	for k, i := range rows {
		p.activity[i] += values[k] * step
		p.violated.put(i, p.violation(i, p.activity[i]) > 0)
	}
	p.meter.Add(10 + 6*len(rows))
}

// room is how far a column can move in a direction, 1 or −1, before some row passes a side. It returns as soon as that
// is known to be less than least.
func (p *point) room(col int32, direction, least float64) float64 {
	room := math.Inf(1)
	rows, values := p.byCol.Line(int(col))
	for k, i := range rows {
		a := values[k] * direction
		slack := p.model.RowUpper[i] - p.activity[i]
		if a < 0 {
			a, slack = -a, p.activity[i]-p.model.RowLower[i]
		}
		p.meter.Add(4)
		if slack += model.Epsilon; slack < a*room {
			if room = slack / a; room < least {
				break
			}
		}
	}
	return room
}

// damage is the change in total violation if a column takes a value. Rows count by their weights, or equally if nil.
func (p *point) damage(col int32, value float64, weights []float64) float64 {
	step, sum := value-p.x[col], 0.0
	rows, values := p.byCol.Line(int(col))
	for k, i := range rows {
		change := p.violation(i, p.activity[i]+values[k]*step) - p.violation(i, p.activity[i])
		if weights != nil {
			change *= weights[i]
		}
		sum += change
	}
	p.meter.Add(10 + 6*len(rows))
	return sum
}
