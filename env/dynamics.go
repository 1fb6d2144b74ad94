package env

import (
	"maps"
	"slices"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/param"
)

// Dynamics presents one kind of the solver's decisions to an agent. It holds options only, so forks share it.
type Dynamics interface {
	// Name is what transitions and the protocol call the decision.
	Name() string
	Kind() solver.Decision
	// Declare lists the options.
	Declare(*param.Table)
	// AppendActions appends the action set, in ascending order.
	AppendActions(actions []int64, s *solver.Solver) []int64
	// Apply answers the decision, or returns solver.ErrIllegalAction and changes nothing.
	Apply(s *solver.Solver, actions []int64, action Action) error
}

// AllDynamics returns new dynamics of each kind.
func AllDynamics() []Dynamics {
	return []Dynamics{
		new(Branching),
		new(NodeSelection),
		new(Configuring),
		new(CutSelection),
		new(GomoryCuts),
		new(HeuristicSelection),
		NewPrimalSearch(),
	}
}

// NewDynamics returns the dynamics of the given name, or nil.
func NewDynamics(name string) Dynamics {
	for _, d := range AllDynamics() {
		if d.Name() == name {
			return d
		}
	}
	return nil
}

// Action answers a decision.
type Action struct {
	// Default leaves the decision to the solver's own rule.
	Default bool
	// Finish leaves it this decision and all later ones.
	Finish bool
	// Indices are entries of the action set. Each kind of decision says what it takes of these, Values and Settings.
	Indices  []int64
	Values   []float64
	Settings map[string]any
}

func (a Action) clone() Action {
	a.Indices, a.Values, a.Settings = slices.Clone(a.Indices), slices.Clone(a.Values), maps.Clone(a.Settings)
	return a
}

// Default is the action that leaves the decision to the solver's own rule.
func Default() Action { return Action{Default: true} }

// Finish is the action that hands the rest of the episode back to the solver.
func Finish() Action { return Action{Finish: true} }

// Pick is the action that chooses entries of the action set.
func Pick(indices ...int64) Action { return Action{Indices: indices} }
