package policy

import (
	"context"
	"slices"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/branch"
	"github.com/branchwork/branchwork/solver/tree"
)

// Strong names the expert of Gasse et al.: it branches on the best of the exact StrongBranchingScores.
const Strong = "strong"

func ruleNames() []string {
	names := slices.Concat([]string{Strong}, branch.Rules(), tree.Rules())
	return slices.DeleteFunc(names, func(name string) bool { return name == branch.Random })
}

func rulePolicy(name string) Policy {
	if !slices.Contains(ruleNames(), name) {
		return nil
	}
	return func(uint64) Agent { return &rule{name: name} }
}

// rule asks one of the solver's rules, without its side effects.
type rule struct {
	name                string
	byCandidate, scores []float64
}

func (r *rule) Act(ctx context.Context, e *env.Environment, _ env.Transition) (Choice, error) {
	choice := Choice{Action: env.Default()}
	err := e.Observe(ctx, observation.Query(func(state observation.State) (err error) {
		switch selects := slices.Contains(tree.Rules(), r.name); {
		case selects && state.Decision == solver.NodeSelection:
			var id int64
			id, err = state.Solver.View().NodeChoice(r.name)
			choice.Action = env.Pick(id)
		case !selects && state.Decision == solver.Branching:
			choice, err = r.branch(state)
		}
		return err
	}))
	return choice, err
}

func (r *rule) branch(state observation.State) (Choice, error) {
	view, candidates := state.Solver.View(), state.Solver.Candidates(false)
	r.byCandidate = append(r.byCandidate[:0], make([]float64, len(candidates))...)
	var col int32
	var err error
	if r.name == Strong {
		err = view.StrongBranchingScores(candidates, r.byCandidate, state.Monitor)
	} else {
		col, err = view.BranchingChoice(r.name, r.byCandidate, state.Monitor)
	}
	r.scores = append(r.scores[:0], make([]float64, len(state.Actions))...)
	for k, j := range candidates {
		at, _ := slices.BinarySearch(state.Actions, int64(j))
		r.scores[at] = r.byCandidate[k]
	}
	if r.name == Strong {
		return Best(state.Actions, r.scores), err
	}
	return Choice{Action: env.Pick(int64(col)), Scores: r.scores}, err
}
