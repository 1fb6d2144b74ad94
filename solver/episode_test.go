package solver_test

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/branchwork/branchwork/internal/testmodel"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/branch"
	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/tree"
)

// packingModel maximises over binaries under random knapsack rows of the given length, and needs a real tree.
func packingModel(seed uint64, rows, cols, length int) *model.Model {
	rng := rand.New(rand.NewPCG(seed, 2))
	m := &model.Model{
		Sense: model.Maximize, Offset: 3, Lower: make([]float64, cols), Upper: slices.Repeat([]float64{1}, cols),
		Type: slices.Repeat([]model.VarType{model.Integer}, cols),
	}
	for range cols {
		m.Cost = append(m.Cost, float64(50+rng.IntN(50)))
	}
	for range rows {
		picked, side := rng.Perm(cols)[:length], 0.0
		slices.Sort(picked)
		for _, j := range picked {
			a := float64(10 + rng.IntN(40))
			m.Rows.Index, m.Rows.Value, side = append(m.Rows.Index, int32(j)), append(m.Rows.Value, a), side+a
		}
		m.Rows.EndLine()
		m.RowLower, m.RowUpper = append(m.RowLower, math.Inf(-1)), append(m.RowUpper, math.Floor(side/2))
	}
	return m
}

const treeDecisions = solver.Branching | solver.NodeSelection

// answer plays an action that depends on the state alone: the rule's, or a pseudo-random one.
func answer(tb testing.TB, s *solver.Solver, decision solver.Decision) {
	tb.Helper()
	var err error
	switch pick := int(s.Stats().Work / 7); {
	case pick%3 == 0:
		s.Default()
	case decision == solver.Branching:
		err = s.Branch(int(s.Candidates(false)[pick%len(s.Candidates(false))]))
	default:
		open := slices.Collect(s.View().OpenNodes().All())
		err = s.SelectNode(open[pick%len(open)].ID)
	}
	if err != nil {
		tb.Fatal(err)
	}
}

// transcript plays up to so many decisions and hashes all that they show. The meddler may replace the solver.
func transcript(tb testing.TB, s *solver.Solver, steps int, meddle func(*solver.Solver, solver.Decision) *solver.Solver) string {
	tb.Helper()
	digest := sha256.New()
	s.PauseAt(treeDecisions)
	for range steps {
		decision, err := s.Run(nil)
		if err != nil {
			tb.Fatal(err)
		}
		if decision == solver.Finished {
			break
		}
		if meddle != nil {
			s = meddle(s, decision)
		}
		describe(digest, s)
		answer(tb, s, decision)
	}
	return fmt.Sprintf("%x", digest.Sum(nil))
}

func describe(digest hash.Hash, s *solver.Solver) {
	stats, v := s.Stats(), s.View()
	stats.Memory = 0
	fmt.Fprintln(digest, stats, v.X(), v.Duals(), v.Lower(), v.Upper(), v.ColAges(), v.RowAges(), s.Solution())
}

// Dense rows use the explicit inverse, and many short ones the LU factorisation.
func episodeModels() []*model.Model {
	return []*model.Model{packingModel(1, 25, 60, 30), packingModel(2, 330, 300, 4)}
}

func lookAtEverything(tb testing.TB, s *solver.Solver, decision solver.Decision) {
	tb.Helper()
	v := s.View()
	if decision == solver.NodeSelection {
		_, err := v.NodeChoice(tree.DepthFirst)
		if err != nil || !errors.Is(s.SelectNode(-1), solver.ErrIllegalAction) {
			tb.Fatal("node selection: ", err)
		}
		return
	}
	cols := s.Candidates(true)[:3]
	_, choiceErr := v.BranchingChoice(branch.Reliability, make([]float64, len(s.Candidates(false))), nil)
	_, conditionErr := v.BasisCondition(nil)
	err := errors.Join(choiceErr, conditionErr, v.StrongBranchingScores(cols, make([]float64, len(cols)), nil))
	if err != nil || !errors.Is(s.Branch(-1), solver.ErrIllegalAction) {
		tb.Fatal("branching: ", err)
	}
	s.Checkpoint()
}

