// Package env runs a solve as an episode: Reset solves up to the first decision, and each Step answers one and solves
// up to the next.
//
// The model, the parameters, the seed and the actions determine an episode. Observing, forking and refused actions
// change nothing. An Environment is for one goroutine at a time; forks are independent of each other.
package env

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/reward"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
)

// ErrNoDecision refuses a step or an observation outside an episode.
var ErrNoDecision = errors.New("no decision is pending: the episode is over or has not begun")

// seedStride separates the seeds of successive episodes. It is odd and large, so that environments seeded N, N+1, …
// never meet.
const seedStride = 0x9e3779b97f4a7c15

// Environment plays one episode at a time.
type Environment struct {
	// Params takes effect at the next Reset.
	Params solver.Params
	// Reward gives Transition.Reward.
	Reward reward.Function

	dynamics []Dynamics
	nextSeed uint64

	solver   *solver.Solver
	began    time.Time
	progress reward.Progress // at the last transition
	pending  Dynamics        // nil outside an episode
	actions  []int64
}

// Transition is the outcome of Reset or Step.
type Transition struct {
	// Decision names the pending decision, and is empty when Done.
	Decision string
	// Actions is the ascending action set. It belongs to the environment, and is valid until the next transition.
	Actions []int64
	Reward  float64
	// Done says that the episode is over. Progress().Status says why.
	Done bool
}

// New returns an environment that stops at the given kinds of decision, with default parameters, seed 0 and the reward
// IsDone.
func New(dynamics ...Dynamics) *Environment {
	return &Environment{Params: solver.DefaultParams(), Reward: reward.IsDone, dynamics: dynamics}
}

// Seed makes the next episode that of `branchwork solve --seed`. Later episodes derive their seeds from it.
func (e *Environment) Seed(seed uint64) { e.nextSeed = seed }

// Reset begins an episode, which may be over at once. Cancelling ctx ends it with the status Interrupted, and so does
// an error.
func (e *Environment) Reset(ctx context.Context, m *model.Model) (Transition, error) {
	e.solver = solver.New(m, e.Params, e.nextSeed)
	e.nextSeed += seedStride
	var kinds solver.Decision
	for _, d := range e.dynamics {
		kinds |= d.Kind()
	}
	e.solver.PauseAt(kinds)
	e.began, e.progress = time.Now(), reward.Progress{}
	return e.advance(ctx)
}

// Step answers the pending decision. After solver.ErrIllegalAction the episode goes on unchanged; otherwise it ends as
// in Reset.
func (e *Environment) Step(ctx context.Context, action Action) (Transition, error) {
	if e.pending == nil {
		return Transition{}, ErrNoDecision
	}
	if action.Default {
		e.solver.Default()
	} else if err := e.pending.Apply(e.solver, e.actions, action); err != nil {
		return Transition{}, err
	}
	return e.advance(ctx)
}

func (e *Environment) advance(ctx context.Context) (Transition, error) {
	before := e.progress
	e.pending, e.actions = nil, e.actions[:0]
	kind, err := e.solver.Run(monitor{ctx, e.began})
	e.progress = reward.Progress{Stats: e.solver.Stats(), Elapsed: time.Since(e.began)}

	var t Transition
	if err != nil || ctx.Err() != nil {
		e.Interrupt()
	} else if kind != solver.Finished {
		e.pending = e.dynamics[slices.IndexFunc(e.dynamics, func(d Dynamics) bool { return d.Kind() == kind })]
		e.actions = e.pending.AppendActions(e.actions, e.solver)
		t.Decision, t.Actions = e.pending.Name(), e.actions
	}
	t.Reward, t.Done = e.Reward(before, e.progress), e.pending == nil
	return t, err
}

// Interrupt ends a running episode with the status Interrupted. Its bounds and solution remain.
func (e *Environment) Interrupt() {
	e.pending = nil
	if e.progress.Status == solver.Unsolved {
		e.progress.Status = solver.Interrupted
	}
}

// Observe brings o up to date with the pending decision. Cancelling ctx gives solver.ErrInterrupted, and the episode
// goes on.
func (e *Environment) Observe(ctx context.Context, o observation.Extractor) error {
	if e.pending == nil {
		return ErrNoDecision
	}
	return o.Extract(observation.State{
		Solver: e.solver, Decision: e.pending.Kind(), Actions: e.actions, Monitor: monitor{ctx, e.began},
	})
}

// Fork returns an independent environment that continues as this one would.
func (e *Environment) Fork() *Environment {
	fork := *e
	fork.actions = slices.Clone(e.actions)
	if e.solver != nil {
		fork.solver = e.solver.Clone()
	}
	return &fork
}

// Progress is the status, bounds, counters and clocks at the last transition.
func (e *Environment) Progress() reward.Progress { return e.progress }

// Solution is the best solution so far, by original column, or nil.
func (e *Environment) Solution() []float64 {
	if e.solver == nil {
		return nil
	}
	return e.solver.Solution()
}

// monitor gives the solver the episode's clock, and stops it when the call is cancelled.
type monitor struct {
	ctx   context.Context
	began time.Time
}

func (m monitor) Now() time.Duration     { return time.Since(m.began) }
func (m monitor) Poll(solver.Stats) bool { return m.ctx.Err() != nil }
