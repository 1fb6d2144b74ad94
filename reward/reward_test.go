package reward_test

import (
	"math"
	"testing"
	"time"

	"github.com/branchwork/branchwork/reward"
	"github.com/branchwork/branchwork/solver"
)

func TestValues(t *testing.T) {
	before := reward.Progress{
		Stats:   solver.Stats{Nodes: 3, LPIterations: 100, StrongIterations: 7, Work: 5000, Time: time.Second},
		Elapsed: 2 * time.Second,
	}
	after := reward.Progress{
		Stats: solver.Stats{
			Status: solver.NodeLimit, Nodes: 5, LPIterations: 116, StrongIterations: 90, Work: 5800, Time: 1500 * time.Millisecond,
		},
		Elapsed: 6 * time.Second,
	}
	for name, want := range map[string]float64{
		"NNodes": 2, "LpIterations": 16, "Work": 800, "SolvingTime": 0.5, "TotalTime": 4, "IsDone": 1,
	} {
		f := reward.Named(name)
		if got := f(before, after); got != want {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
		if got := f(before, before); got != 0 {
			t.Errorf("%s is %v when nothing happens", name, got)
		}
	}

	// √16 − 3·2¹⁰
	f := reward.Add(
		reward.Apply(math.Sqrt, reward.LpIterations),
		reward.Scale(-3, reward.Combine(math.Pow, reward.NNodes, reward.Constant(10))),
	)
	if got := f(before, after); got != -3068 {
		t.Errorf("the expression is %v, want -3068", got)
	}
}
