package solver_test

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/internal/testmodel"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/heuristic"
)

func everyHeuristic(effort int64) []heuristic.Call {
	calls := make([]heuristic.Call, heuristic.Count)
	for k := range calls {
		calls[k] = heuristic.Call{Heuristic: k, Effort: effort}
	}
	return calls
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

func TestRandomHeuristicsKeepTheOptimum(t *testing.T) {
	params := paramsWith(t, bare()...)
	for seed := range uint64(1500) {
		random := rand.New(rand.NewPCG(seed, 2))
		checkCase(t, seed, testmodel.Generate(seed, testmodel.ShapeOf(seed)), params, func(s *solver.Solver) {
			s.PauseAt(solver.Branching | solver.HeuristicSelection | solver.PrimalSearch)
			switch decision, _ := s.Run(nil); decision {
			case solver.HeuristicSelection:
				calls := everyHeuristic(random.Int64N(50_000))
				random.Shuffle(len(calls), func(a, b int) { calls[a], calls[b] = calls[b], calls[a] })
				must(t, s.RunHeuristics(solver.HeuristicList{Calls: calls[:random.IntN(5)]}))
			case solver.PrimalSearch:
				cols := s.Candidates(true)[:1]
				values := []float64{math.Floor(s.View().X()[cols[0]])}
				must(t, s.Complete(solver.Assignment{Cols: cols, Values: values, SubSolve: seed%2 == 0, Effort: 50_000}))
			default:
				s.Default()
			}
		})
	}
}

// atHeuristics is a solver at its second choice of heuristics, the one after the root's cuts, with two poor solutions.
func atHeuristics(t *testing.T) *solver.Solver {
	t.Helper()
	m := packingModel(3, 8, 40, 30)
	s := solver.New(m, paramsWith(t, "heuristics/effort", 0, "presolving/maxrounds", 0), 1)
	x := make([]float64, m.NumCols())
	must(t, s.AddSolution(x))
	s.PauseAt(solver.HeuristicSelection)
	for round := range 2 {
		if decision, err := s.Run(nil); decision != solver.HeuristicSelection {
			t.Fatalf("decision %v, error %v", decision, err)
		}
		if round == 0 {
			x[0] = 1
			must(t, s.AddSolution(x))
			s.Default()
		}
	}
	return s
}

func TestATrialForetellsTheCallAndKeepsNothing(t *testing.T) {
	s := atHeuristics(t)
	before, calls := s.Stats(), everyHeuristic(2e6)
	trials, err := s.View().TryHeuristics(calls, nil)
	if err != nil || s.Stats() != before {
		t.Fatalf("error %v; statistics %+v, before %+v", err, s.Stats(), before)
	}
	for k, name := range heuristic.Names() {
		c := s.Clone()
		must(t, c.RunHeuristics(solver.HeuristicList{Calls: calls[k : k+1]}))
		_, err := c.Run(nil)
		must(t, err)
		if got := c.HeuristicResults(); len(got) != 1 || got[0] != trials[k] || !got[0].Improved || got[0].Work == 0 {
			t.Errorf("%s: the call gave %+v, the trial %+v", name, got, trials[k])
		}
	}

	tried, plain := s.Clone(), s.Clone()
	must(t, tried.RunHeuristics(solver.HeuristicList{Calls: calls, Trial: true}))
	tried.PauseAt(solver.Finished)
	plain.PauseAt(solver.Finished)
	plain.Default()
	if got, want := play(t, tried, nil), play(t, plain, nil); got != want || !slices.Equal(tried.HeuristicResults(), trials) {
		t.Errorf("after a trial %+v, without %+v", got, want)
	}
}

func TestAListCanStopAtSuccess(t *testing.T) {
	for stop, want := range map[bool]int{true: 1, false: 3} {
		s := atHeuristics(t)
		must(t, s.RunHeuristics(solver.HeuristicList{Calls: everyHeuristic(1e5)[:3], StopAtSuccess: stop}))
		if _, err := s.Run(nil); err != nil || len(s.HeuristicResults()) != want {
			t.Errorf("stop %t: %+v, %v", stop, s.HeuristicResults(), err)
		}
	}
}

func TestThePlanIsWhatTheScheduleStartsWith(t *testing.T) {
	s := solver.New(packingModel(3, 8, 40, 30), paramsWith(t, "presolving/maxrestarts", 0), 1)
	s.PauseAt(solver.HeuristicSelection | solver.Branching)
	planned := 0
	for decision, _ := s.Run(nil); decision != solver.Finished; {
		asked, plan, before := decision, s.View().HeuristicPlan(), s.View().HeuristicStates()
		s.Default()
		decision, _ = s.Run(nil)
		if asked != solver.HeuristicSelection {
			continue
		}
		after := s.View().HeuristicStates()
		if len(plan) == 0 && !slices.EqualFunc(before, after, func(a, b heuristic.State) bool { return a.Calls == b.Calls }) {
			t.Fatal("the plan was empty, but something ran")
		}
		if len(plan) > 0 && after[plan[0].Heuristic].Calls == before[plan[0].Heuristic].Calls {
			t.Fatalf("%+v did not run", plan[0])
		}
		planned += len(plan)
	}
	if planned < 5 {
		t.Errorf("only %d calls were planned", planned)
	}
}

func TestPrimalSearchFollowsItsPlanAndCompletes(t *testing.T) {
	m := packingModel(3, 8, 40, 30)
	solved := solver.New(m, solver.DefaultParams(), 1)
	optimum := play(t, solved, nil).PrimalBound

	s := solver.New(m, paramsWith(t, bare()...), 1)
	s.PauseAt(solver.PrimalSearch)
	s.PlanPrimalSearch(solver.PrimalSearchPlan{Trials: 2, First: 0, Last: 4, Step: 2})
	trials := map[int64]int{}
	play(t, s, func(s *solver.Solver) {
		if depth := s.Stats().Depth; depth > 4 || depth%2 != 0 {
			t.Fatalf("a decision at depth %d", depth)
		}
		trials[s.View().Node().ID]++
		a := solver.Assignment{Effort: 1e8}
		if len(trials) == 1 && trials[1] == 1 {
			point, err := s.View().Reduce(solved.Solution())
			must(t, err)
			a.SubSolve, a.Cols = true, slices.Clone(s.Candidates(true)[:20])
			for _, j := range a.Cols {
				a.Values = append(a.Values, point[j])
			}
		} else if s.Stats().PrimalBound != optimum {
			t.Fatalf("half of the optimum was completed to %g, not %g", s.Stats().PrimalBound, optimum)
		}
		must(t, s.Complete(a))
	})
	for id, count := range trials {
		if count != 2 || len(trials) < 3 {
			t.Errorf("%d decisions at node %d, of %d nodes", count, id, len(trials))
		}
	}
	if pool := s.Solutions(); len(pool) == 0 || !slices.Equal(pool[0], s.Solution()) {
		t.Errorf("the pool %v does not start with the best solution", pool)
	}
}

func TestIllegalPrimalAnswersChangeNothing(t *testing.T) {
	s := atHeuristics(t)
	errs := []error{
		s.RunHeuristics(solver.HeuristicList{Calls: []heuristic.Call{{Heuristic: heuristic.Count}}}),
		s.RunHeuristics(solver.HeuristicList{Calls: []heuristic.Call{{Effort: -1}}}),
		s.Complete(solver.Assignment{}),
	}
	s.PauseAt(solver.PrimalSearch)
	s.Default()
	if decision, _ := s.Run(nil); decision != solver.PrimalSearch {
		t.Fatalf("decision %v", decision)
	}
	errs = append(errs,
		s.RunHeuristics(solver.HeuristicList{}),
		s.Complete(solver.Assignment{Cols: []int32{0}}),
		s.Complete(solver.Assignment{Cols: []int32{-1}, Values: []float64{0}}),
		s.Complete(solver.Assignment{Cols: []int32{0}, Values: []float64{math.NaN()}}))
	for k, err := range errs {
		if !errors.Is(err, solver.ErrIllegalAction) {
			t.Errorf("answer %d: %v", k, err)
		}
	}
	before := s.Stats()
	if decision, _ := s.Run(nil); decision != solver.PrimalSearch || s.Stats() != before {
		t.Errorf("decision %v", decision)
	}
}
