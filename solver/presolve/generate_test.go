package presolve_test

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
)

// structured returns a small model with the patterns that presolve looks for, which are rare in plain random ones.
func structured(seed uint64) *model.Model {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 77))}
	switch seed % 6 {
	case 0:
		g.graph()
	case 1:
		g.cover()
	default:
		g.mixture()
	}
	return g.model()
}

// generator builds a dense model whose rows mostly hold at a planted point.
type generator struct {
	*rand.Rand
	m       model.Model
	planted []float64
	dense   [][]float64
}

const maxColumns = 12

func (g *generator) between(least, most int) float64 { return float64(least + g.IntN(most-least+1)) }

func (g *generator) column(kind model.VarType, lower, upper, cost float64) int {
	m := &g.m
	m.Type, m.Lower, m.Upper, m.Cost = append(m.Type, kind), append(m.Lower, lower), append(m.Upper, upper), append(m.Cost, cost)
	g.planted = append(g.planted, g.between(int(max(lower, -2)), int(min(upper, 3))))
	return len(g.planted) - 1
}

func (g *generator) row(values []float64, lower, upper float64) {
	g.dense = append(g.dense, values)
	g.m.RowLower, g.m.RowUpper = append(g.m.RowLower, lower), append(g.m.RowUpper, upper)
}

// subset has the given coefficients on some columns.
func (g *generator) subset(size int, coefficient func() float64) []float64 {
	values := make([]float64, maxColumns)
	for _, j := range g.Perm(len(g.planted))[:min(size, len(g.planted))] {
		values[j] = coefficient()
	}
	return values
}

func one() float64 { return 1 }

func (g *generator) graph() {
	heaviest := 1 + g.IntN(3)
	for range 8 {
		g.column(model.Integer, 0, 1, -g.between(1, heaviest))
	}
	for range 7 + g.IntN(8) {
		g.row(g.subset(2+g.IntN(5)/4, one), math.Inf(-1), 1)
	}
	if g.IntN(3) == 0 {
		g.row(g.subset(3, one), 1, g.between(1, 2))
	}
	if g.IntN(3) == 0 {
		g.row(g.subset(5, func() float64 { return math.Pow(2, g.between(0, 4)) }), math.Inf(-1), g.between(10, 24))
	}
	g.complementSome()
}

func (g *generator) cover() {
	for range 7 {
		g.column(model.Integer, 0, 1, g.between(1, 9))
	}
	for range 4 + g.IntN(4) {
		g.row(g.subset(2+g.IntN(3), func() float64 { return g.between(2, 3) }), g.between(1, 3), math.Inf(1))
	}
	g.complementSome()
}

// complementSome replaces binary columns x by 1−x.
func (g *generator) complementSome() {
	for j := range g.planted {
		if g.IntN(3) > 0 {
			continue
		}
		g.m.Cost[j] *= -1
		for i, values := range g.dense {
			g.m.RowLower[i] -= values[j]
			g.m.RowUpper[i] -= values[j]
			values[j] *= -1
		}
	}
}

func (g *generator) mixture() {
	for range 2 + g.IntN(3) {
		g.column(model.Integer, 0, 1, g.between(-4, 4))
	}
	for range g.IntN(3) {
		g.column(model.Integer, g.between(-1, 0), g.between(1, 3), g.between(-2, 2))
	}
	for range g.IntN(4) {
		lower := []float64{0, 0, -1.5, math.Inf(-1)}[g.IntN(4)]
		g.column(model.Continuous, lower, []float64{1, 2.5, 4, math.Inf(1)}[g.IntN(4)], g.between(-2, 2))
	}
	for range 2 + g.IntN(4) {
		g.plantedRow()
	}
	if g.IntN(3) == 0 {
		g.parallelColumn()
	}
}

func (g *generator) plantedRow() {
	largest := []int{1, 1, 2, 4, 9}[g.IntN(5)]
	values := g.subset(1+g.IntN(4), func() float64 { return g.between(1, largest) * (1 - 2*g.between(0, 1)) })
	if len(g.dense) > 0 && g.IntN(4) == 0 {
		// A multiple of an earlier row, perhaps with further entries.
		factor, extend := []float64{1, -1, 2, 0.5}[g.IntN(4)], g.between(0, 1)
		for j, a := range g.dense[g.IntN(len(g.dense))] {
			if values[j] *= extend; a != 0 {
				values[j] = factor * a
			}
		}
	}
	sum := float64(g.IntN(30) / 29)
	for j, x := range g.planted {
		sum += values[j] * x
	}
	below, above := sum-g.between(0, 3)/2, sum+g.between(0, 3)/2
	sides := [][2]float64{{sum, sum}, {sum, sum}, {below, above}, {below, math.Inf(1)}, {math.Inf(-1), above}, {math.Inf(-1), above}}[g.IntN(6)]
	g.row(values, sides[0], sides[1])
}

func (g *generator) parallelColumn() {
	j, factor := g.IntN(len(g.planted)), []float64{1, -1, 2}[g.IntN(3)]
	k := g.column(g.m.Type[g.IntN(len(g.planted))], 0, g.between(1, 2), factor*g.m.Cost[j]+g.between(-1, 1))
	for _, values := range g.dense {
		values[k] = factor * values[j]
	}
}

func (g *generator) model() *model.Model {
	for _, values := range g.dense {
		var index []int32
		for j, a := range values {
			if a != 0 {
				index = append(index, int32(j))
			}
		}
		g.m.Rows.Append(index, slices.DeleteFunc(values, func(a float64) bool { return a == 0 }))
	}
	return &g.m
}
