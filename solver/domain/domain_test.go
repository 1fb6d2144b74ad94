package domain

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/internal/testmodel"
	"github.com/branchwork/branchwork/solver/clique"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/work"
)

// eager learns at every dead end, into pools so small that they are purged often.
var eager = Settings{Conflicts: true, MaxNogoods: 12, MaxProofs: 4, Effort: 1}

func newDomain(m *model.Model, settings Settings, withCliques bool) *Domain {
	meter := &work.Meter{}
	if withCliques {
		return New(m, clique.New(m, nil, meter), settings, meter)
	}
	return New(m, nil, settings, meter)
}

func satisfies(x []float64, changes []Change) bool {
	return !slices.ContainsFunc(changes, func(c Change) bool {
		return c.Upper && x[c.Col] > c.Value || !c.Upper && x[c.Col] < c.Value
	})
}

func inside(x, lower, upper []float64) bool {
	for j, v := range x {
		if slack := 1e-6 * max(1, math.Abs(v)); v < lower[j]-slack || v > upper[j]+slack {
			return false
		}
	}
	return true
}

// randomSplit halves the range of an unfixed integer column, if there is one.
func randomSplit(random *rand.Rand, m *model.Model, lower, upper []float64) (Change, bool) {
	for _, j := range random.Perm(m.NumCols()) {
		if m.Type[j] == model.Integer && lower[j] < upper[j] {
			middle := math.Floor((max(lower[j], -20) + min(upper[j], 20)) / 2)
			if random.IntN(2) == 0 {
				return Change{int32(j), true, middle}, true
			}
			return Change{int32(j), false, middle + 1}, true
		}
	}
	return Change{}, false
}

// walker moves at random through a tree, as a search that switches nodes does.
type walker struct {
	*Domain
	random            *rand.Rand
	marks             []Mark
	decisions, global []Change
}

func (w *walker) step() {
	m := w.model
	switch action := w.random.IntN(20); {
	case action == 0:
		if c, ok := randomSplit(w.random, m, w.GlobalLower(), w.GlobalUpper()); ok {
			w.global = append(w.global, c)
			w.TightenGlobal(c)
		}
	case action == 1:
		w.Domain = w.Clone(&work.Meter{})
	case (action < 7 || w.Failed()) && len(w.marks) > 0:
		depth := w.random.IntN(len(w.marks))
		w.Undo(w.marks[depth])
		w.marks, w.decisions = w.marks[:depth], w.decisions[:depth]
	default:
		if c, ok := randomSplit(w.random, m, w.Lower(), w.Upper()); ok {
			w.marks, w.decisions = append(w.marks, w.Mark()), append(w.decisions, c)
			w.Decide(c)
		}
	}
	w.Propagate()
}

func TestKeepsEveryWantedPoint(t *testing.T) {
	checked := 0
	for seed := range uint64(400) {
		shape := testmodel.ShapeOf(seed)
		shape.Minimize = true
		m := testmodel.Random(seed, shape)
		points := testmodel.FeasiblePoints(m)
		w := walker{Domain: newDomain(m, eager, seed%3 > 0), random: rand.New(rand.NewPCG(seed, 1))}
		toldLower, toldUpper := slices.Clone(m.Lower), slices.Clone(m.Upper)
		for step := range 40 {
			if step%15 == 14 && len(points) > 0 {
				w.SetCutoff(m.Objective(points[w.random.IntN(len(points))]))
			}
			w.step()
			w.Sync(func(j int, lower, upper float64) { toldLower[j], toldUpper[j] = lower, upper })
			if !slices.Equal(toldLower, w.Lower()) || !slices.Equal(toldUpper, w.Upper()) {
				t.Fatalf("seed %d: Sync missed a change", seed)
			}
			for _, x := range points {
				if m.Objective(x) > w.Cutoff() || !satisfies(x, w.global) {
					continue
				}
				if w.Exhausted() || !inside(x, w.GlobalLower(), w.GlobalUpper()) {
					t.Fatalf("seed %d: %v is outside the global box", seed, x)
				}
				if satisfies(x, w.decisions) && (w.Failed() || !inside(x, w.Lower(), w.Upper())) {
					t.Fatalf("seed %d: %v is outside the box of %v", seed, x, w.decisions)
				}
				checked++
			}
		}
	}
	if checked < 10000 {
		t.Errorf("only %d points were checked", checked)
	}
}

