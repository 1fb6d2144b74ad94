package heuristic

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// shifting rounds the LP solution one column at a time. Whenever that violates a row, it shifts the column of that row
// that does least damage to the others (Berthold, "Primal heuristics for mixed integer programs", 2006).
func (r *run) shifting() {
	p := r.load(r.LP.X())
	columns := r.fractional(p.x)
	// A column may not move back until a few shifts later.
	const tenure = 10
	r.stamps = zeroed(r.stamps, len(p.x))
	patience := int64(50 + 2*len(columns))
	for shifts := int64(1); !p.feasible() || len(columns) > 0; {
		if shifts > patience || r.budget.Spent() {
			return
		}
		if p.feasible() {
			r.roundGently(p, columns[0])
			columns = columns[1:]
			continue
		}
		row := p.violated.members[r.random.IntN(len(p.violated.members))]
		if col, value := r.bestShift(p, row, shifts); col >= 0 {
			p.move(col, value)
			r.stamps[col] = shifts + tenure
		}
		shifts++
	}
	r.descend(p)
	if r.offer(p.x) {
		r.rough = true
	}
}

// roundGently makes a column whole on the side that does less damage, or else on the nearer side.
func (r *run) roundGently(p *point, col int32) {
	near := math.RoundToEven(p.x[col])
	if !whole(p.x[col]) {
		far := near + math.Copysign(1, p.x[col]-near)
		if r.locks(col, near > far) > 0 && r.locks(col, far > near) > 0 && p.damage(col, far, nil) < p.damage(col, near, nil) {
			near = far
		}
	}
	p.move(col, near)
}

// bestShift chooses a move towards satisfying a violated row. col is −1 if there is none.
func (r *run) bestShift(p *point, row int32, now int64) (col int32, value float64) {
	need := clamp(p.activity[row], r.model.RowLower[row], r.model.RowUpper[row]) - p.activity[row]
	lower, upper := r.Domain.GlobalLower(), r.Domain.GlobalUpper()
	col, least := -1, math.Inf(1)
	index, values := r.model.Rows.Line(int(row))
	for k, j := range index {
		step := need / values[k]
		to := p.x[j] + step
		if r.model.Type[j] != model.Continuous {
			direction := math.Copysign(1, step)
			to = direction * math.Ceil(direction*to-model.IntegralityTol)
		}
		if to = clamp(to, lower[j], upper[j]); r.stamps[j] > now || (to-p.x[j])*step <= 0 {
			continue
		}
		// The objective only breaks ties.
		if score := p.damage(j, to, nil) + model.Epsilon*r.model.Cost[j]*(to-p.x[j]); score < least {
			col, value, least = j, to, score
		}
	}
	r.Meter.Add(6 * len(index))
	return col, value
}
