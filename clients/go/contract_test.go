package client_test

// The contract that every environment keeps, in this process and on a server. clients/python/tests/test_contract.py
// holds the Python client to it. A new kind of decision or observation is covered once it is registered.

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"go.uber.org/goleak"

	client "github.com/branchwork/branchwork/clients/go"
	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/env/savefile"
	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/internal/testmodel"
	"github.com/branchwork/branchwork/internal/testserver"
	"github.com/branchwork/branchwork/internal/wire"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/reward"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

// subject is one environment in one place.
type subject struct {
	t        *testing.T
	dynamics []env.Dynamics
	session  *client.Session // nil in this process
}

func (s subject) open(config env.Config) env.Interface {
	if s.session == nil {
		e := env.New(s.dynamics...)
		e.Config = config
		return e
	}
	e := s.session.New(s.dynamics...)
	e.Config, e.Declared = config, []observation.Extractor{new(observation.NodeBipartite), new(observation.OpenNodes)}
	return e
}

// solves is false for an environment that never branches, and so may end with a bound only.
func (s subject) solves() bool { return s.dynamics[0].Name() != "gomory" }

func forEachSubject(t *testing.T, test func(subject)) {
	t.Helper()
	session, err := client.Dial(t.Context(), testserver.Start(t))
	testenv.Must(t, err)
	defer session.Close()
	for name, dynamics := range testenv.Environments() {
		t.Run(name+"/local", func(t *testing.T) { test(subject{t, dynamics, nil}) })
		t.Run(name+"/remote", func(t *testing.T) { test(subject{t, dynamics, session}) })
	}
}

// player takes random legal actions that depend only on its seed, and keeps a transcript.
type player struct {
	subject
	env.Interface
	config     env.Config
	last       env.Transition
	random     *rand.Rand
	transcript []string
}

func (s subject) begin(m *model.Model, config env.Config, seed uint64) *player {
	config.Reward = reward.Work
	p := &player{subject: s, Interface: s.open(config), config: config, random: rand.New(rand.NewPCG(1, 0))}
	p.Seed(seed)
	p.record(p.Reset(s.t.Context(), m))
	return p
}

// shortSolve keeps the auction's episodes quick.
func shortSolve() env.Config {
	config := env.DefaultConfig()
	config.Params.Limits.Nodes = 15
	return config
}

func (s subject) beginAuction(seed uint64) *player {
	p := s.begin(testenv.Auction(s.t), shortSolve(), seed)
	if p.last.Done {
		s.t.Fatal("the auction needs no decision")
	}
	return p
}

// counters leaves out what may differ between equal episodes.
func counters(s solver.Stats) solver.Stats {
	s.Time, s.Memory = 0, 0
	return s
}

func (p *player) record(t env.Transition, err error) {
	testenv.Must(p.t, err)
	p.last = t
	p.transcript = append(p.transcript, fmt.Sprintln(t.Decision, t.Actions, t.Node, t.Parent, t.Reward, counters(p.Progress().Stats)))
}

// play takes up to the given number of steps, each after a call of meddle, and then lets the solver finish.
func (p *player) play(steps int, meddle func(*player)) []string {
	for ; steps > 0 && !p.last.Done; steps-- {
		if meddle != nil {
			meddle(p)
		}
		p.record(p.Step(p.t.Context(), testenv.RandomAction(p.last, p.random)))
	}
	if !p.last.Done {
		p.record(p.Step(p.t.Context(), env.Finish()))
	}
	return p.transcript
}

const someSteps = 12

func compare(t *testing.T, got, want []string) {
	t.Helper()
	for k := range max(len(got), len(want)) {
		if k >= min(len(got), len(want)) || got[k] != want[k] {
			t.Fatalf("line %d differs:\ngot  %q\nwant %q", k, got[k:min(k+1, len(got))], want[k:min(k+1, len(want))])
		}
	}
}

