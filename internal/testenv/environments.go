package testenv

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/env"
	"github.com/branchwork/branchwork/internal/wire"
)

// Environments lists each kind of decision alone with its default options, a joint environment, and some variants.
func Environments() map[string][]env.Dynamics {
	all := map[string][]env.Dynamics{
		"branch on pseudo candidates": {&env.Branching{PseudoCandidates: true}},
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
func RandomAction(tb testing.TB, e env.Interface, t env.Transition, random *rand.Rand) env.Action {
	tb.Helper()
	if t.Decision == "configure" {
		rules := []string{"relpscost", "pscost", "mostinf", "random"}
		return env.Action{Settings: Settings{"branching/rule": rules[random.IntN(len(rules))]}}
	}
	return env.Pick(t.Actions[random.IntN(len(t.Actions))])
}
