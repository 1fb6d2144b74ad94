package cut_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/internal/testmodel"
	"github.com/branchwork/branchwork/solver/clique"
	"github.com/branchwork/branchwork/solver/cut"
	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/param"
	"github.com/branchwork/branchwork/solver/work"
)

var seeds = flag.Uint64("seeds", 160, "random models of each kind in the validity test")

func defaults() cut.Settings {
	var settings cut.Settings
	var table param.Table
	settings.Declare(&table)
	table.Reset()
	return settings
}

func newEngine(m *model.Model, implications []clique.Implication) *cut.Engine {
	return cut.New(m, clique.New(m, nil, &work.Meter{}), implications, defaults(), 1)
}

// separate runs one round without limits and returns its candidates.
func separate(e *cut.Engine, p cut.Point, separators cut.Set) []cut.Candidate {
	meter := &work.Meter{}
	candidates := e.Generate(p, cut.Effort{Separators: separators, Work: 1 << 40, MaxLength: 1000}, meter)
	e.Apply(p.LP, candidates, e.Select(candidates, defaults().Weights, cut.Limit{Cuts: 1000, Nonzeros: 1 << 20}, meter))
	return candidates
}

// network is one or two nodes with fixed-charge arcs in and out. Some arcs are always open, or have no capacity.
func network(seed uint64) *model.Model {
	random := rand.New(rand.NewPCG(seed, 1))
	var b model.Builder
	nodes := make([]model.Row, 1+random.IntN(2))
	for range 5 {
		capacity, lower := float64(1+random.IntN(12)), float64(random.IntN(4)/3)
		column := model.Column{Lower: lower, Upper: lower + capacity}
		if random.IntN(3) == 0 {
			column.Upper = math.Inf(1)
		}
		flow := b.AddColumn(column)
		if random.IntN(6) > 0 {
			open := b.AddColumn(model.Column{Upper: 1, Type: model.Integer, Cost: 20})
			row := model.Row{Index: []int32{flow, open}, Value: []float64{1, -capacity}, Lower: math.Inf(-1), Upper: lower}
			if random.IntN(4) == 0 {
				row.Value[1], row.Upper = capacity, lower+capacity
			}
			b.AddRow("", row)
		}
		for k := range nodes {
			if a := [...]float64{1, 1, 1, -1, -1, 1.5, 0}[random.IntN(7)]; a != 0 {
				nodes[k].Index, nodes[k].Value = append(nodes[k].Index, flow), append(nodes[k].Value, a)
			}
		}
	}
	for _, row := range nodes {
		row.Upper = float64(random.IntN(20) - 5)
		row.Lower = row.Upper - [...]float64{0, 3, math.Inf(1)}[random.IntN(3)]
		b.AddRow("", row)
	}
	return build(&b)
}

// packing has ten binaries, edges between random literals, and one long knapsack.
func packing(seed uint64) *model.Model {
	const columns = 10
	random := rand.New(rand.NewPCG(seed, 2))
	var b model.Builder
	knapsack := model.Row{Lower: math.Inf(-1), Upper: float64(20 + random.IntN(60))}
	for range columns {
		knapsack.Index = append(knapsack.Index, b.AddColumn(model.Column{Upper: 1, Type: model.Integer, Cost: -20}))
		knapsack.Value = append(knapsack.Value, float64(1+random.IntN(30)))
	}
	b.AddRow("", knapsack)
	for range random.IntN(20) {
		order, flip := random.Perm(columns), float64(random.IntN(6)/5)
		edge := model.Row{Index: []int32{int32(order[0]), int32(order[1])}, Value: []float64{1, 1 - 2*flip}}
		edge.Lower, edge.Upper = math.Inf(-1), 1-flip
		b.AddRow("", edge)
	}
	return build(&b)
}

func build(b *model.Builder) *model.Model {
	m, err := b.Build()
	if err != nil {
		panic(err)
	}
	return m
}

// maximum is the exact maximum of a sum over the model's feasible points, with a point that attains it.
func maximum(m *model.Model, index []int32, value []float64) testmodel.Truth {
	probe := *m
	probe.Sense, probe.Cost = model.Maximize, make([]float64, m.NumCols())
	for k, j := range index {
		probe.Cost[j] = value[k]
	}
	return testmodel.Solve(&probe)
}

