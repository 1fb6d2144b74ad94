package lp

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
)

// This file chooses the working problem. A poor choice costs time, never correctness.

// The reasons for leaving a line out, as values of its slot. A column left out is nonbasic, and a row basic.
const (
	// outFixed is a fixed column, or a row that the bounds make redundant.
	outFixed = -1
	// outIdle is a column with two bounds and a large reduced cost, or a row that has long been slack.
	outIdle = -2
)

const (
	// idleAfter is the number of solves without use after which a line is idle.
	idleAfter = 60
	// Idle lines are left out only if the problem has at least manyLines of that kind, and linesPerPivot for each
	// tight row. Otherwise carrying them is cheaper than fetching them back.
	manyLines     = 1500
	linesPerPivot = 6
	// keptPerPivot is the number of idle columns, for each tight row, that stay for their small reduced cost.
	keptPerPivot = 2
)

// wake brings a line into the next working problem.
func (p *LP) wake(l *line) {
	p.invalidate()
	l.slot, l.lastUsed = 0, p.solves
}

func (p *LP) wakeAllRows() {
	for i := range p.rowLines {
		if p.rowLines[i].slot < 0 {
			p.wake(&p.rowLines[i])
		}
	}
}

// resetBasis makes all slacks basic, and leaves out the rows that are slack there if they are many.
func (p *LP) resetBasis() {
	for j := range p.colLines {
		p.colLines[j], p.x[j] = line{status: AtLower, lastUsed: p.solves}, p.lower[j]
		if p.cost[j] < 0 {
			p.colLines[j].status, p.x[j] = AtUpper, p.upper[j]
		}
	}
	bounded := !slices.ContainsFunc(p.x, func(x float64) bool { return !model.Finite(x) })
	for i := range p.rowLines {
		p.rowLines[i] = line{status: Basic, weight: 1, lastUsed: p.solves}
		if row := p.Row(i); bounded && row.Lower < row.Upper && violation(row.Activity(p.x), row.Lower, row.Upper) <= 0 {
			p.rowLines[i].lastUsed -= idleAfter
		}
	}
	p.stale, p.reselect, p.solved = true, true, false
}

func (p *LP) idle(l line) bool { return p.solves-l.lastUsed >= idleAfter }

// selectWorking chooses the working problem from the basis, the bounds and the lines' history.
func (p *LP) selectWorking() {
	p.invalidate()
	pivots := 0
	for _, l := range p.rowLines {
		if l.status != Basic || !p.idle(l) {
			pivots++
		}
	}
	dropIdle := len(p.rowLines) >= max(manyLines, linesPerPivot*pivots/2)
	for i := range p.rowLines {
		switch l := &p.rowLines[i]; {
		case l.status != Basic:
			l.slot = 0
		case dropIdle && p.idle(*l):
			l.slot, l.weight = outIdle, 1
		case p.redundant(p.Row(i)):
			l.slot, l.weight = outFixed, 1
		default:
			l.slot = 0
		}
	}
	limit := p.siftingLimit()
	for j := range p.colLines {
		switch l := &p.colLines[j]; {
		case l.status == Basic:
			l.slot = 0
		case p.lower[j] == p.upper[j]:
			l.slot, l.status = outFixed, AtLower
		case p.siftable(j) && math.Abs(p.reducedCosts[j]) > limit:
			l.slot = outIdle
		default:
			l.slot = 0
		}
	}
	p.reselect = false
	p.meter.Add(3 * (len(p.colLines) + len(p.rowLines)))
}

func (p *LP) siftable(j int) bool {
	l := p.colLines[j]
	return l.status != Basic && p.lower[j] < p.upper[j] && model.Finite(p.upper[j]-p.lower[j]) &&
		(p.idle(l) || l.lastUsed == 0) && (l.status == AtUpper) == (p.reducedCosts[j] < 0)
}

// siftingLimit is the reduced cost above which idle columns are left out.
func (p *LP) siftingLimit() float64 {
	if len(p.colLines) < manyLines || !p.priced {
		return math.Inf(1)
	}
	// A sample is enough for a quantile.
	const every = 7
	p.weights = p.weights[:0]
	for j := 0; j < len(p.colLines); j += every {
		if p.siftable(j) {
			p.weights = append(p.weights, math.Abs(p.reducedCosts[j]))
		}
	}
	pivots := 20
	for _, l := range p.rowLines {
		if l.status != Basic {
			pivots++
		}
	}
	if every*len(p.weights) < max(manyLines, linesPerPivot*pivots) {
		return math.Inf(1)
	}
	slices.Sort(p.weights)
	p.meter.Add(40 * len(p.weights))
	return p.weights[keptPerPivot*pivots/every]
}

// scheduleReview sets the number of iterations after which a look at the working problem is cheap in comparison.
func (p *LP) scheduleReview() { p.reviewIn = 60 }

// worthShrinking reports whether losing so many columns justifies a new working problem.
func (p *LP) worthShrinking(cols int) bool { return 4*cols > len(p.workCols)+32 }

// review asks for a new working problem if enough of this one has become fixed or idle.
func (p *LP) review() {
	p.scheduleReview()
	useless := 0
	for _, j := range p.workCols {
		if p.colLines[j].status != Basic && p.lower[j] == p.upper[j] {
			useless++
		}
	}
	p.meter.Add(len(p.workCols))
	p.reselect = p.worthShrinking(useless)
	if size := len(p.workCols) + len(p.workRows); size >= manyLines && p.solves >= p.nextSifting {
		p.reselect, p.nextSifting = true, p.solves+min(p.solves, idleAfter)
	}
}

// redundant reports whether the bounds alone satisfy a row.
func (p *LP) redundant(row model.Row) bool {
	sign, side := 1.0, row.Upper
	if model.Finite(row.Lower) {
		if model.Finite(row.Upper) {
			return false
		}
		sign, side = -1, -row.Lower
	}
	most := 0.0
	for e, j := range row.Index {
		a := sign * row.Value[e]
		most += a * sideFor(a, p.upper[j], p.lower[j])
	}
	p.meter.Add(4 + len(row.Index))
	return most <= side
}
