package solver

import (
	"time"

	"github.com/branchwork/branchwork/solver/branch"
	"github.com/branchwork/branchwork/solver/heuristic"
	"github.com/branchwork/branchwork/solver/model"
)

func (s *Solver) host() heuristic.Host {
	return heuristic.Host{Domain: s.domain, LP: s.lp, Pool: &s.pool, Meter: s.meter, Search: services{s}}
}

// services is the solver as heuristics see it.
type services struct{ *Solver }

// Offer falls back on the original model's LP for a point that presolve has carried out of the tolerances.
func (s services) Offer(x []float64) bool {
	before := s.count.solutions
	if feasible, _ := s.offer(x); !feasible && s.best.x == nil {
		s.repair(x)
	}
	return s.count.solutions > before
}

func (s services) Pseudocost(col int, up bool) float64 {
	if up {
		return s.history.Pseudocost(int32(col), branch.Up)
	}
	return s.history.Pseudocost(int32(col), branch.Down)
}

// SubSolve runs a solver of its own, which never pauses. Its numerical trouble only means that it did not finish.
func (s services) SubSolve(m *model.Model, effort int64) (x []float64, complete bool) {
	params := s.params.forSubSolve()
	params.Limits.Work, params.Limits.Objective = effort, min(s.best.value, s.objectiveLimit())
	sub := New(s.withTightCuts(m), params, s.random.Uint64())
	sub.parentHistory = &s.history
	monitor := &parentMonitor{parent: s.Solver}
	_, err := sub.Run(monitor)
	monitor.Poll(sub.Stats())
	return sub.best.x, err == nil && (sub.status == Optimal || sub.status == Infeasible || sub.status == ObjectiveLimit)
}

// forSubSolve trades the strength of a proof for speed in finding solutions.
func (p Params) forSubSolve() Params {
	p.Limits.Nodes, p.Limits.Gap = -1, 0
	p.Presolve, p.Heuristics, p.Restarts.Max = p.Presolve.Cheap(), p.Heuristics.Nested(), 0
	p.Cuts.Enabled, p.Selection = false, DefaultParams().Selection
	p.Branching.Rule = branch.Pseudocost
	return p
}

// parentMonitor passes the work of a sub-solve on to its parent, whose limits and monitor then apply.
type parentMonitor struct {
	parent  *Solver
	charged int64
}

func (*parentMonitor) Now() time.Duration { return 0 }

func (m *parentMonitor) Poll(stats Stats) (stop bool) {
	m.parent.meter.Used += stats.Work - m.charged
	m.charged = stats.Work
	return m.parent.meter.Stopped()
}
