package env_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/internal/testmodel"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
)

// playCuts plays an episode to its end, and returns the final statistics without the time, and the number of steps.
func playCuts(t *testing.T, e *env.Environment, m *model.Model, agent func(env.Transition) env.Action) (solver.Stats, int) {
	t.Helper()
	e.Seed(1)
	now, err := e.Reset(t.Context(), m)
	steps := 0
	for ; err == nil && !now.Done; steps++ {
		now, err = e.Step(t.Context(), agent(now))
	}
	testenv.Must(t, err)
	stats := e.Progress().Stats
	stats.Time = 0
	return stats, steps
}

func byDefault(env.Transition) env.Action { return env.Default() }

func TestDefaultWeightsGiveTheTreeOfSolve(t *testing.T) {
	m := testenv.Auction(t)
	with := func(dynamics ...env.Dynamics) *env.Environment {
		e := env.New(dynamics...)
		e.Params.Cuts.Adaptive, e.Params.Cuts.Root.Rounds, e.Params.Cuts.Tree.Rounds = false, 3, 1
		return e
	}
	want, _ := playCuts(t, with(), m, byDefault)
	weigh := func(env.Transition) env.Action { return env.WeighCuts(solver.DefaultParams().Cuts.Weights) }
	atRoot, rootSteps := playCuts(t, with(&env.CutSelection{}), m, weigh)
	inTree, treeSteps := playCuts(t, with(&env.CutSelection{InTree: true}), m, weigh)
	if atRoot != want || inTree != want {
		t.Errorf("got %+v and %+v, want %+v", atRoot, inTree, want)
	}
	if rootSteps < 3 || treeSteps <= rootSteps {
		t.Errorf("%d steps at the root, %d with the tree", rootSteps, treeSteps)
	}
}

func TestIllegalCutActionsChangeNothing(t *testing.T) {
	m := testenv.Auction(t)
	for _, d := range []env.Dynamics{&env.CutSelection{}, &env.GomoryCuts{MaxCuts: 5}} {
		want, _ := playCuts(t, env.New(d), m, byDefault)
		e := env.New(d)
		got, steps := playCuts(t, e, m, func(now env.Transition) env.Action {
			for _, action := range []env.Action{
				env.Pick(-1), env.Pick(int64(len(now.Actions))), env.Pick(0, 0), {Values: []float64{1, 0, 0}},
				{Values: []float64{1, 0, 0, math.NaN()}}, {Values: []float64{1, -1, 0, 0}},
				{Indices: []int64{0}, Values: []float64{1, 0, 0, 0}},
			} {
				if _, err := e.Step(t.Context(), action); !errors.Is(err, solver.ErrIllegalAction) {
					t.Fatalf("%s: %+v gave %v", d.Name(), action, err)
				}
			}
			return env.Default()
		})
		if got != want || steps == 0 {
			t.Errorf("%s: got %+v after %d steps, want %+v", d.Name(), got, steps, want)
		}
	}
}

func TestRandomCutsKeepTheOptimum(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var selections, gomorySteps, solvedByLoop int
	for seed := range uint64(1000) {
		c := testmodel.Generate(seed, testmodel.ShapeOf(seed))
		if c.Status != testmodel.Optimal {
			continue
		}
		e := env.New(&env.CutSelection{InTree: true})
		e.Params.Presolve.MaxRounds, e.Params.Cuts.Adaptive, e.Params.Cuts.Root.Rounds = 0, false, 2
		stats, steps := playCuts(t, e, c.Model, func(now env.Transition) env.Action {
			order := slices.Clone(now.Actions)
			random.Shuffle(len(order), func(a, b int) { order[a], order[b] = order[b], order[a] })
			return env.Pick(order[:random.IntN(len(order)+1)]...)
		})
		if selections += steps; stats.Status != solver.Optimal || !c.Accepts(stats.PrimalBound) {
			t.Fatalf("seed %d: cut selection ended with %+v, want %v", seed, stats, c.Objective)
		}

		const maxCuts = 20
		stats, steps = playCuts(t, env.New(&env.GomoryCuts{MaxCuts: maxCuts}), c.Model, func(now env.Transition) env.Action {
			return env.Pick(now.Actions[random.IntN(len(now.Actions))])
		})
		gomorySteps += steps
		overshoot := c.Model.Sense.Sign() * (stats.DualBound - c.Objective)
		switch {
		case stats.Status == solver.Optimal && c.Accepts(stats.PrimalBound):
			solvedByLoop += min(steps, 1)
		case stats.Status != solver.CutLimit || overshoot > 1e-6*max(1, math.Abs(c.Objective)):
			t.Fatalf("seed %d: the Gomory loop ended with %+v, want %v", seed, stats, c.Objective)
		}
		if steps > maxCuts {
			t.Fatalf("seed %d: %d cuts", seed, steps)
		}
	}
	if selections < 100 || gomorySteps < 100 || solvedByLoop < 50 {
		t.Errorf("only %d selections, %d Gomory steps and %d models solved by them", selections, gomorySteps, solvedByLoop)
	}
}
