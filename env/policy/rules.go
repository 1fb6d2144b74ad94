package policy

import (
	"context"
	"errors"
	"slices"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/branch"
	"github.com/branchwork/branchwork/solver/tree"
)

// Strong names the best built-in expert of each kind of decision. For branching that is the one of Gasse et al., which
// takes the best of the exact StrongBranchingScores.
const Strong = "strong"

const cutDecisions = solver.RootCutSelection | solver.TreeCutSelection | solver.GomoryCut

// ruleKinds has the solver's rules. Each is asked through an observation, so without its side effects.
var ruleKinds = []struct {
	decisions solver.Decision
	// names begins with the strong rule.
	names []string
	agent func(name string) Agent
}{
	{solver.Branching, []string{Strong, branch.Reliability, branch.Pseudocost, branch.FullStrong, branch.MostFractional}, brancher},
	{solver.NodeSelection, tree.Rules(), nodeSelector},
	{cutDecisions, []string{
		observation.LookaheadCut, observation.HybridCuts, observation.MostFractionalCut, observation.MostFractionalNormalizedCut,
	}, cutSelector},
	{solver.HeuristicSelection, []string{"schedule"}, scheduler},
}

func ruleNames() (names []string) {
	for _, kind := range ruleKinds {
		names = append(names, kind.names...)
	}
	return names
}

// Decisions is the kinds that the policy of this name, or in this file, answers itself.
func Decisions(name string) (kinds solver.Decision) {
	if !slices.Contains(Names(), name) {
		return solver.Branching
	}
	if !slices.Contains(ruleNames(), name) {
		return ^solver.Finished
	}
	for _, kind := range ruleKinds {
		if name == Strong || slices.Contains(kind.names, name) {
			kinds |= kind.decisions
		}
	}
	return kinds
}

func rulePolicy(name string) Policy {
	if !slices.Contains(ruleNames(), name) {
		return nil
	}
	return func(uint64) Agent {
		agents := byDecision{}
		for _, kind := range ruleKinds {
			if name == Strong {
				agents[kind.decisions] = kind.agent(kind.names[0])
			} else if slices.Contains(kind.names, name) {
				agents[kind.decisions] = kind.agent(name)
			}
		}
		return agents
	}
}

// byDecision has an agent for each of some disjoint sets of decisions.
type byDecision map[solver.Decision]Agent

func (agents byDecision) Act(ctx context.Context, e *env.Environment, t env.Transition) (Choice, error) {
	for decisions, agent := range agents {
		if decisions&e.Pending() != 0 {
			return agent.Act(ctx, e, t)
		}
	}
	return Choice{Action: env.Default()}, nil
}

// advised reads its choice off an observation, and leaves the decision to the solver where that is unavailable.
type advised struct {
	advice observation.Extractor
	choose func(actions []int64) Choice
}

func (a advised) Act(ctx context.Context, e *env.Environment, t env.Transition) (Choice, error) {
	switch err := e.Observe(ctx, a.advice); {
	case errors.Is(err, observation.ErrUnavailable):
		return Choice{Action: env.Default()}, nil
	case err != nil:
		return Choice{}, err
	}
	return a.choose(t.Actions), nil
}

func brancher(name string) Agent {
	var scores []float64
	byAction := func(byColumn []float64, actions []int64) []float64 {
		scores = scores[:0]
		for _, j := range actions {
			scores = append(scores, byColumn[j])
		}
		return scores
	}
	if name == Strong {
		o := new(observation.StrongBranchingScores)
		return advised{o, func(actions []int64) Choice { return Best(actions, byAction(o.Values, actions)) }}
	}
	o := &observation.BranchingExpert{Rule: name}
	return advised{o, func(actions []int64) Choice {
		return Choice{Action: env.Pick(o.Choice...), Scores: byAction(o.Values, actions)}
	}}
}

func nodeSelector(name string) Agent {
	o := &observation.NodeExpert{Rule: name}
	return advised{o, func([]int64) Choice { return Choice{Action: env.Pick(o.Choice...)} }}
}

func cutSelector(name string) Agent {
	o := &observation.CutExpert{Rule: name}
	return advised{o, func([]int64) Choice { return Choice{Action: env.Pick(o.Choice...), Scores: o.Scores} }}
}

func scheduler(string) Agent {
	o := new(observation.HeuristicExpert)
	return advised{o, func([]int64) Choice {
		action := env.Pick(o.Heuristics...)
		for _, effort := range o.Efforts {
			action.Values = append(action.Values, float64(effort))
		}
		return Choice{Action: action}
	}}
}
