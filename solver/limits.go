package solver

import (
	"math"
	"time"

	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/param"
)

// Monitor is the one way into a running call. It is no part of the solver's state.
type Monitor interface {
	// Now reads a clock that never goes back.
	Now() time.Duration
	// Poll is called about every millisecond of work. It may block, and returns true to stop the call.
	Poll(Stats) (stop bool)
}

// Limits end a solve early.
type Limits struct {
	// Seconds counts the time inside Run.
	Seconds float64
	// Work and Nodes are -1 for no limit.
	Work, Nodes int64
	Gap         float64
	Megabytes   float64
	// Objective is in the model's own sense, and sets no limit if its magnitude is model.Infinity or more.
	Objective float64
}

func (l *Limits) declare(t *param.Table) {
	inf := math.Inf(1)
	t.Float(&l.Seconds, "limits/time", 1e20, 0, inf, "solver seconds, without the agent's time")
	t.Int(&l.Work, "limits/work", -1, -1, math.MaxInt64, "work units, each about a nanosecond; -1: no limit")
	t.Int(&l.Nodes, "limits/nodes", -1, -1, math.MaxInt64, "nodes, across restarts; -1: no limit")
	t.Float(&l.Gap, "limits/gap", 0, 0, inf, "relative gap, |primal − dual| over the smaller of their magnitudes")
	t.Float(&l.Objective, "limits/objective", model.Infinity, -inf, inf,
		"search only for solutions better than this value, in the model's own sense; ±1e20: no limit")
	t.Float(&l.Megabytes, "limits/memory", 8796093022207, 0, inf, "megabytes that the solver's data may take")
}

// clock adds up the time inside Run.
type clock struct {
	// monitor is nil outside Run.
	monitor     Monitor
	past, since time.Duration
}

func (c *clock) start(monitor Monitor) {
	if c.monitor = monitor; monitor != nil {
		c.since = monitor.Now()
	}
}

func (c *clock) stop() { c.past, c.since, c.monitor = c.elapsed(), c.now(), nil }

// now is the monitor's reading or, outside Run, its last one.
func (c *clock) now() time.Duration {
	if c.monitor == nil {
		return c.since
	}
	return c.monitor.Now()
}

func (c *clock) elapsed() time.Duration {
	if c.monitor == nil {
		return c.past
	}
	return c.past + c.monitor.Now() - c.since
}

// SetTime sets the solver's clock between two Runs, for a replay that takes another time than the original did.
func (s *Solver) SetTime(elapsed time.Duration) { s.clock.past = elapsed }

// Excuse takes time off the solver's clock, for a Monitor that has blocked.
func (s *Solver) Excuse(waited time.Duration) { s.clock.past -= waited }

// poll is the meter's look at the world. It sets the status when it says to stop.
func (s *Solver) poll() bool {
	stats, limits := s.Stats(), &s.params.Limits
	switch {
	case s.limitReached():
	case stats.Time.Seconds() >= limits.Seconds:
		s.status = TimeLimit
	case float64(stats.Memory) > limits.Megabytes*(1<<20):
		s.status = MemoryLimit
	case s.clock.monitor != nil && s.clock.monitor.Poll(stats):
		s.status = Interrupted
	}
	return s.status != Unsolved
}

// limitReached checks the limits that cost nothing to check.
func (s *Solver) limitReached() bool {
	switch limits := &s.params.Limits; {
	case s.status != Unsolved:
	case limits.Work >= 0 && s.meter.Used >= limits.Work:
		s.status = WorkLimit
	case limits.Gap > 0 && s.best.x != nil && !s.seekingAnyPoint:
		// A gap of zero is a proof, which the search is about to conclude.
		if g := gap(s.best.value, s.dualBound()); g > 0 && g <= limits.Gap {
			s.status = GapLimit
		}
	}
	return s.status != Unsolved
}

// admitsNode checks the node limit ahead of another node.
func (s *Solver) admitsNode() bool {
	if limit := s.params.Limits.Nodes; limit >= 0 && s.count.nodes >= limit {
		s.status = NodeLimit
		return false
	}
	return true
}

// objectiveLimit is the limit as a minimisation, or +Inf. It cannot matter to an unbounded model.
func (s *Solver) objectiveLimit() float64 {
	if limit := s.params.Limits.Objective; math.Abs(limit) < model.Infinity && !s.seekingAnyPoint {
		return s.original.Sense.Sign() * limit
	}
	return math.Inf(1)
}
