package env

import (
	"fmt"
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/param"
)

// PrimalSearch stops at nodes whose LP solution is fractional. The action set holds the integer columns that the node
// leaves unfixed. The action is a partial assignment: presolved columns as Indices, and their Values. Without Values each
// must be in the action set, and takes its LP value, rounded. The default action ends the trials at the node.
//
// The zero value never stops; NewPrimalSearch has the default options.
type PrimalSearch struct {
	// TrialsPerNode is the number of decisions at a node, or -1 for no limit.
	TrialsPerNode int64
	// The nodes are those from DepthStart to DepthStop (-1: no limit), in steps of DepthFrequency. A frequency of 0 means
	// DepthStart only, and -1 never.
	DepthFrequency, DepthStart, DepthStop int64
	// SubSolve completes an assignment by a search, not an LP. Effort limits either, in work units.
	SubSolve bool
	Effort   int64
}

// NewPrimalSearch stops once at every node, and completes by the LP.
func NewPrimalSearch() *PrimalSearch {
	p, t := new(PrimalSearch), new(param.Table)
	p.Declare(t)
	t.Reset()
	return p
}

// Name implements Dynamics.
func (p *PrimalSearch) Name() string { return "primal" }

// Kind implements Dynamics.
func (p *PrimalSearch) Kind() solver.Decision { return solver.PrimalSearch }

// Declare implements Dynamics.
func (p *PrimalSearch) Declare(t *param.Table) {
	t.Int(&p.TrialsPerNode, "trials_per_node", 1, -1, math.MaxInt32, "decisions at a node; -1: no limit")
	t.Int(&p.DepthFrequency, "depth_freq", 1, -1, math.MaxInt32, "step between depths; 0: the first only, -1: never")
	t.Int(&p.DepthStart, "depth_start", 0, 0, math.MaxInt32, "first depth")
	t.Int(&p.DepthStop, "depth_stop", -1, -1, math.MaxInt32, "last depth; -1: no limit")
	t.Bool(&p.SubSolve, "sub_solve", false, "complete an assignment by a search, not an LP")
	t.Int(&p.Effort, "effort", 1e9, 1, mostEffort, "work units for completing one assignment")
}

func (p *PrimalSearch) prepare(s *solver.Solver) {
	plan := solver.PrimalSearchPlan{Trials: p.TrialsPerNode, First: p.DepthStart, Last: p.DepthStop, Step: p.DepthFrequency}
	switch {
	case p.DepthFrequency < 0:
		plan.Trials = 0
	case p.DepthFrequency == 0 && (p.DepthStop < 0 || p.DepthStop > p.DepthStart):
		plan.Last = p.DepthStart
	}
	s.PlanPrimalSearch(plan)
}

// AppendActions implements Dynamics.
func (p *PrimalSearch) AppendActions(actions []int64, s *solver.Solver) []int64 {
	return (&Branching{PseudoCandidates: true}).AppendActions(actions, s)
}

// Apply accepts a value for any presolved column, so that an assignment may cover fixed and continuous ones.
func (p *PrimalSearch) Apply(s *solver.Solver, actions []int64, action Action) error {
	x := s.View().X()
	a := solver.Assignment{Values: action.Values, SubSolve: p.SubSolve, Effort: p.Effort}
	for _, j := range action.Indices {
		if j < 0 || j >= int64(len(x)) {
			return fmt.Errorf("%w: variable %d is not among the %d of the presolved problem", solver.ErrIllegalAction, j, len(x))
		}
		if a.Cols = append(a.Cols, int32(j)); len(action.Values) > 0 {
			continue
		}
		if _, offered := slices.BinarySearch(actions, j); !offered {
			return fmt.Errorf("%w: variable %d is not in the action set, and has no value", solver.ErrIllegalAction, j)
		}
		a.Values = append(a.Values, math.Round(x[j]))
	}
	return s.Complete(a)
}
