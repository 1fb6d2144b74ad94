package env_test

import (
	"errors"
	"testing"
	"time"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/solver"
)

func TestDelegateEndsTheEpisode(t *testing.T) {
	broken := errors.New("the agent is broken")
	for name, c := range map[string]struct {
		pause         time.Duration
		fails, passed error
		status        solver.Status
	}{
		"by solving":                 {status: solver.Optimal},
		"by the agent's own time":    {pause: 200 * time.Millisecond, status: solver.TimeLimit},
		"by the agent's error":       {fails: broken, passed: broken, status: solver.Interrupted},
		"by an interrupt of a query": {fails: solver.ErrInterrupted, status: solver.Interrupted},
	} {
		t.Run(name, func(t *testing.T) {
			e := env.New(&env.Configuring{})
			if c.pause > 0 {
				e.Params.Limits.Seconds = c.pause.Seconds()
			}
			_, err := e.Reset(t.Context(), testenv.Auction(t))
			testenv.Must(t, err)
			act := func(env.Transition) (env.Action, error) {
				time.Sleep(c.pause)
				return env.Default(), c.fails
			}
			last, err := e.Delegate(t.Context(), act)
			if !last.Done || last.Reward != 1 || !errors.Is(err, c.passed) || e.Progress().Status != c.status {
				t.Errorf("got %+v with status %v and error %v", last, e.Progress().Status, err)
			}
			if _, err := e.Delegate(t.Context(), act); !errors.Is(err, env.ErrNoDecision) {
				t.Errorf("after the end: %v", err)
			}
		})
	}
}