// puzzle is a model of binaries and small integers with clauses, cliques, knapsacks and equations, and a feasible point.
func puzzle(seed uint64, n int) (*model.Model, []float64) {
	random := rand.New(rand.NewPCG(seed, 2))
	m := &model.Model{Lower: make([]float64, n), Type: slices.Repeat([]model.VarType{model.Integer}, n)}
	var x []float64
	for j := range n {
		size := 1 + 2*(j%8/7)
		m.Cost, m.Upper = append(m.Cost, float64(random.IntN(19)-9)), append(m.Upper, float64(size))
		x = append(x, float64(random.IntN(size+1)))
	}
	for i := range n {
		row := model.Row{Lower: math.Inf(-1)}
		for _, j := range slices.Sorted(slices.Values(random.Perm(n)[:3+random.IntN(3)])) {
			a := float64(1 - 2*random.IntN(2))
			if i%3 == 0 {
				a *= float64(1 + random.IntN(5))
			}
			row.Index, row.Value = append(row.Index, int32(j)), append(row.Value, a)
		}
		row.Upper = row.Activity(x) + float64(random.IntN(3))
		if i%20 == 0 {
			row.Lower, row.Upper = row.Activity(x), row.Activity(x)
		}
		m.Rows.Append(row.Index, row.Value)
		m.RowLower, m.RowUpper = append(m.RowLower, row.Lower), append(m.RowUpper, row.Upper)
	}
	return m, x
}

// overlooked reports whether a row could still tighten a bound of a pure integer model, by the textbook test.
func overlooked(row model.Row, lower, upper []float64) bool {
	least, most, widest := 0.0, 0.0, 0.0
	for k, j := range row.Index {
		a, b := row.Value[k]*lower[j], row.Value[k]*upper[j]
		least, most, widest = least+min(a, b), most+max(a, b), max(widest, math.Abs(a-b))
	}
	return least+widest > row.Upper || most-widest < row.Lower
}

func TestReachesTheFixedPoint(t *testing.T) {
	for seed := range uint64(100) {
		m, planted := puzzle(seed, 30)
		w := walker{Domain: newDomain(m, Settings{}, seed%2 == 0), random: rand.New(rand.NewPCG(seed, 3))}
		w.Propagate()
		objective := model.Row{Lower: math.Inf(-1), Value: m.Cost}
		for j := range m.Cost {
			objective.Index = append(objective.Index, int32(j))
		}
		for step := range 200 {
			if step == 20 {
				w.SetCutoff(m.Objective(planted))
			}
			if w.step(); w.Failed() {
				continue
			}
			objective.Upper = w.Cutoff()
			if overlooked(objective, w.Lower(), w.Upper()) {
				t.Fatalf("seed %d, step %d: the cutoff implies more", seed, step)
			}
			for i := range m.NumRows() {
				if overlooked(m.Row(i), w.Lower(), w.Upper()) {
					t.Fatalf("seed %d, step %d: row %d implies more", seed, step, i)
				}
			}
		}
	}
}

// search is a depth-first search without an LP. At each node it offers rough multipliers as a dual proof.
type search struct {
	*Domain
	best  []float64
	nodes int
}

// multipliers takes a few subgradient steps on the Lagrangian of the rows' upper sides.
func (s *search) multipliers() []float64 {
	m := s.model
	y := make([]float64, m.NumRows())
	for step := 1.0; step < 6 && s.settings.Conflicts; step++ {
		x := slices.Clone(m.Cost)
		for i := range y {
			for k, j := range m.Row(i).Index {
				x[j] -= y[i] * m.Row(i).Value[k]
			}
		}
		for j, reduced := range x {
			if x[j] = s.Lower()[j]; reduced < 0 {
				x[j] = s.Upper()[j]
			}
		}
		for i := range y {
			y[i] = min(0, y[i]-(m.Row(i).Activity(x)-m.RowUpper[i])/(2*step))
		}
	}
	return y
}

func (s *search) run() {
	s.nodes++
	if !s.Propagate() {
		return
	}
	m := s.model
	if s.LearnFromLP(m.Row, s.multipliers(), s.nodes%4 > 0); s.Failed() {
		return
	}
	j := 0
	for j < m.NumCols() && s.Lower()[j] == s.Upper()[j] {
		j++
	}
	if j == m.NumCols() {
		if s.Propagate() {
			s.best = slices.Clone(s.Lower())
			s.SetCutoff(m.Objective(s.best) - 1)
		}
		return
	}
	value, mark := s.Lower()[j], s.Mark()
	for _, c := range []Change{{int32(j), true, value}, {int32(j), false, value + 1}} {
		s.Decide(c)
		s.run()
		s.Undo(mark)
	}
}

