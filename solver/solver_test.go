package solver_test

import (
	"math/rand/v2"
	"testing"

	"github.com/branchwork/branchwork/internal/testmodel"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/branch"
)

// paramsWith is the defaults, but for the given pairs of name and value.
func paramsWith(tb testing.TB, settings ...any) solver.Params {
	tb.Helper()
	params := solver.DefaultParams()
	for k := 0; k < len(settings); k += 2 {
		name, _ := settings[k].(string)
		if err := params.Table().Set(name, settings[k+1]); err != nil {
			tb.Fatal(err)
		}
	}
	return params
}

// play runs a solver to its end, and lets the agent answer each decision.
func play(tb testing.TB, s *solver.Solver, agent func(*solver.Solver)) solver.Stats {
	tb.Helper()
	for {
		decision, err := s.Run(nil)
		if err != nil {
			tb.Fatal(err)
		}
		if decision == solver.Finished {
			return s.Stats()
		}
		agent(s)
	}
}

func randomBranching(tb testing.TB, seed uint64, pseudo bool) func(*solver.Solver) {
	rng := rand.New(rand.NewPCG(seed, 1))
	return func(s *solver.Solver) {
		candidates := s.Candidates(pseudo)
		if err := s.Branch(int(candidates[rng.IntN(len(candidates))])); err != nil {
			tb.Fatal(err)
		}
	}
}

// checkCase solves a case with its optimum tracked. An agent, if there is one, does the branching.
func checkCase(t *testing.T, seed uint64, c testmodel.Case, params solver.Params, agent func(*solver.Solver)) {
	t.Helper()
	defer func() {
		if t.Failed() {
			t.Logf("seed %d", seed)
		}
	}()
	s := solver.New(c.Model, params, seed)
	if c.Status == testmodel.Optimal {
		if err := s.Track(c.Optima[0]); err != nil {
			t.Fatal(err)
		}
	}
	if agent != nil {
		s.PauseAt(solver.Branching)
	}
	stats := play(t, s, agent)
	if stats.Status.String() != string(c.Status) {
		t.Fatalf("status %v, want %v", stats.Status, c.Status)
	}
	if c.Status != testmodel.Optimal {
		return
	}
	if !c.Accepts(stats.PrimalBound) || stats.DualBound != stats.PrimalBound {
		t.Fatalf("bounds %.10g and %.10g, want %.10g", stats.PrimalBound, stats.DualBound, c.Objective)
	}
	if x := s.Solution(); c.Model.Check(x) != nil || c.Model.Objective(x) != stats.PrimalBound {
		t.Fatalf("the solution %v does not bear out the objective", x)
	}
}

// bare leaves the work to the tree, which presolve, cuts and heuristics would do on models this small.
func bare() []any {
	return []any{"presolving/maxrounds", 0, "separating/enabled", false, "heuristics/effort", 0, "limits/nodes", 100_000}
}

func TestRandomModelsMatchEnumeration(t *testing.T) {
	setups := map[string]solver.Params{
		"default":     paramsWith(t, "limits/nodes", 100_000),
		"no presolve": paramsWith(t, "presolving/maxrounds", 0, "limits/nodes", 100_000),
		"depth first": paramsWith(t, append(bare(), "nodeselection/rule", "dfs")...),
		"best bound":  paramsWith(t, append(bare(), "nodeselection/rule", "bfs")...),
	}
	for _, rule := range branch.Rules() {
		setups[rule] = paramsWith(t, append(bare(), "branching/rule", rule)...)
	}
	cases := make([]testmodel.Case, 3000)
	for seed := range cases {
		cases[seed] = testmodel.Generate(uint64(seed), testmodel.ShapeOf(uint64(seed)))
	}
	for name, params := range setups {
		t.Run(name, func(t *testing.T) {
			for seed, c := range cases {
				checkCase(t, uint64(seed), c, params, nil)
			}
		})
	}
	for name, pseudo := range map[string]bool{"random actions": false, "random pseudo actions": true} {
		t.Run(name, func(t *testing.T) {
			for seed, c := range cases {
				checkCase(t, uint64(seed), c, setups[branch.Reliability], randomBranching(t, uint64(seed), pseudo))
			}
		})
	}
}
