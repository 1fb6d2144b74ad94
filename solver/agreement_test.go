package solver_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/model/modelfile"
)

var agreementModels = flag.Uint64("agreement.models", 500, "random models on which the techniques must agree with a bare search")

// decimalModel is too large to enumerate, and has data with two decimals, whose sums round. Some columns are switched by
// a binary. A planted point, at which many rows are tight, makes it feasible.
func decimalModel(seed uint64) *model.Model {
	rng := rand.New(rand.NewPCG(seed, 4))
	oneOf := func(values ...float64) float64 { return values[rng.IntN(len(values))] }
	decimal := func(from, to float64) float64 { return math.Round(100*(from+(to-from)*rng.Float64())) / 100 }
	m := new(model.Model)
	var planted []float64
	var binaries []int32
	binaryShare, integerShare := 0.1+0.7*rng.Float64(), rng.Float64()
	for j := range int32(15 + rng.IntN(30)) {
		kind, lower, upper := model.Continuous, oneOf(0, 0, -3), oneOf(3, 10, 100, 1000)
		value := decimal(lower, min(upper, 8))
		if rng.Float64() < binaryShare {
			kind, lower, upper, value, binaries = model.Integer, 0, 1, oneOf(0, 1), append(binaries, j)
		} else if rng.Float64() < integerShare {
			kind, value = model.Integer, math.Round(value)
		}
		m.Type, m.Lower, m.Upper = append(m.Type, kind), append(m.Lower, lower), append(m.Upper, upper)
		m.Cost, planted = append(m.Cost, math.Round(decimal(-20, 20)*float64(1+seed%2*99))/float64(1+seed%2*99)), append(planted, value)
	}
	add := func(row model.Row) {
		m.Rows.Append(row.Index, row.Value)
		m.RowLower, m.RowUpper = append(m.RowLower, row.Lower), append(m.RowUpper, row.Upper)
	}
	for j, kind := range m.Type {
		if kind == model.Continuous && len(binaries) > 0 && rng.IntN(5) < 3 {
			y := binaries[rng.IntN(len(binaries))]
			row := model.Row{Index: []int32{y, int32(j)}, Value: []float64{-oneOf(8, 20, 57.5, 1e3, 1e4), 1}, Lower: math.Inf(-1)}
			if planted[y] = 1; int(y) > j {
				slices.Reverse(row.Index)
				slices.Reverse(row.Value)
			}
			add(row)
		}
	}
	for range 8 + rng.IntN(22) {
		var row model.Row
		style := rng.IntN(3)
		for _, j := range slices.Sorted(slices.Values(rng.Perm(len(planted))[:2+rng.IntN(8)])) {
			if a := [...]float64{oneOf(1, 1, -1), math.Round(decimal(-9, 30)), decimal(-5, 40)}[style]; a != 0 {
				row.Index, row.Value = append(row.Index, int32(j)), append(row.Value, a)
			}
		}
		side := math.Round(1e6*row.Activity(planted)) / 1e6
		switch slack := float64(rng.IntN(9)); rng.IntN(7) {
		case 0:
			row.Lower, row.Upper = side, side
		case 1, 2:
			row.Lower, row.Upper = side-slack, math.Inf(1)
		default:
			row.Lower, row.Upper = math.Inf(-1), side+slack
		}
		add(row)
	}
	return m
}

// expectAgreement compares a default solve with a bare search, whose optimum it tracks.
func expectAgreement(t *testing.T, m *model.Model, seed uint64) (compared bool) {
	t.Helper()
	reference := solver.New(m, paramsWith(t, append(bare(), "conflict/enable", false, "limits/nodes", 3000)...), seed)
	want := play(t, reference, nil)
	if want.Status == solver.NodeLimit {
		return false
	}
	// Without heuristics the incumbent comes late, and a wrong reduction has longer to show.
	s := solver.New(m, paramsWith(t, "heuristics/effort", 0.1*float64(seed/2%2)), seed)
	if err := s.Track(reference.Solution()); err != nil {
		t.Fatalf("seed %d: %v after %v", seed, err, want.Status)
	}
	if _, err := s.Run(nil); err != nil || gapBetween(s.Stats().PrimalBound, want.PrimalBound) > 1e-6 {
		t.Errorf("seed %d: %.10g, want %.10g; error: %v", seed, s.Stats().PrimalBound, want.PrimalBound, err)
	}
	return true
}

func TestTechniquesAgreeWithABareSearch(t *testing.T) {
	compared := uint64(0)
	for seed := range *agreementModels {
		if expectAgreement(t, decimalModel(seed), seed) {
			compared++
		}
	}
	if 10*compared < 9**agreementModels {
		t.Errorf("the bare search finished only %d models", compared)
	}
}

func TestRoundingNoiseFixesNoColumn(t *testing.T) {
	m, err := modelfile.Read("testdata/cancellation.mps")
	if err != nil || !expectAgreement(t, m, 0) {
		t.Fatal("no comparison: ", err)
	}
}
