package policy_test

import (
	"math"
	"testing"
	"time"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/env/policy"
	"github.com/branchwork/branchwork/env/policy/network"
	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
)

const shipped = "../../policies/cauctions.safetensors"

// pauseClock stands still inside Run, and advances by a second each time that it is read at a decision.
type pauseClock struct {
	solver           *solver.Solver
	now              time.Duration
	probing, running bool
}

func (c *pauseClock) Poll(solver.Stats) bool { return false }

func (c *pauseClock) Now() time.Duration {
	if c.running = c.probing; c.probing {
		return c.now
	}
	c.probing = true
	c.solver.Stats() // reads the clock only inside Run
	if c.probing = false; !c.running {
		c.now += time.Second
	}
	return c.now
}

func solveWith(t *testing.T, m *model.Model, params solver.Params, n *network.Network) solver.Stats {
	t.Helper()
	s := solver.New(m, params, 0)
	testenv.Must(t, policy.Solve(s, n, &pauseClock{solver: s}))
	return s.Stats()
}

func TestTheShippedPolicyBeatsPseudocostsInSolveAndAsAnAgent(t *testing.T) {
	n, err := network.Read(shipped)
	testenv.Must(t, err)
	m, e := testenv.Generate(t, "cauctions", nil), env.New(new(env.Branching), new(env.NodeSelection))
	testenv.Must(t, e.Params.Table().SetAll(testenv.Settings{"branching/rule": "pscost", "presolving/maxrestarts": 0}))
	trained, plain := solveWith(t, m, e.Params, n), solveWith(t, m, e.Params, nil)
	if trained.Status != solver.Optimal || math.Abs(trained.PrimalBound-plain.PrimalBound) > 1e-6 || trained.Nodes >= plain.Nodes {
		t.Errorf("with the network %+v, with pseudocosts %+v", trained, plain)
	}

	p, err := policy.New(shipped)
	testenv.Must(t, err)
	agent := p(0)
	step, err := e.Reset(t.Context(), m)
	for err == nil && !step.Done {
		var choice policy.Choice
		if choice, err = agent.Act(t.Context(), e, step); err == nil {
			step, err = e.Step(t.Context(), choice.Action)
		}
	}
	if got := e.Progress(); err != nil || got.Nodes != trained.Nodes || got.Work != trained.Work {
		t.Errorf("the agent took %d nodes and Solve %d: %v", got.Nodes, trained.Nodes, err)
	}
}

func TestInferenceCountsTowardsTheTimeLimit(t *testing.T) {
	n, err := network.Read(shipped)
	testenv.Must(t, err)
	params := testenv.Bare(t)
	params.Limits.Seconds = 2.5
	if got := solveWith(t, testenv.Generate(t, "cauctions", nil), params, n); got.Status != solver.TimeLimit {
		t.Errorf("status %v after %v", got.Status, got.Time)
	}
}
