package clique_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/solver/clique"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/work"
)

const binaries = 7

func knapsack(random *rand.Rand) *model.Model {
	m := &model.Model{
		Cost: make([]float64, binaries), Lower: make([]float64, binaries),
		Upper: slices.Repeat([]float64{1}, binaries), Type: slices.Repeat([]model.VarType{model.Integer}, binaries),
		RowLower: []float64{math.Inf(-1)}, RowUpper: []float64{math.Inf(1)},
	}
	var index []int32
	var value []float64
	sign, side := float64(1-2*random.IntN(2)), float64(9+random.IntN(9))
	for j := range binaries {
		a := float64((1 + random.IntN(9)) * (1 - 2*random.IntN(2)))
		index, value, side = append(index, int32(j)), append(value, sign*a), side+min(a, 0)
	}
	m.Rows.Append(index, value)
	if sign > 0 {
		m.RowUpper[0] = side
	} else {
		m.RowLower[0] = -side
	}
	return m
}

// compatible reports, by enumeration, whether some feasible point makes both literals true.
func compatible(row model.Row, a, b clique.Literal) bool {
	x := make([]float64, binaries)
	for bits := range 1 << binaries {
		for j := range x {
			x[j] = float64(bits >> j & 1)
		}
		if sum := row.Activity(x); a.Value(x)+b.Value(x) == 2 && row.Lower <= sum && sum <= row.Upper {
			return true
		}
	}
	return false
}

func TestKnapsackConflictsMatchEnumeration(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 200 {
		m := knapsack(random)
		table := clique.New(m, nil, &work.Meter{})
		for a := range clique.Literal(2 * binaries) {
			for b := range a {
				if table.Adjacent(a, b) == compatible(m.Row(0), a, b) {
					t.Fatalf("row %v: Adjacent(%d, %d) = %v", m.Row(0), a, b, table.Adjacent(a, b))
				}
			}
		}
	}
}

func TestExtraCliquesFollowThoseOfRows(t *testing.T) {
	m := knapsack(rand.New(rand.NewPCG(3, 4)))
	table := clique.New(m, [][]clique.Literal{{9, 0, 4}}, &work.Meter{})
	k := table.FromRows()
	if table.Len() != k+1 || !slices.Equal(table.Clique(k), []clique.Literal{0, 4, 9}) {
		t.Fatalf("%d cliques, the last %v", table.Len(), table.Clique(table.Len()-1))
	}
	if of := table.CliquesOf(9); of[len(of)-1] != int32(k) {
		t.Fatalf("CliquesOf(9) = %v", of)
	}
}
