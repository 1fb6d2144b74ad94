// Package testenv gives the tests of environments models and parameters that lead to decisions.
package testenv

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/branchwork/branchwork/env/instance"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
)

// Settings are values by parameter name.
type Settings map[string]any

// Generate returns a family's first instance for seed 1.
func Generate(tb testing.TB, family string, settings Settings) *model.Model {
	tb.Helper()
	f, err := instance.New(family)
	Must(tb, err)
	for name, value := range settings {
		Must(tb, f.Params.Set(name, value))
	}
	m, err := f.Instance(1, 0)
	Must(tb, err)
	return m
}

// Auction is a maximisation that takes some dozens of branchings and a fraction of a second.
func Auction(tb testing.TB) *model.Model {
	tb.Helper()
	return Generate(tb, "cauctions", Settings{"n_items": 60, "n_bids": 250})
}

// Bare switches off presolve, cuts and heuristics, which would solve a tiny model without branching.
func Bare(tb testing.TB) solver.Params {
	tb.Helper()
	params := solver.DefaultParams()
	table := params.Table()
	for _, p := range table.Params {
		switch {
		case strings.HasPrefix(p.Name, "presolving/maxr"), strings.HasPrefix(p.Name, "separating/maxrounds"):
			Must(tb, table.Set(p.Name, 0))
		case strings.HasPrefix(p.Name, "heuristics/") && strings.HasSuffix(p.Name, "/freq"):
			Must(tb, table.Set(p.Name, -1))
		}
	}
	return params
}

// Contents is an observation's values as text, without what depends on how they were arrived at.
func Contents(o interface{ Arrays() []observation.Array }) string {
	var text strings.Builder
	for _, array := range o.Arrays() {
		fmt.Fprint(&text, array.Name, ": ")
		switch data := array.Data.(type) {
		case *observation.Sparse:
			fmt.Fprintln(&text, len(data.IDs), data.Cols, data.Start[min(1, len(data.Start)):], data.Index, data.Value)
		case *observation.List:
			fmt.Fprintln(&text, data.Width, maps.Collect(data.From(0)))
		default:
			fmt.Fprintln(&text, data)
		}
	}
	return text.String()
}

// Must ends the test on an error.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