func TestLookingAndCloningChangeNothing(t *testing.T) {
	const steps = 60
	for _, m := range episodeModels() {
		start := func(seed uint64) *solver.Solver { return solver.New(m, solver.DefaultParams(), seed) }
		want := transcript(t, start(1), steps, nil)
		meddlers := map[string]func(*solver.Solver, solver.Decision) *solver.Solver{
			"looking": func(s *solver.Solver, d solver.Decision) *solver.Solver {
				lookAtEverything(t, s, d)
				return s
			},
			"playing on in a clone": func(s *solver.Solver, _ solver.Decision) *solver.Solver {
				transcript(t, s.Clone(), 3, nil)
				return s
			},
			"moving to a clone": func(s *solver.Solver, _ solver.Decision) *solver.Solver {
				clone := s.Clone()
				transcript(t, s, 3, nil)
				return clone
			},
		}
		for name, meddle := range meddlers {
			if transcript(t, start(1), steps, meddle) != want {
				t.Errorf("%s changes the episode on %d rows", name, m.NumRows())
			}
		}
		if transcript(t, start(2), steps, nil) == want {
			t.Errorf("the seed changes nothing on %d rows", m.NumRows())
		}
	}
}

// The kernels are chosen as a process starts, so the test runs itself again with each set.
func TestEveryKernelSetGivesTheSameEpisode(t *testing.T) {
	const child = "BRANCHWORK_TEST_CHILD"
	var digests []string
	for _, m := range episodeModels() {
		digests = append(digests, transcript(t, solver.New(m, solver.DefaultParams(), 1), 40, nil))
	}
	if os.Getenv(child) != "" {
		t.Log(digests, lp.Kernels())
		return
	}
	for setting, kernels := range map[string]string{"cpu.avx512f=off": "", "cpu.avx2=off": "portable"} {
		command := exec.CommandContext(t.Context(), os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
		command.Env = append(os.Environ(), child+"=1", "GODEBUG="+setting)
		output, err := command.Output()
		if err != nil || !strings.Contains(string(output), fmt.Sprint(digests)+" "+kernels) || strings.Contains(string(output), "avx512\n") {
			t.Errorf("with %s: %v\n%s\nwant %v", setting, err, output, digests)
		}
	}
}

func TestDefaultAnswersGiveTheTreeOfAPlainSolve(t *testing.T) {
	m := packingModel(3, 8, 40, 30)
	plain, paused := solver.New(m, solver.DefaultParams(), 5), solver.New(m, solver.DefaultParams(), 5)
	paused.PauseAt(math.MaxUint8)
	if want, got := play(t, plain, nil), play(t, paused, (*solver.Solver).Default); got != want || want.Nodes < 10 {
		t.Errorf("with default answers %+v, without %+v", got, want)
	}
}

func TestExpertsNameWhatTheRulesDo(t *testing.T) {
	for k, rule := range branch.Rules() {
		nodeRule := tree.Rules()[k%len(tree.Rules())]
		s := solver.New(packingModel(3, 8, 40, 30), paramsWith(t, "branching/rule", rule, "nodeselection/rule", nodeRule), 5)
		s.PauseAt(treeDecisions)
		s.KeepChronicle()
		checked := 0
		for decision, _ := s.Run(nil); decision != solver.Finished && checked < 40; {
			seen, asked, fair := s.Events().Len(), decision, s.Stats().FairNodes-s.Stats().Nodes
			var col int32
			var id int64
			if scores := make([]float64, len(s.Candidates(false))); decision == solver.Branching {
				col, _ = s.View().BranchingChoice(rule, scores, nil)
				if at := slices.Index(s.Candidates(false), col); scores[at] != slices.Max(scores) {
					t.Fatalf("%s chooses a score of %g among %v", rule, scores[at], scores)
				}
			} else {
				id, _ = s.View().NodeChoice(nodeRule)
			}
			s.Default()
			decision, _ = s.Run(nil)
			if asked == solver.NodeSelection && s.Events().At(seen).ID != id {
				t.Fatalf("%s visits node %d, its expert says %d", nodeRule, s.Events().At(seen).ID, id)
			}
			if asked == solver.Branching && s.Stats().FairNodes-s.Stats().Nodes == fair {
				if checked++; s.Events().At(seen+1).Col != col {
					t.Fatalf("%s branches on %d, its expert says %d", rule, s.Events().At(seen+1).Col, col)
				}
			}
		}
		if checked == 0 {
			t.Errorf("%s never branched", rule)
		}
	}
}

func TestTheOracleLeadsToTheOptimum(t *testing.T) {
	m := packingModel(3, 8, 40, 30)
	solved := solver.New(m, solver.DefaultParams(), 1)
	optimum := play(t, solved, nil).PrimalBound
	s := solver.New(m, paramsWith(t, "heuristics/effort", 0), 1)
	s.PauseAt(solver.NodeSelection)
	play(t, s, func(s *solver.Solver) {
		if s.Stats().PrimalBound == optimum {
			s.PauseAt(solver.Finished)
			s.Default()
			return
		}
		point, err := s.View().Reduce(solved.Solution())
		id := s.View().OracleNode(point)
		if err != nil || s.SelectNode(id) != nil || s.View().OpenNodes().Find(id).Parent.ID != s.View().Node().ID {
			t.Fatalf("the oracle's node %d is no child of the last: %v", id, err)
		}
	})
}

func TestTheChronicleAccountsForEveryNode(t *testing.T) {
	s := solver.New(packingModel(3, 8, 40, 30), paramsWith(t, "presolving/maxrestarts", 0), 1)
	s.KeepChronicle()
	stats, records := play(t, s, nil), tree.Records(s.Events())
	visited, children := int64(0), map[int64]int{}
	for _, r := range records {
		children[r.Parent]++
		if r.Visit > 0 {
			visited++
		}
		if r.State < tree.Branched || (r.Visit == 0) != (r.State == tree.Pruned) {
			t.Errorf("node %d ends as %v, visit %d", r.ID, r.State, r.Visit)
		}
	}
	for _, r := range records {
		if (r.State == tree.Branched) != (children[r.ID] == 2) {
			t.Errorf("node %d is %v with %d children", r.ID, r.State, children[r.ID])
		}
	}
	if visited != stats.Nodes || records[0].Size != int64(len(records)) {
		t.Errorf("%d of %d nodes visited; the root's subtree has %d of %d", visited, stats.Nodes, records[0].Size, len(records))
	}
	changes := slices.Collect(s.BoundChanges().From(0))
	for k, c := range changes[1:] {
		if c.PrimalBound < changes[k].PrimalBound || c.DualBound > changes[k].DualBound || c.Work < changes[k].Work {
			t.Errorf("%+v follows %+v", c, changes[k])
		}
	}
	if last := changes[len(changes)-1]; last.PrimalBound != stats.PrimalBound || last.DualBound != stats.DualBound {
		t.Errorf("the last change is %+v", last)
	}
}

func TestACheckpointResumesToTheOptimum(t *testing.T) {
	resumed := 0
	check := func(m *model.Model, params solver.Params, every int) {
		want := play(t, solver.New(m, params, 1), nil)
		s, step := solver.New(m, params, 1), 0
		s.PauseAt(treeDecisions)
		resume := func(s *solver.Solver) {
			r, err := solver.Resume(m, params, 2, s.Checkpoint())
			if err != nil {
				t.Fatal(err)
			}
			if got := play(t, r, nil); got.Status != want.Status || gapBetween(got.PrimalBound, want.PrimalBound) > 1e-6 {
				t.Fatalf("resumed at step %d: %v %g, want %v %g", step, got.Status, got.PrimalBound, want.Status, want.PrimalBound)
			}
			resumed++
		}
		play(t, s, func(s *solver.Solver) {
			if step++; step%every == 0 {
				resume(s)
			}
			s.Default()
		})
		resume(s)
	}
	check(packingModel(3, 8, 40, 30), paramsWith(t, "heuristics/effort", 0), 50)
	for seed := range uint64(1000) {
		m := testmodel.Generate(seed, testmodel.Shape{Mixed: seed%2 == 0}).Model
		check(m, paramsWith(t, "heuristics/effort", 0, "separating/maxroundsroot", 0, "presolving/maxrounds", 1), 1)
	}
	if resumed < 1050 {
		t.Errorf("only %d checkpoints", resumed)
	}
}

func gapBetween(a, b float64) float64 {
	if a == b {
		return 0
	}
	return math.Abs(a-b) / max(1, math.Abs(b))
}