func TestLearningKeepsTheOptimumAndSavesNodes(t *testing.T) {
	plainNodes, learningNodes, proofs := 0, 0, 0
	for seed := range uint64(60) {
		m, _ := puzzle(seed, 44)
		plain := search{Domain: newDomain(m, Settings{}, false)}
		plain.run()
		learning := search{Domain: newDomain(m, eager, seed%2 == 0)}
		learning.Track(plain.best)
		learning.run()
		if err := errors.Join(learning.TrackingError(), m.Check(plain.best), m.Check(learning.best)); err != nil {
			t.Fatalf("seed %d: %v", seed, err)
		}
		if got, want := m.Objective(learning.best), m.Objective(plain.best); got != want {
			t.Fatalf("seed %d: optimum %g with learning, %g without", seed, got, want)
		}
		plainNodes, learningNodes = plainNodes+plain.nodes, learningNodes+learning.nodes
		proofs += len(learning.rows.added) - 1
	}
	if learningNodes > plainNodes*3/4 || proofs == 0 {
		t.Errorf("%d nodes and %d proofs with learning, %d nodes without", learningNodes, proofs, plainNodes)
	}
}

func TestTrackerReportsAWrongTightening(t *testing.T) {
	m, x := puzzle(1, 20)
	wrong := Change{Col: 0, Upper: x[0] == 1, Value: 1 - x[0]}
	d := newDomain(m, eager, false)
	d.Track(x)
	mark := d.Mark()
	d.Decide(wrong)
	d.Propagate()
	if d.TrackedInside() || d.TrackingError() != nil {
		t.Fatalf("a decision: inside %t, error %v", d.TrackedInside(), d.TrackingError())
	}
	if d.Undo(mark); !d.TrackedInside() {
		t.Fatal("the point is not inside after Undo")
	}
	if d.Tighten(wrong); !errors.Is(d.TrackingError(), ErrExcluded) {
		t.Errorf("got %v", d.TrackingError())
	}
}

func TestAppendChangesReplaysANode(t *testing.T) {
	m, x := puzzle(2, 60)
	for _, deduced := range []bool{false, true} {
		d := newDomain(m, Settings{}, true)
		d.Propagate()
		mark := d.Mark()
		for j := range int32(15) {
			d.Tighten(Change{j, x[j] == 0, x[j]})
			d.Propagate()
		}
		changes, lower, upper := d.AppendChanges(nil, mark, deduced), slices.Clone(d.Lower()), slices.Clone(d.Upper())
		d.Undo(mark)
		for _, c := range changes {
			d.Tighten(c)
		}
		if !deduced {
			d.Propagate()
		}
		if len(changes) == 0 || !slices.Equal(lower, d.Lower()) || !slices.Equal(upper, d.Upper()) {
			t.Errorf("deduced %t: %d changes give another box", deduced, len(changes))
		}
	}
}

func TestStopsCreepingBounds(t *testing.T) {
	// x ≥ y + 1 and y ≥ x raise each other's lower bound for ever.
	for _, kind := range []model.VarType{model.Continuous, model.Integer} {
		inf := math.Inf(1)
		m := &model.Model{
			Cost: []float64{0, 0}, Lower: []float64{0, 0}, Upper: []float64{inf, inf}, Type: []model.VarType{kind, kind},
			RowLower: []float64{1, 0}, RowUpper: []float64{inf, inf},
		}
		m.Rows.Append([]int32{0, 1}, []float64{1, -1})
		m.Rows.Append([]int32{0, 1}, []float64{-1, 1})
		d := newDomain(m, eager, false)
		if d.Propagate(); d.Lower()[0] < 1 || len(d.trail) > 1000 {
			t.Errorf("type %d: bound %g after %d steps", kind, d.Lower()[0], len(d.trail))
		}
	}
}

func TestSwitchingNodesDoesNotAllocate(t *testing.T) {
	m, x := puzzle(3, 200)
	d := newDomain(m, Settings{}, true)
	d.Propagate()
	mark := d.Mark()
	allocations := testing.AllocsPerRun(20, func() {
		for j := range int32(100) {
			d.Decide(Change{j, x[j] == 0, x[j]})
		}
		d.Propagate()
		d.Sync(func(int, float64, float64) {})
		d.Undo(mark)
	})
	if allocations > 0 {
		t.Errorf("%g allocations", allocations)
	}
}
