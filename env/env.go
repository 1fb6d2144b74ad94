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
	"github.com/branchwork/branchwork/solver/tree"
)

// ErrNoDecision refuses a step outside an episode.
var ErrNoDecision = errors.New("no decision is pending: the episode is over or has not begun")

// Interface is what an Environment has in common with one that a server runs.
type Interface interface {
	Seed(seed uint64)
	Reset(ctx context.Context, m *model.Model) (Transition, error)
	Step(ctx context.Context, action Action) (Transition, error)
	Observe(ctx context.Context, o observation.Extractor) error
	Fork(ctx context.Context) (Interface, error)
	Save(ctx context.Context) (*Saved, error)
	Restore(ctx context.Context, saved *Saved) (t Transition, exact bool, err error)
	Progress() reward.Progress
	Solution(ctx context.Context) ([]float64, error)
	Close()
}

// Config is what an environment applies to each episode.
type Config struct {
	Params solver.Params
	// Reward gives Transition.Reward.
	Reward reward.Function
	// StartSolution, unless nil, is a feasible point of the model that becomes the first incumbent.
	StartSolution []float64
	// Optimum, unless nil, is an optimal point of the model. Only oracles see it.
	Optimum []float64
}

// DefaultConfig has the default parameters and the reward IsDone.
func DefaultConfig() Config { return Config{Params: solver.DefaultParams(), Reward: reward.IsDone} }

// Environment plays one episode at a time.
type Environment struct {
	Config
	dynamics []Dynamics
	nextSeed uint64
	episode
}

// episode is the state that Reset replaces.
type episode struct {
	origin  Origin
	journal tree.Log[Entry]
	solver  *solver.Solver
	began   time.Time

	stage    observation.Stage
	progress reward.Progress // at the last transition
	pending  Dynamics        // nil outside an episode
	actions  []int64         // of any decision but node selection
	open     openSet
	// polled is the work at the last poll that let the solver go on.
	polled int64
}

// Transition is the outcome of Reset or Step. Its slices belong to the environment, and hold until the next one.
type Transition struct {
	// Decision names the pending decision, and is empty when Done.
	Decision string
	// Actions is the ascending action set.
	Actions []int64
	// Changes, at a node selection, is how Actions differs from that of the one before.
	Changes *Changes
	// Node is the id of the node being solved or, at a node selection, of the last one. Like Parent, it is 0 if there
	// is none.
	Node, Parent int64
	Reward       float64
	// Done says that the episode is over. Progress().Status says why.
	Done bool
}

// New returns an environment that stops at all the given kinds of decision, with DefaultConfig and seed 0.
func New(dynamics ...Dynamics) *Environment {
	return &Environment{Config: DefaultConfig(), dynamics: dynamics}
}

// Seed makes the next episode that of `branchwork solve --seed`. Later episodes derive their seeds from it.
func (e *Environment) Seed(seed uint64) { e.nextSeed = seed }

// FollowingSeed is the seed of the episode after the one with the given seed. The stride is odd and large, so that
// environments seeded N, N+1, … never meet.
func FollowingSeed(seed uint64) uint64 { return seed + 0x9e3779b97f4a7c15 }

// Reset begins an episode, which may be over at once. Cancelling ctx ends it with the status Interrupted, and so does
// an error of the solver.
func (e *Environment) Reset(ctx context.Context, m *model.Model) (Transition, error) {
	origin := Origin{Model: m, Params: e.Params, Seed: e.nextSeed, StartSolution: slices.Clone(e.StartSolution)}
	if loop, ok := e.dynamicsOf(solver.GomoryCut).(*GomoryCuts); ok {
		origin.Params = loop.Adjust(origin.Params)
	}
	s, err := origin.newSolver()
	if err != nil {
		return Transition{}, err
	}
	e.nextSeed = FollowingSeed(e.nextSeed)
	e.begin(origin, s)
	if !e.configuresFirst() {
		err = e.advance(e.monitor(ctx))
	}
	return e.transition(reward.Progress{}), err
}

func (e *Environment) begin(origin Origin, s *solver.Solver) {
	var kinds solver.Decision
	for _, d := range e.dynamics {
		if c, ok := d.(*Configuring); !ok || c.AfterRoot {
			kinds |= d.Kind()
		}
		if p, ok := d.(*PrimalSearch); ok {
			p.prepare(s)
		}
	}
	s.PauseAt(kinds)
	s.KeepChronicle()
	e.episode = episode{origin: origin, solver: s, began: time.Now(), stage: observation.BeforeSolve}
	e.measure()
}

// configuresFirst makes the decision before the solve pending, if the environment has one.
func (e *Environment) configuresFirst() bool {
	e.pending = e.dynamicsOf(solver.Configuring)
	return e.pending != nil
}

func (e *Environment) dynamicsOf(kind solver.Decision) Dynamics {
	if k := slices.IndexFunc(e.dynamics, func(d Dynamics) bool { return d.Kind()&kind != 0 }); k >= 0 {
		return e.dynamics[k]
	}
	return nil
}

// Step answers the pending decision. After solver.ErrIllegalAction the episode goes on unchanged; otherwise it ends as
// in Reset.
func (e *Environment) Step(ctx context.Context, action Action) (Transition, error) {
	before := e.progress
	if err := e.answer(action); err != nil {
		return Transition{}, err
	}
	err := e.advance(e.monitor(ctx))
	return e.transition(before), err
}

