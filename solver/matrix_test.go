package solver_test

import (
	"flag"
	"fmt"
	"math"
	"testing"

	"github.com/branchwork/branchwork/internal/corpus"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
)

var (
	fullMatrix = flag.Bool("matrix", false, "run every model of the corpus in every cell of the correctness matrix")
	matrixWork = flag.Int64("matrix.work", 1e8, "work limit of each run in the correctness matrix")
)

// cell is one way to solve a model.
type cell struct {
	seed           uint64
	presolve, cuts bool
}

func matrixCells() []cell {
	var cells []cell
	for seed := range uint64(3) {
		cells = append(cells, cell{seed, true, true}, cell{seed, false, true}, cell{seed, true, false}, cell{seed, false, false})
	}
	return cells
}

func (c cell) String() string {
	return fmt.Sprintf("seed=%d,presolve=%t,cuts=%t", c.seed, c.presolve, c.cuts)
}

func (c cell) params(tb testing.TB) solver.Params {
	tb.Helper()
	settings := []any{"limits/work", *matrixWork}
	if !c.presolve {
		settings = append(settings, "presolving/maxrounds", 0)
	}
	if !c.cuts {
		settings = append(settings, "separating/enabled", false)
	}
	return paramsWith(tb, settings...)
}

// TestCorrectnessMatrix solves the corpus. By default each model gets one cell, in turn; `make matrix` runs them all.
// The first optimum found for a model is tracked in its remaining cells.
func TestCorrectnessMatrix(t *testing.T) {
	for k, answer := range corpus.Answers(t, "") {
		if answer.Status == corpus.Unsupported {
			continue
		}
		cells := matrixCells()
		if !*fullMatrix {
			cells = cells[k%len(cells):][:1]
		}
		t.Run(answer.File, func(t *testing.T) {
			t.Parallel()
			m := corpus.Load(t, answer.File)
			var optimum []float64
			for _, c := range cells {
				t.Run(c.String(), func(t *testing.T) {
					s := solver.New(m, c.params(t), c.seed)
					if optimum != nil {
						if err := s.Track(optimum); err != nil {
							t.Fatal(err)
						}
					}
					stats := play(t, s, nil)
					checkStatus(t, answer, stats.Status)
					checkBounds(t, m, answer, stats, s.Solution())
					if optimum == nil && stats.Status == solver.Optimal && !t.Failed() {
						optimum = s.Solution()
					}
				})
			}
		})
	}
}

func checkStatus(t *testing.T, answer corpus.Answer, status solver.Status) {
	t.Helper()
	want := answer.Status
	if want == corpus.Open {
		// An open model has a published optimum unless it is published as infeasible.
		if want = corpus.Optimal; math.IsNaN(answer.Objective) {
			want = corpus.Infeasible
		}
	}
	if status != solver.WorkLimit && status.String() != want {
		t.Fatalf("status %v, want %s", status, want)
	}
}

// checkBounds requires dual bound ≤ optimum ≤ primal bound, as a minimisation, and a solution that has the primal bound.
func checkBounds(t *testing.T, m *model.Model, answer corpus.Answer, stats solver.Stats, x []float64) {
	t.Helper()
	sign := m.Sense.Sign()
	dual, optimum, primal := sign*stats.DualBound, sign*answer.Objective, sign*stats.PrimalBound
	if x != nil {
		if err := m.Check(x); err != nil {
			t.Fatal(err)
		}
	}
	if answer.Status == corpus.Unbounded {
		if !math.IsInf(dual, -1) {
			t.Fatalf("dual bound %v for an unbounded model", stats.DualBound)
		}
		return
	}
	if math.IsNaN(optimum) {
		optimum = math.Inf(1)
	}
	atMost := func(a, b float64) bool { return a <= b || !math.IsInf(b, 0) && corpus.Agrees(a, b) }
	if !atMost(dual, optimum) || !atMost(optimum, primal) || stats.Status == solver.Optimal && !atMost(primal, optimum) {
		t.Fatalf("%v with dual bound %.10g and primal bound %.10g, but the optimum is %.10g",
			stats.Status, stats.DualBound, stats.PrimalBound, answer.Objective)
	}
	if (x == nil) != math.IsInf(primal, 1) || x != nil && !corpus.Agrees(m.Objective(x), stats.PrimalBound) {
		t.Fatalf("the solution does not bear out the primal bound %v", stats.PrimalBound)
	}
}
