package lp_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/internal/testmodel"
	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/work"
)

func TestRandomRelaxationsMatchExactArithmetic(t *testing.T) {
	verdicts := map[testmodel.Status]lp.Status{
		testmodel.Optimal: lp.Optimal, testmodel.Infeasible: lp.Infeasible, testmodel.Unbounded: lp.Unbounded,
	}
	for seed := range uint64(800) {
		m := testmodel.Random(seed, testmodel.ShapeOf(seed)).Relaxed()
		exact, loose := testmodel.Solve(m), testmodel.SolveWithin(m, model.FeasibilityTol)
		if exact.Status != loose.Status {
			continue
		}
		p := lp.New(m, new(work.Meter), seed)
		if status := p.Solve(lp.NoLimits); status != verdicts[exact.Status] {
			t.Fatalf("seed %d: status %v, want %s", seed, status, exact.Status)
		}
		truth := testmodel.Case{Model: m, Truth: exact, Loose: loose.Objective}
		if got := m.Objective(p.X()); exact.Status == testmodel.Optimal && !truth.Accepts(got) {
			t.Fatalf("seed %d: objective %g, want %g", seed, got, exact.Objective)
		}
	}
}

func randomRow(rng *rand.Rand, cols, length int) model.Row {
	row := model.Row{Lower: float64(1 + rng.IntN(2)), Upper: math.Inf(1)}
	for range length {
		row.Index = append(row.Index, rng.Int32N(int32(cols)))
	}
	slices.Sort(row.Index)
	row.Index = slices.Compact(row.Index)
	for range row.Index {
		row.Value = append(row.Value, float64(1+rng.IntN(3)))
	}
	return row
}

// coveringModel has boxed columns, so that every verdict has a simple certificate.
func coveringModel(rng *rand.Rand, rows, cols, length int) *model.Model {
	m := &model.Model{Lower: make([]float64, cols), Upper: slices.Repeat([]float64{1}, cols), Type: make([]model.VarType, cols)}
	for range cols {
		m.Cost = append(m.Cost, float64(1+rng.IntN(20)))
	}
	for range rows {
		row := randomRow(rng, cols, length)
		m.Rows.Append(row.Index, row.Value)
		m.RowLower, m.RowUpper = append(m.RowLower, row.Lower), append(m.RowUpper, row.Upper)
	}
	return m
}

// dualBound evaluates the LP's multipliers by weak duality.
func dualBound(p *lp.LP, cost []float64) float64 {
	reduced, bound := slices.Clone(cost), 0.0
	for i, y := range p.Duals() {
		if y == 0 {
			continue
		}
		row := p.Row(i)
		bound += min(y*row.Lower, y*row.Upper)
		for e, j := range row.Index {
			reduced[j] -= y * row.Value[e]
		}
	}
	for j, d := range reduced {
		lower, upper := p.Bounds(j)
		bound += min(d*lower, d*upper)
	}
	return bound
}

// certify checks a verdict by duality.
func certify(t *testing.T, p *lp.LP, cost []float64, status lp.Status, cutoff float64) {
	t.Helper()
	switch status {
	case lp.Infeasible:
		if bound := dualBound(p, make([]float64, len(cost))); bound <= 0 {
			t.Fatalf("the ray gives %g", bound)
		}
	case lp.Cutoff:
		if bound := dualBound(p, cost); bound < cutoff-1e-6 {
			t.Fatalf("the duals give %g, below the cutoff %g", bound, cutoff)
		}
	case lp.Optimal:
		objective := 0.0
		for j, x := range p.X() {
			if lower, upper := p.Bounds(j); x < lower-1e-6 || x > upper+1e-6 {
				t.Fatalf("column %d is %g, outside [%g, %g]", j, x, lower, upper)
			}
			objective += cost[j] * x
		}
		for i := range p.NumRows() {
			if row := p.Row(i); row.Activity(p.X()) < row.Lower-1e-6 {
				t.Fatalf("row %d is violated", i)
			}
		}
		if bound := dualBound(p, cost); math.Abs(objective-bound) > 1e-4 || math.Abs(objective-p.Objective()) > 1e-9 {
			t.Fatalf("objective %g, reported %g, dual bound %g", objective, p.Objective(), bound)
		}
	default:
		t.Fatalf("status %v", status)
	}
}

// The shapes reach the dense block, the LU factorisation, idle rows and idle columns.
var shapes = map[string][3]int{
	"tiny": {8, 10, 3}, "dense": {80, 120, 12}, "sparse": {500, 500, 3}, "tall": {2500, 60, 9}, "wide": {30, 4000, 300},
}

