package presolve

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// aggregateDoubletons solves each equation a·x + b·y = c for one column. What is left of the row passes that column's
// bounds to the other.
func aggregateDoubletons(p *problem) {
	for i := range p.changedRows() {
		if p.rows.size(i) != 2 || !p.equation(i) {
			continue
		}
		cols, values := p.row(i)
		first, second := int(cols[0]), int(cols[1])
		if p.betterPivot(second, first, values[1], values[0]) {
			first, second = second, first
		}
		for _, j := range [...]int{first, second} {
			if p.substitutable(j, i) {
				p.eliminate(j, i, p.lower[j], p.upper[j])
				break
			}
		}
	}
}

// betterPivot reports whether to eliminate column j, with coefficient a, rather than column k, with coefficient b.
func (p *problem) betterPivot(j, k int, a, b float64) bool {
	switch {
	case (p.kind[j] == model.Integer) != (p.kind[k] == model.Integer):
		return p.kind[k] == model.Integer
	case p.binary(j) != p.binary(k):
		return p.binary(k)
	case math.Abs(a) != math.Abs(b):
		return math.Abs(a) > math.Abs(b)
	}
	return p.cols.size(j) <= p.cols.size(k)
}
