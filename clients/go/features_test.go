package client_test

import (
	"reflect"
	"testing"

	client "github.com/branchwork/branchwork/clients/go"
	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/internal/testserver"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/reward"
)

func TestIntegralsAndNodeGraphsAreTheSameOnAServer(t *testing.T) {
	session, err := client.Dial(t.Context(), testserver.Start(t))
	testenv.Must(t, err)
	defer session.Close()
	integral, config := reward.PrimalIntegral(), env.DefaultConfig()
	integral.Clock, integral.Reference = reward.WorkClock, 1e5
	config.Params, config.Reward = testenv.Bare(t), reward.Add(integral.Reward, reward.BoundGain)

	// play goes on in a fork at each step, and asks for two nodes before it looks at either.
	play := func(session *client.Session) (rewards []float64, graphs []*observation.NodeGraph) {
		e := subject{t, []env.Dynamics{new(env.NodeSelection)}, session}.open(config)
		last, err := e.Reset(t.Context(), testenv.Auction(t))
		for ; err == nil && !last.Done; last, err = e.Step(t.Context(), env.Default()) {
			rewards = append(rewards, last.Reward)
			for _, id := range []int64{last.Actions[0], last.Actions[len(last.Actions)-1]} {
				graphs = append(graphs, &observation.NodeGraph{Node: id})
				testenv.Must(t, e.Observe(t.Context(), graphs[len(graphs)-1]))
			}
			fork, err := e.Fork(t.Context())
			testenv.Must(t, err)
			e.Close()
			e = fork
		}
		testenv.Must(t, err)
		return append(rewards, last.Reward), graphs
	}
	wantRewards, wantGraphs := play(nil)
	rewards, graphs := play(session)
	if !reflect.DeepEqual(rewards, wantRewards) || len(rewards) < 5 || rewards[1] == 0 {
		t.Fatalf("the rewards are %v, want %v", rewards, wantRewards)
	}
	for k, want := range wantGraphs {
		if got := graphs[k]; !reflect.DeepEqual([]any{got.Variables, got.Features, got.BranchUpper}, []any{want.Variables, want.Features, want.BranchUpper}) {
			t.Fatalf("the graph of node %d differs", want.Node)
		}
	}
}
