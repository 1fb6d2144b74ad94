package env_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/internal/testmodel"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/reward"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
)

// player drives an episode with actions that depend only on its seed, and keeps a transcript.
type player struct {
	*env.Environment
	t          *testing.T
	last       env.Transition
	random     rand.PCG
	transcript []string
}

func begin(t *testing.T, e *env.Environment, m *model.Model, seed uint64) *player {
	t.Helper()
	p := &player{Environment: e, t: t, random: *rand.NewPCG(seed, 0)}
	e.Seed(seed)
	p.record(e.Reset(t.Context(), m))
	return p
}

func (p *player) record(transition env.Transition, err error) {
	testenv.Must(p.t, err)
	p.last = transition
	p.transcript = append(p.transcript, fmt.Sprint(transition, counters(p.Progress().Stats)))
}

// counters leaves out what may differ between equal episodes.
func counters(s solver.Stats) solver.Stats {
	s.Time, s.Memory = 0, 0
	return s
}

func (p *player) step() {
	action := p.last.Actions[rand.New(&p.random).IntN(len(p.last.Actions))]
	p.record(p.Step(p.t.Context(), env.Pick(action)))
}

// play takes up to the given number of steps, each after a call of meddle.
func (p *player) play(steps int, meddle func(*player)) []string {
	for ; steps > 0 && !p.last.Done; steps-- {
		if meddle != nil {
			meddle(p)
		}
		p.step()
	}
	return p.transcript
}

const (
	someSteps = 40
	allSteps  = 1 << 30
)

func auctionEpisode(t *testing.T, seed uint64) *player {
	t.Helper()
	e := env.New(&env.Branching{})
	e.Reward = reward.Work
	p := begin(t, e, testenv.Auction(t), seed)
	if p.last.Done {
		t.Fatal("the auction needs no branching")
	}
	return p
}

func TestRandomActionsReachTheEnumeratedOptimum(t *testing.T) {
	steps := 0
	for seed := range uint64(600) {
		want := testmodel.Generate(seed, testmodel.ShapeOf(seed))
		e := env.New(&env.Branching{PseudoCandidates: seed%3 == 0})
		if seed%5 > 0 {
			e.Params = testenv.Bare(t)
		}
		steps += len(begin(t, e, want.Model, seed).play(allSteps, nil)) - 1
		got := e.Progress()
		if got.Status.String() != string(want.Status) {
			t.Fatalf("seed %d: status %v, want %v", seed, got.Status, want.Status)
		}
		if want.Status == testmodel.Optimal {
			if !want.Accepts(got.PrimalBound) {
				t.Fatalf("seed %d: objective %v, want %v", seed, got.PrimalBound, want.Objective)
			}
			solution, _ := e.Solution(t.Context())
			testenv.Must(t, want.Model.Check(solution))
		}
	}
	if steps < 200 {
		t.Errorf("only %d decisions came up", steps)
	}
}

func TestDefaultActionsGiveTheSolversOwnTree(t *testing.T) {
	p := auctionEpisode(t, 7)
	for !p.last.Done {
		p.record(p.Step(t.Context(), env.Default()))
	}
	s := solver.New(testenv.Auction(t), solver.DefaultParams(), 7)
	_, err := s.Run(nil)
	testenv.Must(t, err)
	if got, want := counters(p.Progress().Stats), counters(s.Stats()); got != want {
		t.Errorf("driven: %+v\nalone:  %+v", got, want)
	}
}

func TestMeddlingChangesNothing(t *testing.T) {
	extractors := []observation.Extractor{
		new(observation.NodeBipartite), new(observation.Pseudocosts),
		new(observation.StrongBranchingScores), new(observation.OriginalColumns),
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	meddlers := map[string]func(*player){
		"nothing": nil,
		"observations": func(p *player) {
			for _, o := range extractors {
				testenv.Must(p.t, p.Observe(p.t.Context(), o))
			}
		},
		"a cancelled observation": func(p *player) {
			err := p.Observe(cancelled, &observation.StrongBranchingScores{PseudoCandidates: true})
			if err != nil && !errors.Is(err, solver.ErrInterrupted) {
				p.t.Fatal(err)
			}
		},
		"illegal actions": func(p *player) {
			legal, unoffered := p.last.Actions[0], int64(0)
			for slices.Contains(p.last.Actions, unoffered) {
				unoffered++
			}
			for _, action := range []env.Action{env.Pick(), env.Pick(-1), env.Pick(legal + 1<<32), env.Pick(unoffered), env.Pick(legal, legal)} {
				if _, err := p.Step(p.t.Context(), action); !errors.Is(err, solver.ErrIllegalAction) {
					p.t.Fatalf("%v gave %v", action, err)
				}
			}
		},
		"a fork that goes its own way": func(p *player) {
			_, err := p.Clone().Step(p.t.Context(), env.Default())
			testenv.Must(p.t, err)
		},
		"moving to a fork": func(p *player) { p.Environment = p.Clone() },
	}
	want := auctionEpisode(t, 1).play(someSteps, nil)
	for name, meddle := range meddlers {
		t.Run(name, func(t *testing.T) {
			if got := auctionEpisode(t, 1).play(someSteps, meddle); !slices.Equal(got, want) {
				t.Errorf("got  %v\nwant %v", got, want)
			}
		})
	}
}

func TestSeedsVaryTheEpisode(t *testing.T) {
	p := auctionEpisode(t, 1)
	first := slices.Clone(p.play(someSteps, nil))
	p.transcript, p.random = nil, *rand.NewPCG(1, 0)
	p.record(p.Reset(t.Context(), testenv.Auction(t)))
	if slices.Equal(first, p.play(someSteps, nil)) {
		t.Error("the second episode repeats the first")
	}
}

func TestRewardsAddUpToTheTotals(t *testing.T) {
	p := auctionEpisode(t, 1)
	sum := p.last.Reward
	for !p.last.Done {
		p.record(p.Step(t.Context(), env.Default()))
		sum += p.last.Reward
	}
	if work := p.Progress().Work; sum != float64(work) || work == 0 {
		t.Errorf("rewards sum to %v, but the work is %v", sum, work)
	}
}

func TestCancellingEndsTheEpisode(t *testing.T) {
	p := auctionEpisode(t, 1)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	p.record(p.Step(ctx, env.Default()))
	if !p.last.Done || p.Progress().Status != solver.Interrupted {
		t.Errorf("done %v with status %v", p.last.Done, p.Progress().Status)
	}
	for _, e := range []*env.Environment{p.Environment, env.New(&env.Branching{})} {
		if _, err := e.Step(t.Context(), env.Default()); !errors.Is(err, env.ErrNoDecision) {
			t.Errorf("a step outside an episode gave %v", err)
		}
		if err := e.Observe(t.Context(), new(observation.Pseudocosts)); !errors.Is(err, observation.ErrUnavailable) {
			t.Errorf("an observation outside an episode gave %v", err)
		}
	}
}
