package env

import (
	"cmp"
	"fmt"
	"math"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/param"
)

const defaultGomoryCuts = 50

// GomoryCuts is a pure cutting-plane loop, without heuristics or branching. Each step offers the Gomory cuts of the
// fractional columns, and the action is one of them. The episode ends when the LP solves the model, or with the status
// CutLimit.
type GomoryCuts struct {
	// MaxCuts is the length of an episode, and 50 if it is zero.
	MaxCuts int64
	// Presolve lets the parameters presolve the model first.
	Presolve bool
}

// Name implements Dynamics.
func (g *GomoryCuts) Name() string { return "gomory" }

// Kind implements Dynamics.
func (g *GomoryCuts) Kind() solver.Decision { return solver.GomoryCut }

// Declare implements Dynamics.
func (g *GomoryCuts) Declare(t *param.Table) {
	t.Int(&g.MaxCuts, "max_cuts", defaultGomoryCuts, 1, math.MaxInt32, "cuts after which the episode ends")
	t.Bool(&g.Presolve, "presolve", false, "presolve the model first")
}

// Adjust turns parameters into those of the loop. Reset does it to the environment's own.
func (g *GomoryCuts) Adjust(params solver.Params) solver.Params {
	params.Cuts.GomoryLoop = cmp.Or(g.MaxCuts, defaultGomoryCuts)
	if !g.Presolve {
		params.Presolve.MaxRounds = 0
	}
	return params
}

// AppendActions implements Dynamics.
func (g *GomoryCuts) AppendActions(actions []int64, s *solver.Solver) []int64 {
	return appendCuts(actions, s)
}

// Apply implements Dynamics.
func (g *GomoryCuts) Apply(s *solver.Solver, _ []int64, action Action) error {
	if len(action.Values)+len(action.Settings) > 0 {
		return fmt.Errorf("%w: the Gomory loop takes one cut and nothing else", solver.ErrIllegalAction)
	}
	return s.SelectCuts(action.Indices)
}
