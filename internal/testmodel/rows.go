package testmodel

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
)

// newRow has no sides yet.
func newRow(cols []int32, coefficient func() float64) model.Row {
	row := model.Row{Index: cols, Lower: math.Inf(-1), Upper: math.Inf(1)}
	for range cols {
		row.Value = append(row.Value, coefficient())
	}
	return row
}

func (g *generator) randomRow(least, most int) model.Row {
	return newRow(g.pick(slices.Concat(g.integers, g.continuous), least, most), g.coefficient)
}

// addAround adds the row as an inequality, a range or an equation that the planted point satisfies.
func (g *generator) addAround(row model.Row) {
	activity := row.Activity(g.planted)
	slack := func() float64 { return math.Abs(row.Value[g.IntN(len(row.Value))]) * g.between(0, 6) / 4 }
	switch kind := g.IntN(8); {
	case kind < 3:
		row.Upper = activity + slack()
	case kind < 6:
		row.Lower = activity - slack()
	case kind == 6:
		row.Lower, row.Upper = activity-slack(), activity+slack()
	default:
		row.Lower, row.Upper = activity, activity
	}
	g.builder.AddRow("", row)
}

// generalRow is sometimes followed by a parallel one.
func (g *generator) generalRow() {
	row := g.randomRow(1, 7)
	g.addAround(row)
	if g.chance(0.1) {
		for k := range row.Value {
			row.Value[k] *= -0.5
		}
		g.addAround(row)
	}
}

func (g *generator) knapsackRow() {
	cols := g.binaries
	if g.chance(0.3) {
		cols = g.integers
	}
	row := newRow(g.pick(cols, 3, 9), func() float64 { return math.Abs(g.coefficient()) + g.between(0, 12) })
	if capacity := row.Activity(g.planted); g.chance(0.75) {
		row.Upper = capacity + g.between(0, 8)
	} else {
		row.Lower = capacity - g.between(0, 8)
	}
	g.builder.AddRow("", row)
}

// setRow is a packing, covering or partitioning row, whichever the planted point allows.
func (g *generator) setRow() {
	row := newRow(g.pick(g.binaries, 2, 4), func() float64 { return 1 })
	switch chosen := row.Activity(g.planted); {
	case chosen == 1 && g.chance(0.25):
		row.Lower, row.Upper = 1, 1
	case chosen == 0, chosen == 1 && g.chance(0.6):
		row.Upper = 1
	default:
		row.Lower = 1
	}
	g.builder.AddRow("", row)
}

func (g *generator) bigM() float64 {
	if g.Wild {
		return math.Pow10(int(g.between(2, 6)))
	}
	return math.Pow10(int(g.between(1, 3)))
}

// bigMRow is an inequality that one value of a binary switches off.
func (g *generator) bigMRow() {
	switcher := g.pick(g.binaries, 1, 1)[0]
	row := g.randomRow(2, 3)
	if at := slices.Index(row.Index, switcher); at >= 0 {
		row.Index, row.Value = slices.Delete(row.Index, at, at+1), slices.Delete(row.Value, at, at+1)
	}
	side := row.Activity(g.planted) + g.between(-6, 6)
	bigM, active := g.bigM(), g.between(0, 1)
	row.Index, row.Value = append(row.Index, switcher), append(row.Value, (2*active-1)*bigM)
	row.Upper = max(side+active*bigM, row.Activity(g.planted))
	g.builder.AddRow("", row)
}

// flowRow is a fixed-charge node: a balance of flows x, each with a row x ≤ u·y.
func (g *generator) flowRow() {
	flows := g.pick(g.continuous, 2, 4)
	for _, flow := range flows {
		capacity := math.Ceil(math.Abs(g.planted[flow])) + g.between(1, 8)
		if g.chance(0.2) {
			capacity = g.bigM()
		}
		link := model.Row{Index: []int32{flow, g.pick(g.binaries, 1, 1)[0]}, Value: []float64{1, -capacity}, Lower: math.Inf(-1)}
		if link.Activity(g.planted) <= 0 {
			g.builder.AddRow("", link)
		}
	}
	g.addAround(newRow(flows, func() float64 { return math.Copysign(1, g.between(-1, 2)) }))
}

// hostileRow ignores the planted point, and often makes the model infeasible.
func (g *generator) hostileRow() {
	row := g.randomRow(2, 5)
	if row.Lower = row.Activity(g.planted) + g.between(1, 12); g.chance(0.5) {
		row.Upper = row.Lower
	}
	g.builder.AddRow("", row)
}
