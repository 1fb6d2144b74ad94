// Package reward measures what happened between two moments of an episode.
//
// Counters and clocks are costs: negate them with Scale for an agent that maximises. Functions hold no state, so forks
// share them.
package reward

import (
	"time"

	"github.com/branchwork/branchwork/solver"
)

// Progress is a moment of an episode. The zero value is its beginning.
type Progress struct {
	solver.Stats
	// Elapsed is the time since the episode began, the agent's included.
	Elapsed time.Duration
}

// Function is the reward for getting from one moment to a later one.
type Function func(before, after Progress) float64

// Named returns the function that the protocol calls name, or nil.
func Named(name string) Function {
	switch name {
	case "NNodes":
		return NNodes
	case "LpIterations":
		return LpIterations
	case "Work":
		return Work
	case "SolvingTime":
		return SolvingTime
	case "TotalTime":
		return TotalTime
	case "IsDone":
		return IsDone
	}
	return nil
}

// NNodes counts the nodes processed, across restarts.
func NNodes(before, after Progress) float64 { return float64(after.Nodes - before.Nodes) }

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
