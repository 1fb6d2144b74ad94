package solver_test

import (
	"errors"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
)

// workshop maximises 5x + 4y + 1 with 6x + 4y ≤ 24 and x + 2y ≤ 6, whose prices at the optimum (3, 1.5) are 3/4 and 1/2.
func workshop() *model.Model {
	inf := math.Inf(1)
	return &model.Model{
		Sense: model.Maximize, Offset: 1, Cost: []float64{5, 4}, Lower: []float64{0, 0}, Upper: []float64{inf, inf},
		Type: []model.VarType{model.Integer, model.Continuous}, RowLower: []float64{-inf, -inf}, RowUpper: []float64{24, 6},
		Rows: model.Matrix{Start: []int32{0, 2, 4}, Index: []int32{0, 1, 0, 1}, Value: []float64{6, 4, 1, 2}},
	}
}

func TestSolveLPGivesPricesInTheModelsSenseAndStartsWarm(t *testing.T) {
	m := workshop()
	first, err := solver.SolveLP(m, "", nil)
	got := slices.Concat([]float64{first.Objective}, first.X, first.Duals)
	near := func(a, b float64) bool { return math.Abs(a-b) < 1e-9 }
	if want := []float64{22, 3, 1.5, 0.75, 0.5}; err != nil || !slices.EqualFunc(got, want, near) {
		t.Fatalf("value, point and duals are %v, %v; want %v", got, err, want)
	}
	m.RowUpper[0]++
	if again, err := solver.SolveLP(m, first.Basis, nil); err != nil || again.Iterations != 0 || !near(again.Objective, 22.75) {
		t.Errorf("the same basis should give 22.75 at once: %+v, %v", again, err)
	}
	if fixed, err := solver.SolveLP(m.WithIntegersFixed([]float64{-2.2, 9}), "", nil); err != nil || !near(fixed.Objective, 13) {
		t.Errorf("x moves to its bound 0, which leaves 13: %+v, %v", fixed, err)
	}
}

type stopAtOnce struct{}

func (stopAtOnce) Now() time.Duration     { return 0 }
func (stopAtOnce) Poll(solver.Stats) bool { return true }

func TestAMonitorInterruptsSolveLPAndPresolved(t *testing.T) {
	_, solving := solver.SolveLP(workshop(), "", stopAtOnce{})
	_, presolving := solver.Presolved(workshop(), solver.DefaultParams(), stopAtOnce{})
	if !errors.Is(solving, solver.ErrInterrupted) || !errors.Is(presolving, solver.ErrInterrupted) {
		t.Errorf("got %v and %v", solving, presolving)
	}
}