// trueImplications finds, by enumeration, the bounds that the first binary column implies for the last other one.
func trueImplications(m *model.Model) (implications []clique.Implication) {
	binary, other := -1, -1
	for j := range m.NumCols() {
		if m.Type[j] == model.Continuous || m.Lower[j] != 0 || m.Upper[j] != 1 {
			other = j
		} else if binary < 0 {
			binary = j
		}
	}
	if binary < 0 || other < 0 {
		return nil
	}
	for k := range 4 {
		value, sign, fixed := float64(k&1), float64(k&2-1), *m
		fixed.Lower, fixed.Upper = slices.Clone(m.Lower), slices.Clone(m.Upper)
		fixed.Lower[binary], fixed.Upper[binary] = value, value
		if most := maximum(&fixed, []int32{int32(other)}, []float64{sign}); most.Status == testmodel.Optimal {
			implications = append(implications,
				clique.Implication{If: clique.Of(binary, value == 1), Col: int32(other), Upper: sign > 0, Bound: sign * most.Objective})
		}
	}
	return implications
}

// validator returns a check that a cut holds at every feasible point of m.
func validator(m *model.Model) func(*cut.Cut) (holds bool, excess float64) {
	pure := !slices.Contains(m.Type, model.Continuous)
	var points [][]float64
	if pure {
		points = testmodel.FeasiblePoints(m)
	}
	return func(c *cut.Cut) (bool, float64) {
		most := math.Inf(-1)
		if !pure {
			most = maximum(m, c.Index, c.Value).Objective
		}
		for _, x := range points {
			most = max(most, c.Row().Activity(x))
		}
		// A tenth of what the LP tolerates.
		return most-c.RHS <= model.FeasibilityTol/10*max(1, math.Abs(c.RHS)), most - c.RHS
	}
}

// checkRounds cuts off the LP optima of random objectives, so that later cuts build on earlier ones, and counts the cuts.
func checkRounds(t *testing.T, m *model.Model, seed uint64, separators cut.Set, found *[cut.NumSeparators]int) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 3))
	var implications []clique.Implication
	if separators.Has(cut.ImpliedBound) {
		implications = trueImplications(m)
	}
	relaxation, engine, valid := lp.New(m, &work.Meter{}, seed), newEngine(m, implications), validator(m)
	for round := range 4 {
		if round%2 == 0 {
			cost := slices.Clone(m.Cost)
			for j := range cost {
				cost[j] += 5 * random.NormFloat64()
			}
			relaxation.SetCosts(cost)
		}
		if relaxation.Solve(lp.NoLimits) != lp.Optimal {
			continue
		}
		x := slices.Clone(relaxation.X())
		for _, c := range separate(engine, cut.Point{LP: relaxation, Lower: m.Lower, Upper: m.Upper}, separators) {
			if c.Row().Activity(x) <= c.RHS || !slices.IsSorted(c.Index) {
				t.Fatalf("seed %d: %v cut %+v is malformed or keeps %v", seed, c.Source, *c.Cut, x)
			}
			if c.Pooled {
				continue
			}
			found[c.Source]++
			if holds, excess := valid(c.Cut); !holds {
				t.Fatalf("seed %d: %v cut %+v removes a feasible point by %g", seed, c.Source, *c.Cut, excess)
			}
		}
	}
}

func TestCutsKeepAllFeasiblePoints(t *testing.T) {
	kinds := map[string]func(seed uint64) *model.Model{
		"network": network,
		"packing": packing,
		"general": func(seed uint64) *model.Model {
			shape := testmodel.ShapeOf(seed)
			shape.Minimize = true
			return testmodel.Random(seed, shape)
		},
	}
	var found [cut.NumSeparators]int
	for name, generate := range kinds {
		t.Run(name, func(t *testing.T) {
			for seed := range *seeds {
				// One separator runs alone as well, since duplicates of an earlier one's cuts would hide its own.
				for _, separators := range []cut.Set{cut.All, cut.Set(0).With(cut.Separator(seed / 4 % uint64(cut.NumSeparators)))} {
					checkRounds(t, generate(seed), seed, separators, &found)
				}
			}
		})
	}
	t.Log("cuts checked, by separator:", found)
	for s, count := range found {
		if count < 10 {
			t.Errorf("only %d %v cuts were checked", count, cut.Separator(s))
		}
	}
}
