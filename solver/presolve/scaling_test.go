package presolve_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/internal/testmodel"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/presolve"
	"github.com/branchwork/branchwork/solver/work"
)

// rescale multiplies the rows and continuous columns of m, in place, by numbers that binary fractions cannot hold. It
// returns the factors that a point's values take.
func rescale(m *model.Model, random *rand.Rand) []float64 {
	factor := func(least, most int) float64 {
		return float64(1+random.IntN(29)) / 7 * math.Pow10(least+random.IntN(most-least+1))
	}
	factors := slices.Repeat([]float64{1}, m.NumCols())
	for j, kind := range m.Type {
		if kind == model.Continuous {
			factors[j] = factor(-2, 2)
			m.Lower[j], m.Upper[j], m.Cost[j] = m.Lower[j]*factors[j], m.Upper[j]*factors[j], m.Cost[j]/factors[j]
		}
	}
	for i := range m.NumRows() {
		row, scale := m.Row(i), factor(-2, 4)
		m.RowLower[i], m.RowUpper[i] = row.Lower*scale, row.Upper*scale
		for k, j := range row.Index {
			row.Value[k] *= scale / factors[j]
		}
	}
	return factors
}

func TestRoundingErrorsLoseNoFeasiblePoint(t *testing.T) {
	for seed := range 2 * *numSeeds {
		m := structured(seed)
		points := testmodel.FeasiblePoints(m)
		factors := rescale(m, rand.New(rand.NewPCG(seed, 5)))
		for _, x := range points {
			for j := range x {
				x[j] *= factors[j]
			}
			r := presolve.Run(m, defaults(), &work.Meter{}, x)
			if r.Verdict == presolve.InfeasibleOrUnbounded && testmodel.Solve(structured(seed)).Status == testmodel.Unbounded {
				break
			}
			if r.TrackError != nil {
				t.Fatalf("seed %d: %v\n%+v", seed, r.TrackError, m)
			}
			if err := m.Check(r.Postsolve(r.Tracked)); err != nil {
				t.Fatalf("seed %d: %v\n%+v", seed, err, m)
			}
		}
	}
}
