package testmodel

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/branchwork/branchwork/internal/corpus"
	"github.com/branchwork/branchwork/solver/model"
)

func TestEveryOutcomeOccursAndOptimaAreSolutions(t *testing.T) {
	counts := map[Shape]map[Status]int{}
	for seed := range uint64(400) {
		shape := ShapeOf(seed)
		c := Generate(seed, shape)
		if counts[shape] == nil {
			counts[shape] = map[Status]int{}
		}
		counts[shape][c.Status]++
		if (c.Status == Optimal) != (len(c.Optima) > 0) {
			t.Errorf("seed %d: %s with %d optima", seed, c.Status, len(c.Optima))
		}
		for _, x := range c.Optima {
			if err := c.Model.Check(x); err != nil || !c.Accepts(c.Model.Objective(x)) {
				t.Errorf("seed %d: optimum %v of value %g, not %g: %v", seed, x, c.Model.Objective(x), c.Objective, err)
			}
		}
		if c.Accepts(c.Objective + 0.01*max(1, math.Abs(c.Objective))) {
			t.Errorf("seed %d accepts an error of one percent", seed)
		}
	}
	for shape, count := range counts {
		if count[Optimal] < 60 || count[Infeasible] == 0 || shape.Mixed != (count[Unbounded] > 0) {
			t.Errorf("%+v gives %v", shape, count)
		}
	}
}

func TestSeedDeterminesModel(t *testing.T) {
	shape := Shape{Mixed: true, Wild: true}
	if !reflect.DeepEqual(Random(1, shape), Random(1, shape)) || reflect.DeepEqual(Random(1, shape), Random(2, shape)) {
		t.Error("equal seeds must agree and unequal ones differ")
	}
}

func TestFeasiblePointsAreThoseTheCheckerAccepts(t *testing.T) {
	for seed := range uint64(40) {
		m := Random(seed, Shape{Minimize: true})
		if hasUnboundedInteger(m) && m.NumCols() > 7 {
			continue
		}
		if got, want := len(FeasiblePoints(m)), countByChecker(m, nil); got != want {
			t.Errorf("seed %d: %d points, want %d", seed, got, want)
		}
	}
}

func countByChecker(m *model.Model, x []float64) (count int) {
	const reach = 12 // of the generator's free integers
	if j := len(x); j < m.NumCols() {
		for v := max(m.Lower[j], -reach); v <= min(m.Upper[j], reach); v++ {
			count += countByChecker(m, append(x, v))
		}
	} else if m.Check(x) == nil {
		count = 1
	}
	return count
}

func TestSolveReproducesReferenceAnswers(t *testing.T) {
	for _, want := range corpus.Answers(t, "") {
		if want.Status == corpus.Unsupported || want.Cols > 40 || want.Integers > 0 && !strings.HasPrefix(want.File, "formats/") {
			continue
		}
		m := corpus.Load(t, want.File)
		if got := Solve(m.Relaxed()); !math.IsNaN(want.Relaxation) && !corpus.Agrees(got.Objective, want.Relaxation) {
			t.Errorf("%s: relaxation %g, want %g", want.File, got.Objective, want.Relaxation)
		}
		if want.Integers > 8 || want.Integers > 0 && hasUnboundedInteger(m) {
			continue
		}
		got := Solve(m)
		if string(got.Status) != want.Status || got.Status == Optimal && !corpus.Agrees(got.Objective, want.Objective) {
			t.Errorf("%s: %s %g, want %s %g", want.File, got.Status, got.Objective, want.Status, want.Objective)
		}
	}
}

func hasUnboundedInteger(m *model.Model) bool {
	for j, kind := range m.Type {
		if kind == model.Integer && math.IsInf(m.Upper[j]-m.Lower[j], 1) {
			return true
		}
	}
	return false
}
