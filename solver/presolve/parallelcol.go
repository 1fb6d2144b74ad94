package presolve

// If column k is λ times column j, the rows see only xⱼ + λ·xₖ. The cheaper way to make that sum may dominate the
// other. If neither is cheaper, the sum becomes one column.

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/clique"
	"github.com/branchwork/branchwork/solver/model"
)

func mergeParallelColumns(p *problem) {
	merged := make([]bool, len(p.cost))
	for pair := range p.parallelPairs(&p.cols, p.col, 1) {
		j, k, factor := pair.earlier, pair.later, pair.factor
		if math.Abs(factor) < minPivot || math.Abs(factor) > 1/minPivot {
			continue
		}
		gain := sum(p.cost[k], -factor*p.cost[j])
		if gain >= 0 && p.trade(shift{j, factor}, shift{k, down}) || gain <= 0 && p.trade(shift{j, -factor}, shift{k, up}) {
			continue
		}
		if gain == 0 && p.mergeable(j, k, factor) {
			p.mergeColumns(j, k, factor)
			merged[j] = true
		}
	}
	// A merged column has a new meaning.
	p.conflicts = slices.DeleteFunc(p.conflicts, func(pair [2]clique.Literal) bool {
		return merged[pair[0].Col()] || merged[pair[1].Col()]
	})
	p.implications = slices.DeleteFunc(p.implications, func(implied clique.Implication) bool {
		return merged[implied.If.Col()] || merged[implied.Col]
	})
	p.meter.Add(3 * (len(p.conflicts) + len(p.implications)))
}

// mergeable reports whether xⱼ + factor·xₖ takes every value of its type between its extremes.
func (p *problem) mergeable(j, k int, factor float64) bool {
	return p.kind[j] == p.kind[k] && (p.kind[j] == model.Continuous || p.kind[j] == model.Integer && math.Abs(factor) == 1)
}

func (p *problem) mergeColumns(j, k int, factor float64) {
	m := mergedColumn{kept: j, dropped: k, factor: factor}
	p.history.moves = append(p.history.moves, m)
	p.history.undo = append(p.history.undo, splitColumn{m, p.lower[j], p.upper[j], p.lower[k], p.upper[k]})
	low, high := scaleRange(p.lower[k], p.upper[k], factor)
	p.removeColumn(k)
	p.setBounds(j, p.lower[j]+low, p.upper[j]+high)
}

// mergedColumn adds a multiple of one column to another.
type mergedColumn struct {
	kept, dropped int
	factor        float64
}

func (m mergedColumn) apply(x []float64) { x[m.kept] += m.factor * x[m.dropped] }

// splitColumn shares a merged value between the two columns, within their bounds.
type splitColumn struct {
	mergedColumn
	keptLower, keptUpper, droppedLower, droppedUpper float64
}

func (s splitColumn) apply(x []float64) {
	lower, upper := divideRange(x[s.kept]-s.keptUpper, x[s.kept]-s.keptLower, s.factor)
	x[s.dropped] = clamp(clamp(0, lower, upper), s.droppedLower, s.droppedUpper) + 0
	x[s.kept] -= s.factor * x[s.dropped]
}
