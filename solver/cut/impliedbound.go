package cut

// Implied-bound cuts. If z = 0 gives x ≤ u₀ and z = 1 gives x ≤ u₁, then x ≤ u₀ + (u₁ − u₀)·z. The bounds come from
// probing, from rows of two columns and from the global bounds. Lower bounds are alike.

import "github.com/branchwork/branchwork/solver/model"

// separateImpliedBounds offers the most violated bound on each side of each column.
func (r *round) separateImpliedBounds() {
	r.budget.Add(3 * len(r.bounds))
	for from := 0; from < len(r.bounds) && !r.budget.Spent(); {
		col := r.bounds[from].col
		to := int(r.boundStart[col+1])
		var worst [2]affineBound
		for k := from; k < to; k++ {
			b := &r.bounds[k]
			if fractionality(r.x[b.binary]) <= model.IntegralityTol {
				continue
			}
			r.budget.Add(12)
			side := &worst[int(1-b.sign)/2]
			if bound, ok := r.affine(b); ok && bound.gap < side.gap {
				*side = bound
			}
		}
		for k, sign := range [2]float64{1, -1} {
			if bound := worst[k]; bound.gap < -minViolation {
				r.startDraft(sign * bound.constant)
				r.draft.sum.add(col, sign, 1)
				r.draft.sum.add(bound.binary, -sign, bound.slope)
				r.finishDraft()
			}
		}
		from = to
	}
}
