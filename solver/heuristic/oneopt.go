package heuristic

import (
	"cmp"
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
)

// oneOpt improves the incumbent by moving single integer columns, and then its continuous part by the LP.
func (r *run) oneOpt() {
	p := r.load(r.Pool.Best())
	r.descend(p)
	if r.offer(p.x) || r.rough {
		r.polish(p.x)
	}
	r.rough = false
}

// descend moves each integer column as far towards a lower objective as the rows allow, the most expensive first.
func (r *run) descend(p *point) {
	cost := r.model.Cost
	r.columns = r.columns[:0]
	for _, j := range r.integers {
		if r.descent(p, j) != 0 {
			r.columns = append(r.columns, j)
		}
	}
	slices.SortStableFunc(r.columns, func(a, b int32) int { return cmp.Compare(math.Abs(cost[b]), math.Abs(cost[a])) })
	for _, j := range r.columns {
		p.move(j, p.x[j]+r.descent(p, j))
	}
	r.Meter.Add(4*len(r.integers) + 50*len(r.columns))
}

// descent is the longest whole step that lowers the objective and keeps the point feasible, or 0 if there is no end to it.
func (r *run) descent(p *point, col int32) float64 {
	direction, distance := -1.0, p.x[col]-r.Domain.GlobalLower()[col]
	if r.model.Cost[col] < 0 {
		direction, distance = 1, r.Domain.GlobalUpper()[col]-p.x[col]
	}
	if r.model.Cost[col] == 0 || distance < 0.5 {
		return 0
	}
	steps := math.Floor(min(distance+model.IntegralityTol, p.room(col, direction, 1)))
	if steps < 1 || steps >= model.Infinity {
		return 0
	}
	return direction * steps
}
