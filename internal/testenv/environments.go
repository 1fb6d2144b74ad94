package testenv

import (
	"math/rand/v2"
	"slices"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/internal/wire"
)

// Environments lists each kind of decision alone with its default options, a joint environment, and some variants.
func Environments() map[string][]env.Dynamics {
	all := map[string][]env.Dynamics{
		"branch on pseudo candidates": {&env.Branching{PseudoCandidates: true}},
		"cut in the tree":             {&env.CutSelection{InTree: true}},
		"configure after the root":    {&env.Configuring{AfterRoot: true}},
	}
	for _, d := range env.AllDynamics() {
		wire.OptionsOf(d).Reset()
		all[d.Name()] = []env.Dynamics{d}
		if slices.Contains([]string{"branch", "node", "cut", "heuristic"}, d.Name()) {
			all["joint"] = append(all["joint"], d)
		}
	}
	return all
}

// RandomAction is a legal answer to the decision that t describes.
func RandomAction(t env.Transition, random *rand.Rand) env.Action {
	switch t.Decision {
	case "cut", "heuristic":
		order := slices.Clone(t.Actions)
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		return env.Pick(order[:random.IntN(min(len(order), 5)+1)]...)
	case "configure":
		rules := []string{"relpscost", "pscost", "mostinf", "random"}
		return env.Action{Settings: Settings{"branching/rule": rules[random.IntN(len(rules))]}}
	}
	return env.Pick(t.Actions[random.IntN(len(t.Actions))])
}
