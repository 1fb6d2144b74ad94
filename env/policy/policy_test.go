package policy_test

import (
	"errors"
	"math"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/env/policy"
	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/param"
)

// play runs an episode on a small auction, and returns its choices, without scores, and its optimum.
func play(t *testing.T, agent policy.Agent, dynamics ...env.Dynamics) (choices []policy.Choice, optimum float64) {
	t.Helper()
	e := env.New(dynamics...)
	e.Params = testenv.Bare(t)
	testenv.Must(t, e.Params.Table().Set("separating/maxroundsroot", 1))
	now, err := e.Reset(t.Context(), testenv.Generate(t, "cauctions", testenv.Settings{"n_items": 50, "n_bids": 150}))
	for testenv.Must(t, err); !now.Done; testenv.Must(t, err) {
		var choice policy.Choice
		choice, err = agent.Act(t.Context(), e, now)
		testenv.Must(t, err)
		if choice.Scores != nil && len(choice.Scores) != len(now.Actions) {
			t.Fatalf("%d scores for %d actions", len(choice.Scores), len(now.Actions))
		}
		choices = append(choices, policy.Choice{Action: env.Action{Default: choice.Action.Default, Indices: slices.Clone(choice.Action.Indices)}, Expert: choice.Expert})
		now, err = e.Step(t.Context(), choice.Action)
	}
	if e.Progress().Status != solver.Optimal {
		t.Fatal(e.Progress().Status)
	}
	return choices, e.Progress().PrimalBound
}

func named(t *testing.T, name string) policy.Policy {
	t.Helper()
	p, err := policy.New(name)
	testenv.Must(t, err)
	return p
}

func TestEveryPolicyReachesTheOptimumAndAnswersItsOwnDecisions(t *testing.T) {
	_, want := play(t, nil)
	for _, name := range policy.Names() {
		for _, dynamics := range []env.Dynamics{new(env.Branching), new(env.NodeSelection), new(env.CutSelection), new(env.HeuristicSelection)} {
			choices, got := play(t, named(t, name)(1), dynamics)
			if math.Abs(got-want) > 1e-6 || len(choices) == 0 {
				t.Fatalf("%s at %s: %v after %d choices, want %v", name, dynamics.Name(), got, len(choices), want)
			}
			if answers := name != "default" && policy.Decisions(name)&dynamics.Kind() != 0; choices[0].Action.Default == answers {
				t.Errorf("%s at %s: %+v", name, dynamics.Name(), choices[0])
			}
		}
	}
}

func TestAMixtureAsksItsExpertAtItsRateAndFollowsItsSeed(t *testing.T) {
	mixture := policy.Mixture(named(t, "random"), named(t, "default"), 0.2)
	draws := func(seed uint64) (asked []int64) {
		agent := mixture(seed)
		for range 5000 {
			choice, err := agent.Act(t.Context(), nil, env.Transition{Actions: []int64{3, 5, 8}})
			if testenv.Must(t, err); choice.Expert == choice.Action.Default {
				t.Fatalf("%+v", choice)
			}
			asked = append(asked, choice.Action.Indices...)
		}
		return asked
	}
	if asked := draws(1); math.Abs(float64(len(asked))-1000) > 100 || !slices.Equal(asked, draws(1)) || slices.Equal(asked, draws(2)) {
		t.Errorf("the expert was asked %d times", len(asked))
	}
}

func TestAnUnknownPolicyIsRefused(t *testing.T) {
	if _, err := policy.New("wisest"); !errors.Is(err, param.ErrInvalid) {
		t.Error(err)
	}
}