func (e *Environment) answer(action Action) error {
	switch {
	case e.pending == nil:
		return ErrNoDecision
	case action.Finish:
		e.solver.PauseAt(solver.Finished)
		e.solver.Default()
	case action.Default:
		e.solver.Default()
	default:
		if err := e.pending.Apply(e.solver, e.actionSet(), action); err != nil {
			return err
		}
	}
	e.journal.Append(Entry{action.clone(), e.pending.Name(), e.progress.Work, e.progress.Time})
	return nil
}

// advance solves up to the next decision.
func (e *Environment) advance(m *monitor) error {
	e.pending, e.stage, e.actions = nil, observation.Over, e.actions[:0]
	m.polled, m.running = e.polled, e.solver
	kind, err := e.solver.Run(m)
	e.polled = m.polled
	e.measure()
	switch {
	case m.verdict != solver.Unsolved:
		e.progress.Status = m.verdict
	case err != nil || m.ctx.Err() != nil:
		e.Interrupt()
	case kind == solver.NodeSelection:
		e.pending, e.stage = e.dynamicsOf(kind), observation.BetweenNodes
		e.open.follow(e.solver.Events())
	case kind != solver.Finished:
		e.pending, e.stage = e.dynamicsOf(kind), observation.AtLP
		e.actions = e.pending.AppendActions(e.actions, e.solver)
	}
	return err
}

func (e *Environment) measure() {
	e.progress = reward.Measure(e.solver, time.Since(e.began))
}

func (e *Environment) actionSet() []int64 {
	if e.stage == observation.BetweenNodes {
		return e.open.ids
	}
	return e.actions
}

func (e *Environment) transition(before reward.Progress) Transition {
	t := Transition{Reward: e.Reward(before, e.progress), Done: e.pending == nil}
	if t.Done {
		return t
	}
	t.Decision, t.Actions = e.pending.Name(), e.actionSet()
	if e.stage == observation.BetweenNodes {
		t.Changes = e.open.report()
	}
	if e.stage != observation.BeforeSolve {
		node := e.solver.View().Node()
		if t.Node = node.ID; node.Parent != nil {
			t.Parent = node.Parent.ID
		}
	}
	return t
}

// Interrupt ends a running episode with the status Interrupted. Its bounds and solution remain.
func (e *Environment) Interrupt() {
	e.pending, e.stage = nil, observation.Over
	if e.progress.Status == solver.Unsolved {
		e.progress.Status = solver.Interrupted
	}
}

// Observe brings o up to date, or returns observation.ErrUnavailable. Cancelling ctx gives solver.ErrInterrupted, and
// the episode goes on.
func (e *Environment) Observe(ctx context.Context, o observation.Extractor) error {
	if e.solver == nil {
		return observation.ErrUnavailable
	}
	state := observation.State{
		Model: e.origin.Model, Stage: e.stage, Solver: e.solver, Optimum: e.Optimum, Monitor: e.monitor(ctx),
	}
	if e.pending != nil {
		state.Decision, state.Actions = e.pending.Kind(), e.actionSet()
	}
	return observation.Update(o, state)
}

// ObserveModel is Observe for a model that is not being solved.
func ObserveModel(ctx context.Context, m *model.Model, o observation.Extractor) error {
	return observation.Update(o, observation.State{
		Model: m, Stage: observation.BeforeSolve, Monitor: &monitor{ctx: ctx, began: time.Now()},
	})
}

// Fork returns an independent *Environment that continues as this one would. It never fails.
func (e *Environment) Fork(context.Context) (Interface, error) { return e.Clone(), nil }

// Clone is Fork without the interface.
func (e *Environment) Clone() *Environment {
	c := *e
	c.journal, c.actions, c.open = e.journal.Clone(), slices.Clone(e.actions), e.open.clone()
	if e.solver != nil {
		c.solver = e.solver.Clone()
	}
	return &c
}

// Pending is the kind of the pending decision, or solver.Finished.
func (e *Environment) Pending() solver.Decision {
	if e.pending == nil {
		return solver.Finished
	}
	return e.pending.Kind()
}

// Progress is the status, bounds, counters and clocks at the last transition.
func (e *Environment) Progress() reward.Progress { return e.progress }

// CurrentParams is the episode's parameters, with the changes that its actions made.
func (e *Environment) CurrentParams() solver.Params {
	if e.solver == nil {
		return e.Params
	}
	return e.solver.Params()
}

// Solution is the best solution so far, by original column, or nil. It never fails.
func (e *Environment) Solution(context.Context) ([]float64, error) {
	if e.solver == nil {
		return nil, nil
	}
	return e.solver.Solution(), nil
}

// Close frees the episode. Progress remains, and Reset still works.
func (e *Environment) Close() { e.episode = episode{progress: e.progress} }

// monitor gives the solver the episode's clock, and stops it when the call is cancelled.
type monitor struct {
	ctx    context.Context
	began  time.Time
	polled int64

	running *solver.Solver // nil unless the call advances the solve
	verdict solver.Status  // the Supervisor's

	// In a replay the clock stands still, and the solver stops at its first poll beyond lastPoll.
	replaying bool
	lastPoll  int64
}

func (e *Environment) monitor(ctx context.Context) *monitor {
	return &monitor{ctx: ctx, began: e.began}
}

func (m *monitor) Now() time.Duration {
	if m.replaying {
		return 0
	}
	return time.Since(m.began)
}

func (m *monitor) Poll(stats solver.Stats) (stop bool) {
	if m.ctx.Err() != nil || m.replaying && stats.Work > m.lastPoll || m.overruled(stats) {
		return true
	}
	m.polled = stats.Work
	return false
}