func TestRandomActionsReachTheEnumeratedOptimum(t *testing.T) {
	// With all its techniques the solver rarely needs a decision on models this small.
	handicaps := []testenv.Settings{
		{},
		{"presolving/maxrounds": 0, "separating/maxroundsroot": 0},
		{"presolving/maxrounds": 0, "heuristics/effort": 0},
		{"presolving/maxrounds": 0, "heuristics/effort": 0, "presolving/maxrestarts": 0},
		{"presolving/maxrounds": 0, "heuristics/effort": 0, "separating/maxroundsroot": 0, "separating/maxrounds": 0},
	}
	var cases []testmodel.Case
	for seed := range uint64(300) {
		cases = append(cases, testmodel.Generate(seed, testmodel.ShapeOf(seed)))
	}
	forEachSubject(t, func(s subject) {
		steps := 0
		for seed, want := range cases {
			config := env.DefaultConfig()
			testenv.Must(s.t, config.Params.Table().SetAll(handicaps[seed%len(handicaps)]))
			p := s.begin(want.Model, config, uint64(seed))
			steps += len(p.play(200, nil)) - 1
			if err := p.verify(want); err != nil {
				s.t.Fatalf("seed %d: %v", seed, err)
			}
		}
		if steps < 20 {
			s.t.Errorf("only %d decisions came up", steps)
		}
	})
}

func (p *player) verify(want testmodel.Case) error {
	got := p.Progress()
	if !p.solves() && !got.Status.Solved() {
		if excess := want.Model.Sense.Sign() * (got.DualBound - want.Objective); excess > 1e-6*max(1, math.Abs(want.Objective)) {
			return fmt.Errorf("the bound %v cuts off the optimum %v", got.DualBound, want.Objective)
		}
		return nil
	}
	if got.Status.String() != string(want.Status) || want.Status == testmodel.Optimal && !want.Accepts(got.PrimalBound) {
		return fmt.Errorf("%v at %v, want %v at %v", got.Status, got.PrimalBound, want.Status, want.Objective)
	}
	x, err := p.Solution(p.t.Context())
	if want.Status != testmodel.Optimal {
		return err
	}
	return errors.Join(err, want.Model.Check(x))
}

func TestDefaultActionsGiveTheTreeOfSolve(t *testing.T) {
	alone := solver.New(testenv.Auction(t), solver.DefaultParams(), 7)
	_, err := alone.Run(nil)
	testenv.Must(t, err)
	forEachSubject(t, func(s subject) {
		if !s.solves() {
			s.t.Skip("it has no tree")
		}
		for _, action := range []env.Action{env.Default(), env.Finish()} {
			p := s.begin(testenv.Auction(s.t), env.DefaultConfig(), 7)
			work := p.last.Reward
			for ; !p.last.Done; work += p.last.Reward {
				p.record(p.Step(s.t.Context(), action))
			}
			if got, want := counters(p.Progress().Stats), counters(alone.Stats()); got != want || work != float64(want.Work) {
				s.t.Errorf("with %+v: %+v, and rewards of %v\nalone: %+v", action, got, work, want)
			}
		}
	})
}

func TestSeedsVaryTheEpisode(t *testing.T) {
	forEachSubject(t, func(s subject) {
		m := testenv.Auction(s.t)
		if !s.solves() {
			// The seed can vary a sequence of LPs only where they have ties.
			m = testenv.Generate(s.t, "indset", testenv.Settings{"n_nodes": 100})
		}
		p := s.begin(m, shortSolve(), 1)
		first := p.play(someSteps, nil)
		p.transcript, p.random = nil, rand.New(rand.NewPCG(1, 0))
		p.record(p.Reset(s.t.Context(), m))
		second := p.play(someSteps, nil)
		if slices.Equal(first, second) {
			s.t.Error("the second episode repeats the first")
		}
		compare(s.t, s.begin(m, shortSolve(), env.FollowingSeed(1)).play(someSteps, nil), second)
	})
}

// look extracts every observation and expert, and returns a checksum of each.
func (p *player) look(ctx context.Context, extractors []observation.Extractor) (sums []string) {
	for _, o := range extractors {
		switch err := p.Observe(ctx, o); {
		case err == nil:
			sums = append(sums, fmt.Sprint(observation.Name(o), " ", crc32.ChecksumIEEE([]byte(testenv.Contents(o)))))
		case !errors.Is(err, observation.ErrUnavailable) && (ctx.Err() == nil || !errors.Is(err, solver.ErrInterrupted)):
			p.t.Fatalf("%s: %v", observation.Name(o), err)
		}
	}
	return sums
}

func allExtractors() []observation.Extractor {
	extractors := observation.All()
	for _, o := range extractors {
		wire.OptionsOf(o).Reset()
	}
	return extractors
}

