// Package testmodel gives tests small random models and their true answers.
//
// The answers come from enumeration and exact rational arithmetic, so they are independent of the solver.
package testmodel

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
)

// Shape chooses a kind of model. The zero value is a pure integer one with small coefficients.
type Shape struct {
	// Mixed adds continuous variables, some of them free. Only mixed models can be unbounded.
	Mixed bool
	// Wild spreads the coefficients from 1e-4 to 1e6.
	Wild bool
	// Minimize rules out maximisation, and the constant, and fractional bounds on integers: the form that the
	// solver's techniques work on.
	Minimize bool
}

// ShapeOf cycles through pure and mixed, tame and wild.
func ShapeOf(seed uint64) Shape { return Shape{Mixed: seed&1 != 0, Wild: seed&2 != 0} }

// Case is a model with its truth.
type Case struct {
	Model *model.Model
	Truth
	// Loose is the optimum when the feasibility tolerance is exploited to the full.
	Loose float64
}

// Accepts reports whether a solver may return this objective value as optimal.
func (c Case) Accepts(objective float64) bool {
	low, high := widen(min(c.Objective, c.Loose), max(c.Objective, c.Loose), model.FeasibilityTol)
	return c.Status == Optimal && low <= objective && objective <= high
}

// Generate returns a model whose answer does not hinge on the feasibility tolerance: that changes neither its status
// nor, by more than a thousandth, its optimum. It takes about a millisecond.
func Generate(seed uint64, shape Shape) Case {
	const greatestDrift = 1e-3
	for g := newGenerator(seed, shape); ; {
		m := g.model()
		exact, loose := Solve(m), SolveWithin(m, model.FeasibilityTol)
		drift := math.Abs(exact.Objective - loose.Objective)
		if exact.Status == loose.Status && (exact.Status != Optimal || drift <= greatestDrift*max(1, math.Abs(exact.Objective))) {
			return Case{m, exact, loose.Objective}
		}
	}
}

// Random returns a model without solving it. Most are feasible.
func Random(seed uint64, shape Shape) *model.Model { return newGenerator(seed, shape).model() }

// generator plants a point and writes rows that it satisfies. All numbers are short binary fractions, so that the point
// satisfies equations exactly.
type generator struct {
	*rand.Rand
	Shape

	builder                        model.Builder
	planted                        []float64
	binaries, integers, continuous []int32 // integers includes binaries
}

func newGenerator(seed uint64, shape Shape) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(seed, 0x7e57)), Shape: shape}
}

func (g *generator) between(least, most int) float64 { return float64(least + g.IntN(most-least+1)) }

func (g *generator) chance(p float64) bool { return g.Float64() < p }

// coefficient is a nonzero number of either sign.
func (g *generator) coefficient() float64 {
	v := g.between(1, 9) * (2*g.between(0, 1) - 1)
	switch {
	case g.Wild && g.chance(0.4):
		return math.Ldexp(v, int(g.between(-13, 16)))
	case g.chance(0.15):
		return v / 4
	}
	return v
}

func (g *generator) model() *model.Model {
	*g = generator{Rand: g.Rand, Shape: g.Shape}
	if !g.Minimize {
		g.builder.Sense = model.Sense(g.IntN(2))
		g.builder.Offset = g.between(0, 1) * g.between(-20, 20) / 2
	}
	g.addColumns()
	kinds := []func(){g.generalRow, g.generalRow, g.knapsackRow, g.setRow, g.bigMRow}
	if g.Mixed {
		kinds = append(kinds, g.generalRow, g.bigMRow, g.flowRow)
	}
	// Half of the models lean towards one kind of row, which gives the structure that cuts and presolve look for.
	favourite, lean := kinds[g.IntN(len(kinds))], 0.6*g.between(0, 1)
	for range 3 + g.IntN(6) {
		if g.chance(lean) {
			favourite()
		} else {
			kinds[g.IntN(len(kinds))]()
		}
	}
	if g.chance(0.15) {
		g.hostileRow()
	}
	m, err := g.builder.Build()
	if err != nil {
		panic(err)
	}
	return m
}

func (g *generator) addColumn(kind model.VarType, lower, upper, planted float64) int32 {
	cost := 0.0
	if g.chance(0.85) {
		cost = g.coefficient()
	}
	g.planted = append(g.planted, planted)
	return g.builder.AddColumn(model.Column{Cost: cost, Lower: lower, Upper: upper, Type: kind})
}

func (g *generator) addColumns() {
	assignments := math.Ldexp(1, 7+g.IntN(7))
	continuous := 0
	if g.Mixed {
		assignments, continuous = math.Ldexp(1, 4+g.IntN(4)), 1+g.IntN(5)
	}
	generals := 0.2 * g.between(0, 2)
	for assignments > 1 || continuous > 0 {
		switch {
		case continuous > 0 && (assignments <= 1 || g.chance(0.4)):
			g.addContinuous()
			continuous--
		case len(g.binaries) >= 2 && g.chance(generals):
			assignments /= g.addGeneral()
		default:
			j := g.addColumn(model.Integer, 0, 1, g.between(0, 1))
			g.binaries, g.integers = append(g.binaries, j), append(g.integers, j)
			assignments /= 2
		}
	}
}

// addGeneral adds a general integer and returns the size of its range.
func (g *generator) addGeneral() float64 {
	width, lower := g.between(0, 4), g.between(0, 1)*g.between(-4, 3)
	planted, upper := lower+g.between(0, int(width)), lower+width
	var j int32
	switch {
	case g.chance(0.25): // free, but held near a binary by a ranged row
		j = g.addColumn(model.Integer, math.Inf(-1), math.Inf(1), planted)
		row := model.Row{Index: []int32{g.pick(g.binaries, 1, 1)[0], j}, Value: []float64{g.between(-2, 2), 2}}
		row.Lower, row.Upper = row.Activity(g.planted)-width, row.Activity(g.planted)+width
		g.builder.AddRow("", row)
	case !g.Minimize && g.chance(0.1):
		j = g.addColumn(model.Integer, lower-0.5, upper+0.25, planted)
	default:
		j = g.addColumn(model.Integer, lower, upper, planted)
	}
	g.integers = append(g.integers, j)
	return width + 1
}

func (g *generator) addContinuous() {
	lower := g.between(0, 1) * g.between(-10, 4) / 2
	planted := lower + g.between(0, 1)*g.between(0, 16)/4
	upper := planted + g.between(0, 12)/2
	if g.chance(0.12) {
		lower = math.Inf(-1)
	}
	if g.chance(0.2) || math.IsInf(lower, 0) && g.chance(0.5) {
		upper = math.Inf(1)
	}
	g.continuous = append(g.continuous, g.addColumn(model.Continuous, lower, upper, planted))
}

// pick draws from least to most distinct columns, or all if there are fewer.
func (g *generator) pick(cols []int32, least, most int) []int32 {
	cols = slices.Clone(cols)
	g.Shuffle(len(cols), func(a, b int) { cols[a], cols[b] = cols[b], cols[a] })
	return cols[:min(len(cols), int(g.between(least, most)))]
}
