package env

import (
	"context"
	"slices"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/model"
)

// SolveLP is solver.SolveLP, which cancelling ctx interrupts.
func SolveLP(ctx context.Context, m *model.Model, basis lp.Basis) (solver.LPSolution, error) {
	return solver.SolveLP(m, basis, &monitor{ctx: ctx})
}

// Presolved is solver.Presolved, which cancelling ctx interrupts.
func Presolved(ctx context.Context, m *model.Model, params solver.Params) (*model.Model, error) {
	return solver.Presolved(m, params, &monitor{ctx: ctx})
}

// Adapt turns a solution from before a change of the model into a feasible point of m, or into nil. If x is no longer
// feasible, it keeps the integer values as far as the bounds allow, and optimises the rest.
func Adapt(ctx context.Context, m *model.Model, x []float64) []float64 {
	if m.Check(x) == nil {
		return x
	}
	if !slices.Contains(m.Type, model.Integer) {
		return nil // that LP would be the whole solve
	}
	fixed, err := SolveLP(ctx, m.WithIntegersFixed(x), "")
	if err != nil || fixed.Status != solver.Optimal || m.Check(fixed.X) != nil {
		return nil
	}
	return fixed.X
}
