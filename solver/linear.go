package solver

import (
	"fmt"
	"slices"

	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/presolve"
	"github.com/branchwork/branchwork/solver/work"
)

// LPSolution is the outcome of a linear program, in its own sense. A dual is the objective's rate of change with the
// row's binding side, and ReducedCosts is cost − Aᵀ·Duals. Unless the status is Optimal, only Iterations is set.
type LPSolution struct {
	Status                             Status
	Objective                          float64
	X, Duals, ReducedCosts, Activities []float64
	Iterations                         int64
	// Basis starts a later SolveLP on a model with the same matrix.
	Basis lp.Basis
}

func lpSolution(m *model.Model, p *lp.LP) LPSolution {
	signed := func(values []float64) []float64 {
		values = slices.Clone(values)
		for k := range values {
			values[k] = m.Sense.Sign()*values[k] + 0
		}
		return values
	}
	return LPSolution{
		Status: Optimal, Objective: m.Objective(p.X()), X: slices.Clone(p.X()), Activities: slices.Clone(p.Activities()),
		Duals: signed(p.Duals()), ReducedCosts: signed(p.ReducedCosts()),
	}
}

// interruptible returns a meter that the monitor, which may be nil, can stop.
func interruptible(monitor Monitor) *work.Meter {
	meter := new(work.Meter)
	meter.Attach(func() bool { return monitor != nil && monitor.Poll(Stats{Work: meter.Used}) })
	return meter
}

// SolveLP solves a model without its integrality and without presolve, from the given basis unless that is empty.
func SolveLP(m *model.Model, basis lp.Basis, monitor Monitor) (LPSolution, error) {
	p := lp.New(m, interruptible(monitor), 0)
	if basis != "" {
		p.SetBasis(basis)
	}
	status, verdict := p.Solve(lp.NoLimits), Optimal
	if status == lp.Unbounded {
		// A ray proves nothing without a feasible point.
		p.SetCosts(make([]float64, m.NumCols()))
		status, verdict = p.Solve(lp.NoLimits), Unbounded
	}
	switch {
	case status == lp.Stopped:
		return LPSolution{}, ErrInterrupted
	case status == lp.Infeasible:
		return LPSolution{Status: Infeasible, Iterations: p.Iterations()}, nil
	case status != lp.Optimal:
		return LPSolution{}, fmt.Errorf("%w: the LP cannot be solved within the tolerances", ErrNumerics)
	case verdict == Unbounded:
		return LPSolution{Status: Unbounded, Iterations: p.Iterations()}, nil
	}
	solution := lpSolution(m, p)
	solution.Iterations, solution.Basis = p.Iterations(), p.Basis()
	return solution, nil
}

// Presolved is the problem that a solve of m begins to search, or m itself if presolve settles its status.
func Presolved(m *model.Model, params Params, monitor Monitor) (*model.Model, error) {
	meter := interruptible(monitor)
	result := presolve.Run(m, params.Presolve, meter, nil)
	if meter.Stopped() {
		return nil, ErrInterrupted
	}
	if result.Verdict != presolve.Reduced {
		return m, nil
	}
	return result.Model, nil
}

// NodeLP is the LP of the current node, a minimisation, and its solution. Columns, and the rows that stem from the
// original model's, have their names from there. A cut is named by its id.
func (v View) NodeLP() (*model.Model, LPSolution) {
	s := v.s
	var cuts []model.Row
	for i := s.problem.NumRows(); i < v.NumRows(); i++ {
		cuts = append(cuts, v.Row(i))
	}
	m := s.problem.WithRows(cuts...)
	m.Name, m.Lower, m.Upper, m.ColNames = s.original.Name, slices.Clone(v.Lower()), slices.Clone(v.Upper()), nil
	for _, j := range s.originalColumns {
		m.ColNames = append(m.ColNames, s.original.ColName(int(j)))
	}
	for i := range m.NumRows() {
		name := fmt.Sprint("cut#", v.RowID(i))
		if row, ok := s.originalRow(i, s.original); ok {
			name = s.original.RowName(row)
		}
		m.RowNames = append(m.RowNames, name)
	}
	return m, lpSolution(m, s.lp)
}

// originalRow follows a row of the LP back through every presolve, unless it began as a cut.
func (r *reduction) originalRow(i int, original *model.Model) (int, bool) {
	for ; r != nil; r = r.earlier {
		if i >= len(r.presolved.Rows) {
			return 0, false
		}
		i = int(r.presolved.Rows[i])
	}
	return i, i < original.NumRows()
}
