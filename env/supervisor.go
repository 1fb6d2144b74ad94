package env

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/branchwork/branchwork/solver"
)

// Supervisor shares a machine among episodes.
type Supervisor interface {
	// Poll is called about every millisecond of work. It may block, and that time is not the solver's. It returns
	// solver.Unsolved to go on, or the status to end with.
	Poll(solver.Stats) (verdict solver.Status, waited time.Duration)
}

type supervisorKey struct{}

// Supervised returns a context under which this package's calls obey s.
func Supervised(ctx context.Context, s Supervisor) context.Context {
	return context.WithValue(ctx, supervisorKey{}, s)
}

// overruled asks the context's supervisor, if it has one.
func (m *monitor) overruled(stats solver.Stats) bool {
	supervisor, ok := m.ctx.Value(supervisorKey{}).(Supervisor)
	if !ok {
		return false
	}
	var waited time.Duration
	if m.verdict, waited = supervisor.Poll(stats); m.running != nil && !m.replaying {
		m.running.Excuse(waited)
	}
	return m.verdict != solver.Unsolved
}

// History is Save for an episode whose solver has failed and cannot be asked. Restoring it repeats the actions, the
// last one included, and so the failure. It is nil before the first Reset.
func (e *Environment) History() *Saved {
	if e.solver == nil {
		return nil
	}
	return &Saved{
		Origin: e.origin, Journal: slices.Collect(e.journal.From(0)), Polled: math.MaxInt64,
		Params: e.origin.Params, Decision: e.decision(), Elapsed: e.progress.Elapsed,
		Checkpoint: solver.Checkpoint{Stats: e.progress.Stats, Regions: []solver.Region{{Bound: e.progress.DualBound}}},
	}
}
