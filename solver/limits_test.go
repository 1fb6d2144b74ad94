package solver_test

import (
	"testing"
	"time"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/work"
)

// ticker is a monitor whose clock moves a millisecond at each poll.
type ticker struct {
	polls, stopAt int
	// longest is the most work between two polls.
	last, longest int64
}

func (m *ticker) Now() time.Duration { return time.Duration(m.polls) * time.Millisecond }

func (m *ticker) Poll(stats solver.Stats) bool {
	m.polls++
	m.last, m.longest = stats.Work, max(m.longest, stats.Work-m.last)
	return m.polls == m.stopAt
}

func TestEachLimitEndsTheSolveWithValidBounds(t *testing.T) {
	m := packingModel(4, 20, 50, 40)
	whole := play(t, solver.New(m, solver.DefaultParams(), 1), nil)
	optimum := whole.PrimalBound
	for _, c := range []struct {
		name  string
		value any
		want  solver.Status
		holds func(solver.Stats) bool
	}{
		{"limits/nodes", 7, solver.NodeLimit, func(s solver.Stats) bool { return s.Nodes == 7 }},
		{"limits/work", 9e6, solver.WorkLimit, func(s solver.Stats) bool { return s.Work-9e6 < 2*work.PollInterval }},
		{"limits/time", 0.01, solver.TimeLimit, func(s solver.Stats) bool { return s.Time == 10*time.Millisecond }},
		{"limits/gap", 0.02, solver.GapLimit, func(s solver.Stats) bool { return s.Gap <= 0.02 }},
		{"limits/memory", 0.05, solver.MemoryLimit, func(s solver.Stats) bool { return s.Work < whole.Work }},
		{"limits/objective", optimum, solver.ObjectiveLimit, func(s solver.Stats) bool { return s.DualBound == optimum }},
		{"limits/objective", optimum - 0.5, solver.Optimal, func(s solver.Stats) bool { return s.PrimalBound == optimum }},
		{"limits/nodes", -1, solver.Interrupted, func(s solver.Stats) bool { return s.Time == 20*time.Millisecond }},
	} {
		s, monitor := solver.New(m, paramsWith(t, c.name, c.value), 1), new(ticker)
		if c.want == solver.Interrupted {
			monitor.stopAt = 20
		}
		if _, err := s.Run(monitor); err != nil {
			t.Fatal(err)
		}
		if stats := s.Stats(); stats.Status != c.want || !c.holds(stats) || stats.PrimalBound > optimum || stats.DualBound < optimum {
			t.Errorf("%s=%v gives %+v; the optimum is %g", c.name, c.value, stats, optimum)
		}
	}
}

func TestTheMonitorIsPolledThroughout(t *testing.T) {
	s, monitor := solver.New(packingModel(5, 3000, 3000, 8), paramsWith(t, "limits/work", 5e8), 1), new(ticker)
	if _, err := s.Run(monitor); err != nil {
		t.Fatal(err)
	}
	if monitor.polls < 200 || monitor.longest > 10*work.PollInterval {
		t.Errorf("%d polls, up to %d work units apart", monitor.polls, monitor.longest)
	}
}
