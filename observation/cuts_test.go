package observation_test

import (
	"math"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/solver/cut"
	"github.com/branchwork/branchwork/solver/model/modelfile"
)

// The LP optimum is x = 1, y = 3/2. The inverse basis has the row (1/4, 1/4) for y, and Gomory's cut is y ≤ 1.
const gomoryTextbook = "min\n 0 x - 2 y\nst\n 3 x + 2 y <= 6\n - 3 x + 2 y <= 0\ngeneral\n x y\nend\n"

func TestCutObservationsOfATextbookCut(t *testing.T) {
	m, err := modelfile.Parse("textbook.lp", []byte(gomoryTextbook))
	testenv.Must(t, err)
	e := env.New(&env.GomoryCuts{})
	now, err := e.Reset(t.Context(), m)
	testenv.Must(t, err)
	var o observation.CutBipartite
	testenv.Must(t, e.Observe(t.Context(), &o))
	if len(now.Actions) != 1 || !slices.Equal(o.CutEdges.Index, []int32{1}) || !slices.Equal(o.CutEdges.Value, []float32{1}) {
		t.Fatalf("actions %v, edges %+v", now.Actions, o.CutEdges)
	}
	want := map[string]float64{
		"objective_parallelism": 1, "efficacy": 0.5, "support": 0.5, "integer_support": 1, "normalized_violation": 0.5,
		"coef_mean": 1, "coef_max": 1, "coef_min": 1, "obj_mean": -1, "obj_min": -2, "obj_stddev": 1,
		"directed_cutoff_distance": 0.5, "expected_improvement": 1, "bias": 1, "objective_cosine_similarity": -1,
		"source_fractionality": 0.5, "source_normalized_fractionality": math.Sqrt2, "is_gomory": 1,
	}
	for f, name := range observation.CandidateCutFeatures {
		if got := float64(o.Cuts[f][0]); math.Abs(got-want[name]) > 1e-6 {
			t.Errorf("%s is %v, want %v", name, got, want[name])
		}
	}
	if want := []float32{0, 0, 0.5, 0, 1}; !slices.Equal(o.LP, want) {
		t.Errorf("the LP's features are %v, want %v", o.LP, want)
	}
	for rule, want := range map[string]float64{"hybrid": 0.7, "lookahead": 1, "mostfrac": 0.5, "mostfracnorm": math.Sqrt2} {
		expert := observation.CutExpert{Rule: rule}
		testenv.Must(t, e.Observe(t.Context(), &expert))
		if math.Abs(expert.Scores[0]-want) > 1e-9 || !slices.Equal(expert.Choice, []int64{0}) {
			t.Errorf("%+v, want the score %v", expert, want)
		}
	}
}

func TestSeparatorFeaturesAreInTheSeparatorsOrder(t *testing.T) {
	first := len(observation.CandidateCutFeatures) - int(cut.NumSeparators)
	for s := range cut.NumSeparators {
		if name := observation.CandidateCutFeatures[first+int(s)]; name != "is_"+s.String() {
			t.Errorf("%v has the feature %s", s, name)
		}
	}
}

func TestLookaheadIsTheGainOfTakingTheCut(t *testing.T) {
	e := env.New(&env.GomoryCuts{MaxCuts: 3})
	now, err := e.Reset(t.Context(), testenv.Auction(t))
	testenv.Must(t, err)
	expert := observation.CutExpert{Rule: observation.LookaheadCut}
	for range 3 {
		testenv.Must(t, e.Observe(t.Context(), &expert))
		for _, k := range now.Actions {
			fork := e.Clone()
			_, err := fork.Step(t.Context(), env.Pick(k))
			testenv.Must(t, err)
			if gain := e.Progress().DualBound - fork.Progress().DualBound; math.Abs(gain-expert.Scores[k]) > 1e-5 {
				t.Fatalf("cut %d gained %v, not %v", k, gain, expert.Scores[k])
			}
		}
		if expert.Scores[expert.Choice[0]] != slices.Max(expert.Scores) || slices.Max(expert.Scores) <= 0 {
			t.Fatalf("%+v", expert)
		}
		now, err = e.Step(t.Context(), env.Pick(expert.Choice...))
		testenv.Must(t, err)
	}
	if !now.Done {
		t.Error("the episode outlasts its cuts")
	}
}
