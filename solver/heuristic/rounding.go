package heuristic

import "math"

// rounding moves each fractional column of the LP solution to a neighbouring integer that violates no row: the cheaper
// one if the rows have the slack, else the other, which always works if the column has no lock that way.
func (r *run) rounding() {
	x := r.LP.X()
	columns := r.fractional(x)
	for _, j := range columns {
		if r.downLocks[j] > 0 && r.upLocks[j] > 0 && r.Pool.Best() != nil {
			return // slack alone rarely beats a solution, and this check spares loading the point
		}
	}
	p := r.load(x)
	for _, j := range columns {
		first, second := math.Floor(x[j]), math.Ceil(x[j])
		if c := r.model.Cost[j]; c < 0 || c == 0 && r.upLocks[j] < r.downLocks[j] {
			first, second = second, first
		}
		switch {
		case p.fits(j, first):
			p.move(j, first)
		case p.fits(j, second):
			p.move(j, second)
		default:
			return
		}
	}
	if r.offer(p.x) {
		r.rough = len(columns) > 0
	}
}

// fits reports whether a column can take a value without any row passing a side.
func (p *point) fits(col int32, value float64) bool {
	step := value - p.x[col]
	return p.locks(col, step > 0) == 0 || p.room(col, math.Copysign(1, step), math.Abs(step)) >= math.Abs(step)
}