func TestEveryResolveHasACertificate(t *testing.T) {
	for name, shape := range shapes {
		t.Run(name, func(t *testing.T) {
			rng := rand.New(rand.NewPCG(7, uint64(shape[0])))
			m := coveringModel(rng, shape[0], shape[1], shape[2])
			p, cost := lp.New(m, new(work.Meter), 1), slices.Clone(m.Cost)
			bases := []lp.Basis{p.Basis()}
			for range 600 {
				switch rng.IntN(40) {
				case 0, 1:
					p.AddRow(randomRow(rng, len(cost), shape[2]))
				case 2:
					p.RemoveRows(func(int) bool { return rng.IntN(2) == 0 })
				case 3:
					p.SetBasis(bases[rng.IntN(len(bases))])
				case 4:
					cost[rng.IntN(len(cost))] = float64(rng.IntN(20) - 3)
					p.SetCosts(cost)
				case 5, 6, 7:
					for j := range cost {
						p.SetBounds(j, 0, 1)
					}
				default:
					value := float64(rng.IntN(2))
					p.SetBounds(someFractional(p, rng), value, value)
				}
				limits := lp.NoLimits
				if rng.IntN(3) == 0 {
					limits.Cutoff = p.Objective() + 2*rng.Float64()
				}
				certify(t, p, cost, p.Solve(limits), limits.Cutoff)
				bases = append(bases, p.Basis())
			}
		})
	}
}

func someFractional(p *lp.LP, rng *rand.Rand) int {
	x := p.X()
	first := rng.IntN(len(x))
	for k := range x {
		if j := (first + k) % len(x); x[j] > 1e-6 && x[j] < 1-1e-6 {
			return j
		}
	}
	return first
}

func TestProbesMatchSolvesAndChangeNothing(t *testing.T) {
	for name, shape := range shapes {
		rng := rand.New(rand.NewPCG(8, uint64(shape[0])))
		m := coveringModel(rng, shape[0], shape[1], shape[2])
		m.RowLower = slices.Repeat([]float64{1}, m.NumRows())
		p := lp.New(m, new(work.Meter), 1)
		p.Solve(lp.NoLimits)
		twin := p.Clone(new(work.Meter))
		for range 8 {
			col, value := someFractional(p, rng), float64(rng.IntN(2))
			cold := lp.New(m, new(work.Meter), 2)
			cold.SetBounds(col, value, value)
			want := cold.Solve(lp.NoLimits)
			if status, got := p.Probe(col, value, value, lp.NoLimits); status != want ||
				(want == lp.Optimal && math.Abs(got-cold.Objective()) > 1e-5) {
				t.Fatalf("%s: probe gives %v %g, a solve %v %g", name, status, got, want, cold.Objective())
			}
			limits := lp.Limits{Cutoff: p.Objective() + 0.1, Iterations: 20}
			status, _ := p.Probe(col, value, value, limits)
			if (status == lp.Cutoff || status == lp.Infeasible) && want == lp.Optimal && cold.Objective() < limits.Cutoff {
				t.Fatalf("%s: a short probe cuts off %g at %g", name, cold.Objective(), limits.Cutoff)
			}
		}
		col := someFractional(p, rng)
		for _, q := range []*lp.LP{p, twin} {
			q.SetBounds(col, 1, 1)
			q.Solve(lp.NoLimits)
		}
		if !slices.Equal(p.X(), twin.X()) || !slices.Equal(p.Duals(), twin.Duals()) {
			t.Errorf("%s: the probed LP and its clone differ", name)
		}
	}
}

func TestInverseRowIsolatesItsColumn(t *testing.T) {
	for name, shape := range shapes {
		rng := rand.New(rand.NewPCG(9, uint64(shape[0])))
		m := coveringModel(rng, shape[0], shape[1], shape[2])
		for e := range m.Rows.Value {
			m.Rows.Value[e] *= float64(2 + 30*(m.Rows.Index[e]%3))
		}
		p := lp.New(m, new(work.Meter), 1)
		p.Solve(lp.NoLimits)
		col, sum := someFractional(p, rng), make([]float64, m.NumCols())
		rows, weights := p.InverseRow(col, nil, nil)
		for k, i := range rows {
			row := p.Row(int(i))
			for e, j := range row.Index {
				sum[j] += weights[k] * row.Value[e]
			}
		}
		sum[col]--
		for j, a := range sum {
			if p.ColStatus(j) == lp.Basic && math.Abs(a) > 1e-9 {
				t.Errorf("%s: basic column %d is off by %g", name, j, a)
			}
		}
	}
}

func TestIterationsAllocateNothing(t *testing.T) {
	for _, name := range []string{"dense", "sparse"} {
		rng, shape := rand.New(rand.NewPCG(10, 1)), shapes[name]
		m := coveringModel(rng, shape[0], shape[1], shape[2])
		m.RowLower = slices.Repeat([]float64{1}, m.NumRows())
		p := lp.New(m, new(work.Meter), 1)
		slack := p.Basis()
		allocations := testing.AllocsPerRun(20, func() {
			p.SetBasis(slack)
			p.Solve(lp.NoLimits)
		})
		if p.Iterations() < 500 || allocations > 0 {
			t.Errorf("%s: %g allocations a solve, over %d iterations", name, allocations, p.Iterations())
		}
	}
}
