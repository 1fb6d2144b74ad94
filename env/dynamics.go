package env

import (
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

// NewDynamics returns the dynamics of the given name, or nil.
func NewDynamics(name string) Dynamics {
	for _, d := range []Dynamics{new(Branching)} {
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
	// Indices are entries of the action set.
	Indices []int64
}

// Default is the action that leaves the decision to the solver's own rule.
func Default() Action { return Action{Default: true} }

// Pick is the action that chooses entries of the action set.
func Pick(indices ...int64) Action { return Action{Indices: indices} }
