package heuristic

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/internal/testmodel"
	"github.com/branchwork/branchwork/solver/domain"
	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/param"
	"github.com/branchwork/branchwork/solver/work"
)

// root is a search that stands at its root, and sub-solves by enumeration.
type root struct {
	Host
	model   *model.Model
	set     *Set
	refused int
}

// newRoot returns nil if the root has no LP optimum.
func newRoot(m *model.Model, seed uint64, optimum []float64) *root {
	var settings Settings
	var learning domain.Settings
	var table param.Table
	settings.Declare(&table)
	learning.Declare(&table)
	table.Reset()
	meter := &work.Meter{}
	r := &root{model: m, set: New(m, settings, seed, meter)}
	r.Host = Host{domain.New(m, nil, learning, meter), lp.New(m, meter, seed), &Pool{}, meter, r}
	if optimum != nil {
		r.Domain.Track(optimum)
	}
	if !r.Domain.Propagate() {
		return nil
	}
	r.Domain.Sync(r.LP.SetBounds)
	if r.LP.Solve(lp.NoLimits) != lp.Optimal {
		return nil
	}
	r.set.Arrive(r.Host, Node{})
	return r
}

func (r *root) Offer(x []float64) bool {
	if r.model.Check(x) != nil {
		r.refused++
		return false
	}
	objective := r.model.Objective(x)
	r.Pool.Add(x, objective)
	r.Domain.SetCutoff(objective - 1e-4*max(1, math.Abs(objective)))
	return true
}

func (r *root) Pseudocost(col int, _ bool) float64 { return math.Abs(r.model.Cost[col]) }

func (r *root) SubSolve(m *model.Model, _ int64) ([]float64, bool) {
	if m.NumCols() > 20 {
		return nil, false
	}
	if truth := testmodel.Solve(m); truth.Status == testmodel.Optimal {
		return truth.Optima[0], true
	}
	return nil, true
}

func (r *root) atNode(depth int) {
	r.set.Arrive(r.Host, Node{Depth: depth})
	r.set.RunDue(r.Host, Node{Depth: depth})
}

func (r *root) best() float64 {
	if r.Pool.Best() == nil {
		return math.Inf(1)
	}
	return r.Pool.Solutions()[0].Objective
}

// state is all that a heuristic must leave as it is, as long as it learns no global bound.
func (r *root) state() []float64 {
	state := slices.Concat(r.LP.X(), r.LP.ReducedCosts(), []float64{r.LP.Objective()})
	for j := range r.model.NumCols() {
		lower, upper := r.LP.Bounds(j)
		state = append(state, lower, upper)
	}
	return state
}

func smallCases(count uint64) []testmodel.Case {
	var cases []testmodel.Case
	for seed := range count {
		if c := testmodel.Generate(seed, testmodel.Shape{Mixed: seed%2 == 0, Minimize: true}); c.Status == testmodel.Optimal {
			cases = append(cases, c)
		}
	}
	return cases
}

func TestEachHeuristicFindsSolutionsAndLeavesNoTrace(t *testing.T) {
	cases := smallCases(150)
	for k, name := range Names() {
		successes := 0
		for seed, c := range cases {
			r := newRoot(c.Model, uint64(seed), c.Optima[0])
			if need := catalogue()[k].solutions; need > 0 {
				points := testmodel.FeasiblePoints(c.Model)
				slices.SortFunc(points, func(a, b []float64) int { return cmp.Compare(c.Model.Objective(b), c.Model.Objective(a)) })
				for _, x := range points[:min(need, len(points))] {
					r.Offer(x)
				}
			}
			state, before := r.state(), r.best()
			result := r.set.Run(r.Host, Call{k, 200_000})
			switch {
			case r.Domain.TrackingError() != nil:
				t.Fatalf("%s, case %d: %v", name, seed, r.Domain.TrackingError())
			case r.refused > 0:
				t.Fatalf("%s, case %d: offered an infeasible point", name, seed)
			case result.Improved != (r.best() < before):
				t.Fatalf("%s, case %d: %+v, but the best went from %g to %g", name, seed, result, before, r.best())
			case !slices.Equal(state, r.state()):
				t.Fatalf("%s, case %d: the LP changed", name, seed)
			case !r.Domain.Failed() && !slices.Equal(slices.Concat(r.Domain.Lower(), r.Domain.Upper()),
				slices.Concat(r.Domain.GlobalLower(), r.Domain.GlobalUpper())):
				t.Fatalf("%s, case %d: local bounds remain", name, seed)
			case result.Improved:
				successes++
			}
		}
		if successes < len(cases)/4 {
			t.Errorf("%s succeeded on %d of %d", name, successes, len(cases))
		}
	}
}

