// Package policy holds ready agents: the solver's rules, random play, mixtures and trained networks.
package policy

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"strings"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/env/policy/network"
	"github.com/branchwork/branchwork/solver/param"
)

// Agent plays one episode.
type Agent interface {
	// Act chooses an answer to the pending decision of e, which t describes. It does not take the step.
	Act(ctx context.Context, e *env.Environment, t env.Transition) (Choice, error)
}

// Choice is an agent's answer. Its slices are valid until the agent's next call.
type Choice struct {
	Action env.Action
	// Scores rates each entry of the action set, more being better. It is nil for an agent without scores.
	Scores []float64
	// Expert says that a mixture asked its expert.
	Expert bool
}

// Policy makes the agent of an episode. It is safe for concurrent use, and its seed fixes all the agent's random choices.
// An agent leaves the kinds of decision that it knows nothing about to the solver.
type Policy func(seed uint64) Agent

// Names lists the built-in policies.
func Names() []string { return append([]string{"default", "random"}, ruleNames()...) }

// New returns the built-in policy of the given name, or else that of the policy file at this path.
func New(name string) (Policy, error) {
	switch name {
	case "default":
		return func(uint64) Agent { return passive{} }, nil
	case "random":
		return func(seed uint64) Agent { return uniform{rand.New(rand.NewPCG(seed, uniformStream))} }, nil
	}
	if p := rulePolicy(name); p != nil {
		return p, nil
	}
	n, err := network.Read(name)
	if errors.Is(err, fs.ErrNotExist) {
		err = fmt.Errorf("%w: unknown policy %q: it is no file, nor one of %s", param.ErrInvalid, name, strings.Join(Names(), ", "))
	}
	if err != nil {
		return nil, err
	}
	return Trained(n), nil
}

// Mixture asks the expert at a share of the decisions, drawn at random, and the other policy at the rest.
func Mixture(expert, other Policy, share float64) Policy {
	return func(seed uint64) Agent {
		random := rand.New(rand.NewPCG(seed, mixtureStream))
		return mixture{expert(random.Uint64()), other(random.Uint64()), share, random}
	}
}

// Streams keep the draws of different agents apart when they have the same seed.
const (
	uniformStream = 0x756e6966
	mixtureStream = 0x6d697874
)

// Best is the choice of the first entry of the action set with the highest score.
func Best(actions []int64, scores []float64) Choice {
	best := 0
	for k, score := range scores {
		if score > scores[best] {
			best = k
		}
	}
	return Choice{Action: env.Pick(actions[best]), Scores: scores}
}

type passive struct{}

func (passive) Act(context.Context, *env.Environment, env.Transition) (Choice, error) {
	return Choice{Action: env.Default()}, nil
}

type uniform struct{ random *rand.Rand }

func (u uniform) Act(_ context.Context, _ *env.Environment, t env.Transition) (Choice, error) {
	if len(t.Actions) == 0 {
		return Choice{Action: env.Default()}, nil
	}
	return Choice{Action: env.Pick(t.Actions[u.random.IntN(len(t.Actions))])}, nil
}

type mixture struct {
	expert, other Agent
	share         float64
	random        *rand.Rand
}

func (m mixture) Act(ctx context.Context, e *env.Environment, t env.Transition) (Choice, error) {
	if m.random.Float64() >= m.share {
		return m.other.Act(ctx, e, t)
	}
	choice, err := m.expert.Act(ctx, e, t)
	choice.Expert = true
	return choice, err
}
