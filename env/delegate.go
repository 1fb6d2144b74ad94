package env

import (
	"context"
	"errors"
	"time"

	"github.com/branchwork/branchwork/solver"
)

// Delegate has act answer the pending decision and all later ones, and returns the last transition with the reward of
// them all. Its time counts as the solver's, so the time limit covers it. An error of act ends the episode.
func (e *Environment) Delegate(ctx context.Context, act func(Transition) (Action, error)) (Transition, error) {
	if e.pending == nil {
		return Transition{}, ErrNoDecision
	}
	before := e.progress
	for t := e.transition(before); !t.Done; {
		began := time.Now()
		action, err := act(t)
		e.solver.SetTime(e.progress.Time + time.Since(began))
		if err == nil {
			t, err = e.Step(ctx, action)
		}
		if err != nil {
			e.Interrupt()
			if errors.Is(err, solver.ErrInterrupted) {
				break
			}
			return e.transition(before), err
		}
	}
	return e.transition(before), nil
}
