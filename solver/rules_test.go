package solver

import (
	"math"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/tree"
)

func TestObjectiveStep(t *testing.T) {
	for _, c := range []struct {
		costs []float64
		want  float64
	}{
		{[]float64{6, -9, 0, 15}, 3},
		{[]float64{0.25, 1.5}, 0.25},
		{[]float64{0.1, 0.3, 7.7}, 0.1},
		{[]float64{1e9, 1}, 1},
		{[]float64{1e12, 1, 1e12}, 1},
		{[]float64{1, math.Pi}, 0},
		{[]float64{1, 1 + 1e-9}, 0},
	} {
		m := &model.Model{Cost: c.costs, Type: slices.Repeat([]model.VarType{model.Integer}, len(c.costs))}
		// A missed step costs time, but a wrong one costs the optimum.
		if got := newObjective(m).step; math.Abs(got-c.want) > 1e-12 && (got != 0 || slices.Max(c.costs) < 1e10) {
			t.Errorf("costs %v have step %g, want %g", c.costs, got, c.want)
		}
		if m.Type[0] = model.Continuous; newObjective(m).step != 0 {
			t.Errorf("costs %v have a step with a continuous column", c.costs)
		}
	}
}

func TestChildrenCoverTheInterval(t *testing.T) {
	inf := math.Inf(1)
	below := func(v float64) tree.Branching { return tree.Branching{Lower: -inf, Upper: v} }
	above := func(v float64) tree.Branching { return tree.Branching{Lower: v, Upper: inf} }
	for _, c := range []struct {
		value, lower, upper float64
		want                []tree.Branching
	}{
		{-2.5, -9, 9, []tree.Branching{below(-3), above(-2)}},
		{0, 0, 1, []tree.Branching{below(0), above(1)}},
		{7, 0, 7, []tree.Branching{below(3), above(4)}},
		{3, 0, 7, []tree.Branching{below(2), above(4), {Lower: 3, Upper: 3}}},
		{0, 0, inf, []tree.Branching{above(1), {}}},
	} {
		if got := children(nil, 0, c.value, c.lower, c.upper); !slices.Equal(got, c.want) {
			t.Errorf("%g in [%g, %g] gives %v, want %v", c.value, c.lower, c.upper, got, c.want)
		}
	}
}

func TestEventsStopOnlyWhenNobodyIsAsked(t *testing.T) {
	s := New(new(model.Model), DefaultParams(), 0)
	s.search = &search{reduction: &reduction{problem: s.original}}
	s.KeepChronicle()
	s.PauseAt(Branching)
	for range mostUnwatchedEvents + 1 {
		s.record(&s.node, tree.Open)
	}
	watched := s.EventsComplete()
	s.PauseAt(Finished)
	s.record(&s.node, tree.Open)
	if !watched || s.EventsComplete() || s.Events().Len() != mostUnwatchedEvents+1 {
		t.Errorf("complete while watched: %v, afterwards: %v, with %d events", watched, s.EventsComplete(), s.Events().Len())
	}
}
