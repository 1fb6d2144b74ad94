package solver_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/param"
)

type values = map[string]any

func withValues(t *testing.T, steps ...values) solver.Params {
	t.Helper()
	p := solver.DefaultParams()
	for _, step := range steps {
		if err := p.Table().SetAll(step); err != nil {
			t.Fatal(err)
		}
	}
	return p
}

func TestSCIPNamesActThroughOwnParameters(t *testing.T) {
	for _, c := range []struct {
		steps []values
		same  values
	}{
		{[]values{{"branching/pscost/priority": 9999999}}, values{"branching/rule": "pscost"}},
		{[]values{{"branching/pscost/priority": "9999"}}, nil},
		{[]values{{"branching/relpscost/priority": 0}}, values{"branching/rule": "pscost"}},
		{[]values{{"branching/random/priority": 30000}, {"branching/mostinf/priority": 20000}}, values{"branching/rule": "random"}},
		{[]values{{"branching/inference/priority": 20000, "branching/mostinf/priority": 30000}}, values{"branching/rule": "mostinf"}},
		{[]values{{"branching/mostinf/priority": 30000}, {"branching/rule": "random"}, {"limits/nodes": -1}}, values{"branching/rule": "random"}},
		{[]values{{"branching/vanillafullstrong/priority": 1e6, "branching/vanillafullstrong/idempotent": true}},
			values{"branching/rule": "vanillafullstrong"}},
		{[]values{{"nodeselection/dfs/stdpriority": 666666, "nodeselection/dfs/memsavepriority": 666666}}, values{"nodeselection/rule": "dfs"}},
		{[]values{{"limits/totalnodes": 7, "separating/cmir/freq": -1}}, values{"limits/nodes": 7, "separating/aggregation/freq": -1}},
		{[]values{{"presolving/emphasis": "off", "presolving/effort": 3}}, values{"presolving/maxrounds": 0, "presolving/effort": 3}},
		{[]values{{"heuristics/emphasis": "off"}}, values{"heuristics/effort": 0}},
		{[]values{{"separating/emphasis": "off"}, {"separating/emphasis": "default"}}, nil},
		{[]values{{"timing/clocktype": 1, "display/verblevel": "0", "heuristics/alns/freq": -1.0, "separating/rlt/freq": -1,
			"estimation/restarts/restartpolicy": "n", "branching/vanillafullstrong/donotbranch": true}}, nil},
	} {
		got, want := withValues(t, c.steps...), withValues(t, c.same)
		wanted := want.Table().Texts()
		for name, text := range got.Table().Texts() {
			if text != wanted[name] {
				t.Errorf("%v: %s is %s, want %s", c.steps, name, text, wanted[name])
			}
		}
	}
}

func TestSCIPNamesThatCannotBeHonouredAreRefusedByName(t *testing.T) {
	for name, step := range map[string]values{
		"branching/inference/priority":         {"branching/relpscost/priority": 0, "branching/pscost/priority": 0},
		"nodeselection/restartdfs/stdpriority": {"nodeselection/restartdfs/stdpriority": 1e6},
		"branching/rule":                       {"branching/rule": "random", "branching/pscost/priority": 1e6},
		"vanillafullstrong/donotbranch":        {"branching/rule": "vanillafullstrong", "branching/vanillafullstrong/donotbranch": true},
		"heuristics/alns/freq":                 {"heuristics/alns/freq": 5},
		"heuristics/allns/freq":                {"heuristics/allns/freq": -1},
		"propagating/maxrounds":                {"propagating/maxrounds": 0},
		"display/verblevel":                    {"display/verblevel": 4},
		"estimation/restarts/restartpolicy":    {"estimation/restarts/restartpolicy": "e"},
	} {
		p := solver.DefaultParams()
		if err := p.Table().SetAll(step); !errors.Is(err, param.ErrInvalid) || !strings.Contains(err.Error(), name) {
			t.Errorf("%v: got %v", step, err)
		}
	}
}
