package env

import (
	"fmt"
	"maps"

	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/solver/param"
)

// SettingParams stands in a journal's Entry.Decision for a call of SetParams.
const SettingParams = "set parameters"

// SetParams changes parameters for the rest of the running episode, without answering its decision: all of them, or none
// if one is refused.
func (e *Environment) SetParams(values map[string]any) error {
	if e.pending == nil {
		return ErrNoDecision
	}
	params, err := e.solver.ParamsWith(values)
	if err != nil {
		return err
	}
	if e.stage == observation.BetweenNodes && params.Limits.Objective != e.solver.Params().Limits.Objective {
		return fmt.Errorf("%w: limits/objective cannot change at a node selection, whose action set it would prune", param.ErrInvalid)
	}
	e.solver.SetParams(params)
	e.journal.Append(Entry{Action{Settings: maps.Clone(values)}, SettingParams, e.progress.Work, e.progress.Time})
	return nil
}
