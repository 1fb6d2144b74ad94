package env_test

// clients/go/contract_test.go tests what all environments have in common.

import (
	"context"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/tree"
)

// playAuction answers every decision with what choose returns.
func playAuction(t *testing.T, e *env.Environment, choose func(env.Transition) env.Action) {
	t.Helper()
	transition, err := e.Reset(t.Context(), testenv.Auction(t))
	for err == nil && !transition.Done {
		transition, err = e.Step(t.Context(), choose(transition))
	}
	testenv.Must(t, err)
}

func TestCancellingEndsTheEpisode(t *testing.T) {
	e := env.New(&env.Branching{})
	_, err := e.Reset(t.Context(), testenv.Auction(t))
	testenv.Must(t, err)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if last, err := e.Step(ctx, env.Default()); err != nil || !last.Done || e.Progress().Status != solver.Interrupted {
		t.Errorf("done %v with status %v and error %v", last.Done, e.Progress().Status, err)
	}
}

func TestChangesApply(t *testing.T) {
	changes := env.Changes{Removed: []int64{1, 4, 5, 6, 9}, Added: []int64{11, 12}}
	if got := changes.Apply([]int64{1, 2, 3, 4, 5, 7, 8, 9}); !slices.Equal(got, []int64{2, 3, 7, 8, 11, 12}) {
		t.Errorf("got %v", got)
	}
}

// The action set, OpenNodes, Tree and the statistics come by four different ways.
func TestAllViewsOfTheOpenNodesAgree(t *testing.T) {
	e, random := env.New(&env.NodeSelection{}, &env.Branching{}), rand.New(rand.NewPCG(1, 2))
	var open observation.OpenNodes
	var all observation.Tree
	var chosen int64
	playAuction(t, e, func(transition env.Transition) env.Action {
		testenv.Must(t, errors.Join(e.Observe(t.Context(), &open), e.Observe(t.Context(), &all)))
		if transition.Decision == "branch" {
			if k := transition.Node - 1; chosen != 0 && transition.Node != chosen || all.Parent[k] != transition.Parent {
				t.Fatalf("node %d with parent %d is being solved, after node %d was chosen", transition.Node, transition.Parent, chosen)
			}
			return env.Default()
		}
		want := map[int64][]float64{}
		for k, id := range all.ID {
			if tree.State(all.State[k]) == tree.Open {
				want[id] = []float64{
					float64(all.Parent[k]), float64(all.Depth[k]), all.Bound[k], all.Estimate[k],
					float64(all.Variable[k]), all.Lower[k], all.Upper[k], all.Value[k],
				}
			}
		}
		if !maps.EqualFunc(maps.Collect(open.Nodes.From(0)), want, slices.Equal) ||
			!slices.Equal(transition.Actions, slices.Sorted(maps.Keys(want))) || int64(len(want)) != e.Progress().OpenNodes {
			t.Fatalf("the action set is %v, and the tree has %v", transition.Actions, want)
		}
		chosen = transition.Actions[random.IntN(len(transition.Actions))]
		return env.Pick(chosen)
	})
	testenv.Must(t, e.Observe(t.Context(), &all))
	if visited := slices.Max(all.Visit); visited != e.Progress().Nodes || chosen == 0 || slices.Contains(all.State, int64(tree.Open)) {
		t.Errorf("the finished tree has %d visits and the states %v, after %d nodes", visited, all.State, e.Progress().Nodes)
	}
}

func TestFollowingAnExpertGivesItsRulesTree(t *testing.T) {
	for _, rule := range tree.Rules() {
		driven, alone := env.New(&env.NodeSelection{}), env.New()
		expert := observation.NodeExpert{Rule: rule}
		playAuction(t, driven, func(env.Transition) env.Action {
			testenv.Must(t, driven.Observe(t.Context(), &expert))
			return env.Pick(expert.Choice...)
		})
		testenv.Must(t, alone.Params.Table().Set("nodeselection/rule", rule))
		playAuction(t, alone, nil)
		if got, want := driven.Progress(), alone.Progress(); got.Nodes != want.Nodes || got.LPIterations != want.LPIterations {
			t.Errorf("%s: driven %+v, alone %+v", rule, got.Stats, want.Stats)
		}
	}
}

func TestTheOracleDivesToTheOptimum(t *testing.T) {
	solved := env.New()
	playAuction(t, solved, nil)
	e, oracle := env.New(&env.NodeSelection{}), observation.NodeExpert{Rule: observation.Oracle}
	e.Params = testenv.Bare(t)
	e.Optimum, _ = solved.Solution(t.Context())
	dived := 0
	playAuction(t, e, func(env.Transition) env.Action {
		testenv.Must(t, e.Observe(t.Context(), &oracle))
		if len(oracle.Choice) == 0 {
			if got, want := e.Progress().PrimalBound, solved.Progress().PrimalBound; got < want-1e-6 {
				t.Fatalf("the oracle lost the optimum %v, with an incumbent of %v", want, got)
			}
			return env.Finish()
		}
		if e.Progress().Depth != dived {
			t.Fatalf("after %d choices the depth is %d", dived, e.Progress().Depth)
		}
		dived++
		return env.Pick(oracle.Choice...)
	})
	if dived == 0 {
		t.Error("the oracle chose no node")
	}
}

func TestConfiguringChangesTheRestOfTheSolve(t *testing.T) {
	e := env.New(&env.Configuring{AfterRoot: true})
	var nodes []int64
	playAuction(t, e, func(env.Transition) env.Action {
		nodes = append(nodes, e.Progress().Nodes)
		return env.Action{Settings: []testenv.Settings{{"presolving/maxrestarts": 0}, {"limits/nodes": 3}}[len(nodes)-1]}
	})
	if p := e.Progress(); !slices.Equal(nodes, []int64{0, 1}) || p.Status != solver.NodeLimit || p.Nodes != 3 || p.Restarts != 0 {
		t.Errorf("decisions after %v nodes led to %+v", nodes, p.Stats)
	}
}
