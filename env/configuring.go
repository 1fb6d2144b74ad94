package env

import (
	"fmt"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/param"
)

// Configuring stops before the solve. The action is Settings: parameters by name. There is no action set.
type Configuring struct {
	// AfterRoot stops a second time, when the root is solved and about to be branched.
	AfterRoot bool
}

// Name implements Dynamics.
func (c *Configuring) Name() string { return "configure" }

// Kind implements Dynamics.
func (c *Configuring) Kind() solver.Decision { return solver.Configuring }

// Declare implements Dynamics.
func (c *Configuring) Declare(t *param.Table) {
	t.Bool(&c.AfterRoot, "after_root", false, "stop again when the root is about to be branched")
}

// AppendActions appends nothing.
func (c *Configuring) AppendActions(actions []int64, _ *solver.Solver) []int64 { return actions }

// Apply implements Dynamics.
func (c *Configuring) Apply(s *solver.Solver, _ []int64, action Action) error {
	if len(action.Indices)+len(action.Values) > 0 {
		return fmt.Errorf("%w: configuring takes parameters by name", solver.ErrIllegalAction)
	}
	params, err := s.ParamsWith(action.Settings)
	if err != nil {
		return fmt.Errorf("%w: %w", solver.ErrIllegalAction, err)
	}
	s.SetParams(params)
	s.Default()
	return nil
}
