package presolve_test

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/branchwork/branchwork/internal/testmodel"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/param"
	"github.com/branchwork/branchwork/solver/presolve"
	"github.com/branchwork/branchwork/solver/work"
)

var (
	numSeeds    = flag.Uint64("seeds", 400, "random models in each test")
	wholeCorpus = flag.Bool("whole", false, "test the large models of the corpus too")
	searchWork  = flag.Int64("search", 3e7, "work units for finding a solution of a corpus model")
)

func defaults() presolve.Settings {
	var settings presolve.Settings
	var table param.Table
	settings.Declare(&table)
	table.Reset()
	return settings
}

// sample is a model with what enumeration says about it.
type sample struct {
	testmodel.Case
	points [][]float64
}

func sampleOf(seed uint64) sample {
	if seed%2 == 0 {
		c := testmodel.Generate(seed/2, testmodel.ShapeOf(seed/2))
		return sample{c, testmodel.FeasiblePoints(c.Model)}
	}
	m := structured(seed / 2)
	truth := testmodel.Solve(m)
	return sample{testmodel.Case{Model: m, Truth: truth, Loose: truth.Objective}, testmodel.FeasiblePoints(m)}
}

func (s sample) presolve(settings presolve.Settings, meter *work.Meter) *presolve.Result {
	if s.Status != testmodel.Optimal {
		return presolve.Run(s.Model, settings, meter, nil)
	}
	return presolve.Run(s.Model, settings, meter, s.Optima[0])
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-6*max(1, math.Abs(a)) }

// verify checks both promises of presolve on every feasible point.
func (s sample) verify(r *presolve.Result) error {
	switch {
	case r.TrackError != nil:
		return r.TrackError
	case r.Verdict == presolve.Infeasible && s.Status != testmodel.Infeasible,
		r.Verdict == presolve.InfeasibleOrUnbounded && s.Status == testmodel.Optimal:
		return fmt.Errorf("verdict %d on a model that is %s", r.Verdict, s.Status)
	case r.Verdict != presolve.Reduced:
		return nil
	}
	sign := s.Model.Sense.Sign()
	for _, x := range s.points {
		moved := r.Forward(x)
		if err := errors.Join(r.Model.Check(moved), findingsHold(r, moved)); err != nil {
			return fmt.Errorf("forward of %v: %w", x, err)
		}
		if before, after := sign*s.Model.Objective(x), r.Model.Objective(moved); after > before && !near(before, after) {
			return fmt.Errorf("forward of %v raises the objective from %g to %g", x, before, after)
		}
	}
	reduced := testmodel.Solve(r.Model)
	if reduced.Status == testmodel.Infeasible || reduced.Status == testmodel.Optimal && !s.Accepts(sign*reduced.Objective) {
		reduced = testmodel.SolveWithin(r.Model, 1e-9)
	}
	if reduced.Status != s.Status || s.Status == testmodel.Optimal && !s.Accepts(sign*reduced.Objective) {
		return fmt.Errorf("%s at %g, want %s at %g", reduced.Status, sign*reduced.Objective, s.Status, s.Objective)
	}
	for _, x := range testmodel.FeasiblePoints(r.Model) {
		original := r.Postsolve(x)
		if err := errors.Join(s.Model.Check(original), findingsHold(r, x)); err != nil {
			return fmt.Errorf("postsolve of %v: %w", x, err)
		}
		if got, want := sign*s.Model.Objective(original), r.Model.Objective(x); !near(got, want) {
			return fmt.Errorf("postsolve of %v has objective %g, want %g", x, got, want)
		}
	}
	return nil
}

func findingsHold(r *presolve.Result, x []float64) error {
	for j, kind := range r.Model.Type {
		if kind == model.ImpliedInteger && !near(x[j], math.Round(x[j])) {
			return fmt.Errorf("implied integer %d is %g", j, x[j])
		}
	}
	for k := range r.Cliques.Len() {
		sum := 0.0
		for _, l := range r.Cliques.Clique(k) {
			sum += l.Value(x)
		}
		if sum > 1.5 {
			return fmt.Errorf("clique %v is violated", r.Cliques.Clique(k))
		}
	}
	for _, implied := range r.Implications {
		if v := x[implied.Col]; implied.If.Value(x) > 0.5 && implied.Upper == (v > implied.Bound) && !near(v, implied.Bound) {
			return fmt.Errorf("implication %+v is violated", implied)
		}
	}
	return nil
}

func forSamples(t *testing.T, check func(t *testing.T, s sample)) {
	t.Helper()
	for seed := range *numSeeds {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { check(t, sampleOf(seed)) })
	}
}

func (s sample) mustVerify(t *testing.T, label string, r *presolve.Result) {
	t.Helper()
	if err := s.verify(r); err != nil {
		t.Fatalf("%s: %v\noriginal %+v\nreduced %+v\n%v", label, err, s.Model, r.Model, r.Tallies)
	}
}

func TestEachTechniqueAloneAgreesWithEnumeration(t *testing.T) {
	gains := map[string]int64{}
	forSamples(t, func(t *testing.T, s sample) {
		for k := range defaults().Enabled {
			settings := presolve.Settings{MaxRounds: -1, Effort: 1}
			settings.Enabled[k] = true
			r := s.presolve(settings, &work.Meter{})
			if gains[r.Tallies[k].Name] += r.Tallies[k].Gain; r.Tallies[k].Gain > 0 || r.Verdict != presolve.Reduced {
				s.mustVerify(t, r.Tallies[k].Name, r)
			}
		}
	})
	for name, gain := range gains {
		if gain == 0 {
			t.Errorf("no model exercises %s", name)
		}
	}
}

func TestTechniquesTogetherAgreeWithEnumeration(t *testing.T) {
	forSamples(t, func(t *testing.T, s sample) {
		off, slowOnly := defaults(), defaults()
		off.MaxRounds = 0
		// Without the fast techniques more is left for the others.
		for k := range 8 {
			slowOnly.Enabled[k] = false
		}
		for label, settings := range map[string]presolve.Settings{
			"default": defaults(), "cheap": defaults().Cheap(), "off": off, "slow only": slowOnly,
		} {
			s.mustVerify(t, label, s.presolve(settings, &work.Meter{}))
		}
	})
}

func TestTrackingChangesNothing(t *testing.T) {
	forSamples(t, func(t *testing.T, s sample) {
		var tracked, plain work.Meter
		a, b := s.presolve(defaults(), &tracked), presolve.Run(s.Model, defaults(), &plain, nil)
		if tracked.Used != plain.Used || !reflect.DeepEqual(a.Model, b.Model) {
			t.Fatalf("work %d and %d, models %+v and %+v", tracked.Used, plain.Used, a.Model, b.Model)
		}
	})
}

func TestTrackerNamesTheTechniqueThatExcludesThePoint(t *testing.T) {
	// The point breaks the row by too little to notice until the row becomes the bound x ≤ 1.
	m := &model.Model{
		Cost: []float64{-1}, Lower: []float64{0}, Upper: []float64{5}, Type: []model.VarType{model.Integer},
		RowLower: []float64{math.Inf(-1)}, RowUpper: []float64{1.9e-5},
	}
	m.Rows.Append([]int32{0}, []float64{1e-5})
	err := presolve.Run(m, defaults(), &work.Meter{}, []float64{2}).TrackError
	if !errors.Is(err, presolve.ErrExcluded) || !strings.Contains(err.Error(), "presolving/singletonrows") {
		t.Fatalf("got %v", err)
	}
}
