package savefile_test

import (
	"context"
	"errors"
	"math"
	"os"
	"reflect"
	"testing"
	"time"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/env/savefile"
	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/internal/testmodel"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
)

func joint() *env.Environment { return env.New(&env.Branching{}, &env.NodeSelection{}) }

// saveAfter takes the first action at up to the given number of decisions, and returns the file.
func saveAfter(tb testing.TB, e *env.Environment, m *model.Model, steps int) []byte {
	tb.Helper()
	transition, err := e.Reset(tb.Context(), m)
	for ; err == nil && steps > 0 && !transition.Done; steps-- {
		transition, err = e.Step(tb.Context(), env.Pick(transition.Actions[0]))
	}
	testenv.Must(tb, err)
	return save(tb, e)
}

func save(tb testing.TB, e *env.Environment) []byte {
	tb.Helper()
	saved, err := e.Save(tb.Context())
	testenv.Must(tb, err)
	content, err := savefile.Encode(saved)
	testenv.Must(tb, err)
	return content
}

// finish restores the episode, after damage to it, and lets the solver end it.
func finish(t *testing.T, content []byte, damage func(*env.Saved)) (stats solver.Stats, exact bool) {
	t.Helper()
	saved, err := savefile.Decode(content)
	testenv.Must(t, err)
	if damage != nil {
		damage(saved)
	}
	e := joint()
	transition, exact, err := e.Restore(t.Context(), saved)
	if err == nil && !transition.Done {
		_, err = e.Step(t.Context(), env.Finish())
	}
	testenv.Must(t, err)
	return e.Progress().Stats, exact
}

// The file stays as version 1 wrote it. SCIP gives the optimum of its model, an auction.
func TestAFileOfVersion1StillOpens(t *testing.T) {
	content, err := os.ReadFile("testdata/version1.episode")
	testenv.Must(t, err)
	for _, damage := range []func(*env.Saved){nil, func(s *env.Saved) { s.Journal = nil }} {
		if got, _ := finish(t, content, damage); got.Status != solver.Optimal || math.Abs(got.PrimalBound-4632) > 1e-6 {
			t.Errorf("%v at %v", got.Status, got.PrimalBound)
		}
	}
}

// Another version of the solver shows as a journal whose work does not match.
func TestTheMeaningAloneReachesTheOptimum(t *testing.T) {
	resumed := 0
	for seed := range uint64(400) {
		want, e := testmodel.Generate(seed, testmodel.ShapeOf(seed)), joint()
		e.Params = testenv.Bare(t)
		testenv.Must(t, e.Params.Table().Set("presolving/maxrounds", -int(seed%2)))
		got, exact := finish(t, saveAfter(t, e, want.Model, 1+int(seed%5)), func(s *env.Saved) {
			if len(s.Journal) > 0 {
				s.Journal[0].Work++
			}
		})
		if got.Status.String() != string(want.Status) || want.Status == testmodel.Optimal && !want.Accepts(got.PrimalBound) {
			t.Fatalf("seed %d: %v at %v, want %v at %v", seed, got.Status, got.PrimalBound, want.Status, want.Objective)
		}
		if !exact {
			resumed++
		}
	}
	if resumed < 30 {
		t.Errorf("only %d episodes were resumed", resumed)
	}
}

func TestAReplayEndsWhereTheClockDid(t *testing.T) {
	endless := testenv.Generate(t, "indset", testenv.Settings{"n_nodes": 2000})
	for _, want := range []solver.Status{solver.TimeLimit, solver.Interrupted} {
		e, patience := env.New(), 20*time.Millisecond
		if want == solver.TimeLimit {
			e.Params.Limits.Seconds, patience = patience.Seconds(), time.Hour
		}
		ctx, cancel := context.WithTimeout(t.Context(), patience)
		_, err := e.Reset(ctx, endless)
		cancel()
		testenv.Must(t, err)
		saved, err := savefile.Decode(save(t, e))
		testenv.Must(t, err)
		restored := env.New()
		last, exact, err := restored.Restore(t.Context(), saved)
		if got := restored.Progress(); err != nil || !exact || !last.Done || got.Status != want || got.Work != e.Progress().Work {
			t.Errorf("restored to %+v (exact: %v, error: %v) from %+v", got.Stats, exact, err, e.Progress().Stats)
		}
	}
}

func TestDamageIsRefused(t *testing.T) {
	content := saveAfter(t, joint(), testmodel.Random(1, testmodel.Shape{}), 0)
	want, err := savefile.Decode(content)
	testenv.Must(t, err)
	for at := range content {
		if _, err := savefile.Decode(content[:at]); !errors.Is(err, savefile.ErrInvalid) {
			t.Fatalf("the first %d bytes give %v", at, err)
		}
		content[at] ^= 4
		// A few bits, such as those of gzip's time stamp, carry nothing.
		if saved, err := savefile.Decode(content); err == nil && !reflect.DeepEqual(saved, want) {
			t.Fatalf("a change of byte %d passes", at)
		}
		content[at] ^= 4
	}
}