func TestCompleteRecoversTheOptimum(t *testing.T) {
	for seed, c := range smallCases(80) {
		var cols []int32
		var values []float64
		for j, kind := range c.Model.Type {
			if kind == model.Integer {
				cols, values = append(cols, int32(j)), append(values, c.Optima[0][j])
			}
		}
		// The LP needs all integers, and a sub-solve only some.
		for subSolve, count := range map[bool]int{false: len(cols), true: len(cols) / 2} {
			r := newRoot(c.Model, 0, nil)
			if !r.set.Complete(r.Host, cols[:count], values, subSolve, 1e7).Improved || !c.Accepts(r.best()) {
				t.Fatalf("case %d, sub-solve %t: got %g, want %g", seed, subSolve, r.best(), c.Objective)
			}
		}
		for _, bad := range []float64{0.5, 1e15} {
			if r := newRoot(c.Model, 0, nil); r.set.Complete(r.Host, cols[:1], []float64{bad}, true, 1e7).Improved {
				t.Fatalf("case %d: completed the value %g", seed, bad)
			}
		}
	}
}

// randomCover is a set cover with n rows and columns, and a tenth of the rows in each column.
func randomCover(n int) *model.Model {
	random := rand.New(rand.NewPCG(7, 7))
	m := &model.Model{
		Lower: make([]float64, n), Upper: slices.Repeat([]float64{1}, n), Type: slices.Repeat([]model.VarType{model.Integer}, n),
		RowLower: slices.Repeat([]float64{1}, n), RowUpper: slices.Repeat([]float64{math.Inf(1)}, n),
	}
	var columns model.Matrix
	for range n {
		var rows []int32
		for _, i := range random.Perm(n)[:n/10] {
			rows = append(rows, int32(i))
		}
		columns.Append(rows, slices.Repeat([]float64{1}, len(rows)))
		m.Cost = append(m.Cost, float64(10+random.IntN(10)))
	}
	m.Rows = columns.Transpose(n)
	return m
}

func TestEffortLimitsWork(t *testing.T) {
	const effort = 300_000
	m := randomCover(200)
	for k, name := range Names() {
		r := newRoot(m, 1, nil)
		r.Offer(m.Upper)
		if result := r.set.Run(r.Host, Call{k, effort}); result.Work > 10*effort {
			t.Errorf("%s: %+v", name, result)
		}
	}
}

func TestScheduleOfACloneIsTheSame(t *testing.T) {
	m := randomCover(100)
	first, second := newRoot(m, 5, nil), newRoot(m, 5, nil)
	for _, r := range []*root{first, second} {
		if r.atNode(0); r.Pool.Best() == nil {
			t.Fatal("no solution at the root")
		}
	}
	second.set = second.set.Clone()
	for depth := range 10 {
		for _, r := range []*root{first, second} {
			r.Meter.Add(1e8)
			r.atNode(depth)
		}
	}
	if !slices.Equal(first.set.Tallies(), second.set.Tallies()) || !slices.Equal(first.Pool.Best(), second.Pool.Best()) {
		t.Errorf("tallies %v and %v", first.set.Tallies(), second.set.Tallies())
	}
}

func TestFrequencyRestrictsTheSchedule(t *testing.T) {
	r := newRoot(randomCover(100), 1, nil)
	for k := range r.set.settings.Frequency {
		r.set.settings.Frequency[k] = -1
	}
	r.set.settings.Frequency[0], r.set.settings.Frequency[1] = 0, 3
	for depth := range 7 {
		r.Meter.Add(1e8)
		r.atNode(depth)
	}
	for k, tally := range r.set.Tallies() {
		if want := map[int]int64{0: 1, 1: 3}[k]; tally.Calls != want {
			t.Errorf("%s ran %d times, want %d", tally.Name, tally.Calls, want)
		}
	}
}

func TestPoolKeepsTheBestDistinct(t *testing.T) {
	var pool Pool
	for _, k := range rand.New(rand.NewPCG(1, 1)).Perm(60) {
		pool.Add([]float64{float64(k / 2)}, float64(k/2))
	}
	earlier := pool
	pool.Add([]float64{-1}, -1)
	if len(earlier.Solutions()) != poolSize || pool.Best()[0] != -1 {
		t.Fatalf("got %v and %v", earlier, pool)
	}
	for k, s := range earlier.Solutions() {
		if s.Objective != float64(k) || s.X[0] != float64(k) {
			t.Errorf("place %d holds %v", k, s)
		}
	}
}
