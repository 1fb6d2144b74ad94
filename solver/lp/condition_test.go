package lp_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/work"
)

func TestConditionMatchesDenseAlgebra(t *testing.T) {
	// Coefficients from 1 to 3 are left unscaled.
	m := coveringModel(rand.New(rand.NewPCG(11, 1)), 40, 60, 8)
	p := lp.New(m, new(work.Meter), 1)
	p.Solve(lp.NoLimits)
	basis, cols, position := mat.NewDense(m.NumRows(), m.NumRows(), nil), m.Rows.Transpose(m.NumCols()), 0
	for j := range m.NumCols() {
		if p.ColStatus(j) == lp.Basic {
			index, value := cols.Line(j)
			for e, i := range index {
				basis.Set(int(i), position, value[e])
			}
			position++
		}
	}
	for i := range m.NumRows() {
		if p.RowStatus(i) == lp.Basic {
			basis.Set(i, position, 1)
			position++
		}
	}
	var inverse mat.Dense
	if err := inverse.Inverse(basis); err != nil {
		t.Fatal(err)
	}
	if got, want := p.Condition(), mat.Norm(basis, 2)*mat.Norm(&inverse, 2); math.Abs(got-want) > 1e-9*want {
		t.Errorf("condition %g, want %g", got, want)
	}
}
