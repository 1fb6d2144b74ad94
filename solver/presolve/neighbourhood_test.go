package presolve_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/internal/corpus"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/presolve"
	"github.com/branchwork/branchwork/solver/work"
)

// someSolution searches briefly without presolve.
func someSolution(t *testing.T, m *model.Model) []float64 {
	t.Helper()
	params := solver.DefaultParams()
	params.Presolve.MaxRounds, params.Limits.Work = 0, *searchWork
	s := solver.New(m, params, 0)
	if _, err := s.Run(nil); err != nil {
		t.Fatal(err)
	}
	if s.Solution() == nil {
		t.Skip("no solution within the work limit")
	}
	return s.Solution()
}

// Restarts and sub-solves fix many columns, which sets off far longer chains of reductions than a model does by itself.
func TestNeighbourhoodsKeepTheirCentre(t *testing.T) {
	forModels(t, "miplib", 3000, func(t *testing.T, _ corpus.Answer, m *model.Model) {
		x := someSolution(t, m)
		for seed := range *numSeeds / 20 {
			random := rand.New(rand.NewPCG(seed, 9))
			sub, share := *m, random.Float64()
			sub.Lower, sub.Upper = slices.Clone(m.Lower), slices.Clone(m.Upper)
			for j, kind := range m.Type {
				if kind == model.Integer && random.Float64() < share {
					sub.Lower[j], sub.Upper[j] = math.Round(x[j]), math.Round(x[j])
				}
			}
			r := presolve.Run(&sub, defaults(), &work.Meter{}, x)
			if r.TrackError != nil {
				t.Fatalf("seed %d: %v", seed, r.TrackError)
			}
			back := r.Postsolve(r.Tracked)
			if err := sub.Check(back); err != nil || !near(m.Sense.Sign()*m.Objective(back), r.Model.Objective(r.Tracked)) {
				t.Fatalf("seed %d: objective %v after postsolve; checker: %v", seed, m.Objective(back), err)
			}
		}
	})
}
