// Package reward measures what happened between two moments of an episode.
//
// Counters and clocks are costs: negate them with Scale for an agent that maximises. Functions hold no state, so forks
// share them.
package reward

import (
	"time"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/param"
)

// Progress is a moment of an episode. The zero value is its beginning.
type Progress struct {
	solver.Stats
	// Elapsed is the time since the episode began, the agent's included.
	Elapsed time.Duration
	// Bounds is how the bounds came to be what they are.
	Bounds solver.BoundHistory
}

// Measure is the present moment of a solver that keeps its chronicle.
func Measure(s *solver.Solver, elapsed time.Duration) Progress {
	return Progress{s.Stats(), elapsed, s.BoundHistory()}
}

// Function is the reward for getting from one moment to a later one.
type Function func(before, after Progress) float64

// Total is a reward from the beginning of one episode up to each of its moments in turn. It may remember its last sum.
type Total func(Progress) float64

// Spec is a reward with options. Its method Reward is a Function.
type Spec interface {
	// Declare lists the options.
	Declare(*param.Table)
	Reward(before, after Progress) float64
	// Total returns a new running total.
	Total() Total
}

// Declare lists no options.
func (f Function) Declare(*param.Table) {}

// Reward implements Spec.
func (f Function) Reward(before, after Progress) float64 { return f(before, after) }

// Total implements Spec.
func (f Function) Total() Total { return func(p Progress) float64 { return f(Progress{}, p) } }

// New returns the reward that the protocol calls name, with its default options, or nil.
func New(name string) Spec {
	switch name {
	case "PrimalIntegral":
		return PrimalIntegral()
	case "DualIntegral":
		return DualIntegral()
	case "PrimalDualIntegral":
		return PrimalDualIntegral()
	}
	if f := Named(name); f != nil {
		return f
	}
	return nil
}

// Named is New for the rewards without options.
func Named(name string) Function {
	switch name {
	case "NNodes":
		return NNodes
	case "FairNodes":
		return FairNodes
	case "LpIterations":
		return LpIterations
	case "Work":
		return Work
	case "SolvingTime":
		return SolvingTime
	case "TotalTime":
		return TotalTime
	case "BoundGain":
		return BoundGain
	case "IsDone":
		return IsDone
	}
	return nil
}

// NNodes counts the nodes processed, across restarts.
func NNodes(before, after Progress) float64 { return float64(after.Nodes - before.Nodes) }

// FairNodes adds to NNodes two nodes for each bound that the branching rule proved in place of a branching.
func FairNodes(before, after Progress) float64 { return float64(after.FairNodes - before.FairNodes) }

// BoundGain is how far the dual bound moved towards the optimum, before it is rounded to a value that a solution can
// take. It counts from the first finite bound, and more is better.
func BoundGain(before, after Progress) float64 { return after.Bounds.Gain - before.Bounds.Gain }

// LpIterations counts simplex iterations, without those of strong branching.
func LpIterations(before, after Progress) float64 {
	return float64(after.LPIterations - before.LPIterations)
}

// Work counts the units of the deterministic clock.
func Work(before, after Progress) float64 { return float64(after.Work - before.Work) }

// SolvingTime is the seconds inside the solver, without the agent and observations.
func SolvingTime(before, after Progress) float64 { return (after.Time - before.Time).Seconds() }

// TotalTime is all the seconds that passed.
func TotalTime(before, after Progress) float64 { return (after.Elapsed - before.Elapsed).Seconds() }

// IsDone is 1 once the episode is over, and 0 until then.
func IsDone(_, after Progress) float64 {
	if after.Status == solver.Unsolved {
		return 0
	}
	return 1
}