func refuseIllegalActions(p *player) {
	unoffered := int64(0)
	for slices.Contains(p.last.Actions, unoffered) {
		unoffered++
	}
	for _, index := range []int64{-1, 1 << 32, unoffered} {
		action := env.Pick(index)
		if p.last.Decision == "configure" && index < 0 {
			action = env.Action{Settings: map[string]any{"limits/nodes": 1, "no/such": 1}}
		}
		if _, err := p.Step(p.t.Context(), action); !errors.Is(err, solver.ErrIllegalAction) {
			p.t.Fatalf("%+v at %s gave %v", action, p.last.Decision, err)
		}
	}
}

func (p *player) fork() env.Interface {
	fork, err := p.Fork(p.t.Context())
	testenv.Must(p.t, err)
	return fork
}

func (p *player) moveToFork() {
	fork := p.fork()
	p.Close()
	p.Interface = fork
}

// moveToRestored goes by way of the file's content, at the second step and every seventh after it.
func (p *player) moveToRestored() {
	if len(p.transcript)%7 != 2 {
		return
	}
	saved, err := p.Save(p.t.Context())
	testenv.Must(p.t, err)
	content, err := savefile.Encode(saved)
	testenv.Must(p.t, err)
	saved, err = savefile.Decode(content)
	testenv.Must(p.t, err)
	p.Interface = p.open(p.config)
	t, exact, err := p.Restore(p.t.Context(), saved)
	if err != nil || !exact || !slices.Equal(t.Actions, p.last.Actions) {
		p.t.Fatalf("restored to %v (exact: %v, error: %v) from %v", t, exact, err, p.last)
	}
}

func TestMeddlingChangesNothing(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	meddlers := map[string]func(*player){
		"nothing":                  nil,
		"observations and experts": func(p *player) { p.look(p.t.Context(), allExtractors()) },
		"cancelled observations":   func(p *player) { p.look(cancelled, allExtractors()) },
		"illegal actions":          refuseIllegalActions,
		"a slow agent":             func(*player) { time.Sleep(time.Millisecond) },
		"moving to a fork":         (*player).moveToFork,
		"moving to a restored one": (*player).moveToRestored,
		"a fork that goes its own way": func(p *player) {
			fork := p.fork()
			defer fork.Close()
			_, err := fork.Step(p.t.Context(), env.Default())
			testenv.Must(p.t, err)
		},
	}
	forEachSubject(t, func(s subject) {
		want := subject{s.t, s.dynamics, nil}.beginAuction(1).play(someSteps, nil)
		for name, meddle := range meddlers {
			s.t.Run(name, func(t *testing.T) {
				compare(t, subject{t, s.dynamics, s.session}.beginAuction(1).play(someSteps, meddle), want)
			})
		}
	})
}

// An observation depends on the episode alone: not on where it runs, nor on what was extracted or sent before.
func TestObservationsAreTheSameEverywhere(t *testing.T) {
	watch := func(s subject, meddle func(*player)) (seen []string) {
		extractors, p := allExtractors(), s.beginAuction(1)
		p.play(someSteps, func(p *player) {
			meddle(p)
			seen = append(seen, p.look(s.t.Context(), extractors)...)
		})
		return append(seen, p.look(s.t.Context(), extractors)...)
	}
	forEachSubject(t, func(s subject) {
		want := watch(subject{s.t, s.dynamics, nil}, func(*player) {})
		compare(s.t, watch(s, (*player).moveToRestored), want)
		compare(s.t, watch(s, (*player).moveToFork), want)
	})
}

func TestNoStepOutsideAnEpisode(t *testing.T) {
	forEachSubject(t, func(s subject) {
		over, closed := s.beginAuction(1), s.beginAuction(1)
		over.play(0, nil)
		closed.Close()
		for _, e := range []env.Interface{s.open(env.DefaultConfig()), over, closed} {
			if _, err := e.Step(s.t.Context(), env.Default()); !errors.Is(err, env.ErrNoDecision) {
				s.t.Errorf("the step gave %v", err)
			}
			if err := e.Observe(s.t.Context(), new(observation.Pseudocosts)); !errors.Is(err, observation.ErrUnavailable) {
				s.t.Errorf("the observation gave %v", err)
			}
		}
	})
}
