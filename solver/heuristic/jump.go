package heuristic

// Feasibility jump (Luteberget and Sartor, 2023) minimises Σ w_i·violation_i(x) one column at a time, without the LP. A
// column jumps to the best of its other values. Where no jump helps, the weights of the violated rows rise.

import (
	"cmp"
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
)

// jumpSamples is the number of columns compared for one move.
const jumpSamples = 20

// kink is a value of a column at which the slope of the weighted violation rises.
type kink struct{ at, rise float64 }

func (r *run) feasibilityJump() {
	lower, upper := r.Domain.GlobalLower(), r.Domain.GlobalUpper()
	r.values = append(r.values[:0], r.LP.X()...)
	for j, value := range r.values {
		if r.model.Type[j] != model.Continuous {
			value = math.RoundToEven(value)
		}
		r.values[j] = clamp(value, lower[j], upper[j])
	}
	p := r.load(r.values)
	r.weights = zeroed(r.weights, r.model.NumRows())
	for i := range r.weights {
		r.weights[i] = 1
	}
	for !p.feasible() {
		if r.budget.Spent() {
			return
		}
		if col, value := r.bestJump(p); col >= 0 {
			p.move(col, value)
			continue
		}
		for _, i := range p.violated.members {
			r.weights[i]++
		}
		r.Meter.Add(2 * len(p.violated.members))
	}
	r.descend(p)
	r.offer(p.x)
	r.polish(p.x)
}

// bestJump samples columns of violated rows, since no others can help. col is −1 if none of them does.
func (r *run) bestJump(p *point) (col int32, value float64) {
	col, least := -1, -model.Epsilon
	for range jumpSamples {
		index, _ := r.model.Rows.Line(int(p.violated.members[r.random.IntN(len(p.violated.members))]))
		if len(index) == 0 {
			continue
		}
		j := index[r.random.IntN(len(index))]
		if to := r.jumpValue(p, j); to != p.x[j] {
			if damage := p.damage(j, to, r.weights); damage < least {
				col, value, least = j, to, damage
			}
		}
	}
	r.Meter.Add(25 * jumpSamples)
	return col, value
}

// jumpValue minimises the weighted violation, which is convex and piecewise linear in one column.
func (r *run) jumpValue(p *point, col int32) float64 {
	lower, upper := r.Domain.GlobalLower()[col], r.Domain.GlobalUpper()[col]
	integer := r.model.Type[col] != model.Continuous
	if lower == upper || integer && upper-lower == 1 {
		return lower + upper - clamp(p.x[col], lower, upper)
	}
	r.kinks = r.kinks[:0]
	slope := 0.0 // far to the left
	rows, values := r.byCol.Line(int(col))
	for k, i := range rows {
		a := values[k]
		from, to := (r.model.RowLower[i]-p.activity[i])/a, (r.model.RowUpper[i]-p.activity[i])/a
		if a < 0 {
			from, to = to, from
		}
		if integer {
			from, to = math.Ceil(from-model.Epsilon), math.Floor(to+model.Epsilon)
		}
		rise := r.weights[i] * math.Abs(a)
		if !math.IsInf(from, 0) {
			slope -= rise
			r.kinks = append(r.kinks, kink{p.x[col] + from, rise})
		}
		if !math.IsInf(to, 0) {
			r.kinks = append(r.kinks, kink{p.x[col] + to, rise})
		}
	}
	slices.SortFunc(r.kinks, func(a, b kink) int { return cmp.Compare(a.at, b.at) })
	r.Meter.Add(20 + 40*len(r.kinks))
	best := p.x[col]
	for _, k := range r.kinks {
		best = k.at
		if slope += k.rise; slope >= -model.Epsilon {
			break
		}
	}
	return clamp(best, lower, upper)
}
