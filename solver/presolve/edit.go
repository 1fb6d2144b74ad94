package presolve

// The changes that techniques make. Each keeps the two copies of the matrix, the activities and the news consistent.

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// tighten intersects the bounds of column j with a range, which must have integer ends for an integer column. A range
// beyond the bounds fixes the column at the nearest one, so the row that gave the range must stay to be found violated.
func (p *problem) tighten(j int, lower, upper float64) {
	lower = clamp(lower, p.lower[j], p.upper[j])
	upper = clamp(upper, lower, p.upper[j])
	switch {
	case (upper-lower)*p.weight[j] <= model.Epsilon && upper == p.upper[j]:
		p.fix(j, upper)
	case (upper-lower)*p.weight[j] <= model.Epsilon:
		p.fix(j, lower)
	case lower != p.lower[j] || upper != p.upper[j]:
		p.setBounds(j, lower, upper)
	}
}

func (p *problem) setBounds(j int, lower, upper float64) {
	rows, values := p.col(j)
	for k, i := range rows {
		p.activity[i].add(values[k], p.lower[j], p.upper[j], -1)
		p.activity[i].add(values[k], lower, upper, 1)
		p.rowNews[i] = allTechniques
	}
	p.meter.Add(10 * len(rows))
	p.lower[j], p.upper[j], p.colNews[j] = lower, upper, allTechniques
	p.reductions++
}

// fix removes column j at the given value.
func (p *problem) fix(j int, x float64) {
	if x != 0 {
		rows, values := p.col(j)
		for k, i := range rows {
			p.shiftSides(int(i), -values[k]*x)
		}
		p.offset += p.cost[j] * x
	}
	p.removeColumn(j)
	p.lower[j], p.upper[j] = x+0, x+0
}

// removeColumn deletes column j from the rows and the objective.
func (p *problem) removeColumn(j int) {
	rows, values := p.col(j)
	for k, i := range rows {
		p.activity[i].add(values[k], p.lower[j], p.upper[j], -1)
		p.rows.spans[i].live--
		p.rowNews[i] = allTechniques
	}
	p.meter.Add(6 * len(rows))
	p.cols.remove(j)
	p.reductions++
}

func (p *problem) removeRow(i int) {
	cols, _ := p.row(i)
	for _, j := range cols {
		p.cols.spans[j].live--
		p.colNews[j] = allTechniques
	}
	p.rows.remove(i)
	p.reductions++
}

// addEquation adds an empty row with both sides at b.
func (p *problem) addEquation(b float64) int {
	p.rows.add()
	p.rowLower, p.rowUpper = append(p.rowLower, b), append(p.rowUpper, b)
	p.sideNoise, p.activity = append(p.sideNoise, 0), append(p.activity, activity{})
	p.rowNews = append(p.rowNews, allTechniques)
	return len(p.rowNews) - 1
}

// setSides replaces the sides of row i, and removes it if it has none left.
func (p *problem) setSides(i int, lower, upper float64) {
	if !model.Finite(lower) && !model.Finite(upper) {
		p.removeRow(i)
		return
	}
	cols, _ := p.row(i)
	for _, j := range cols {
		p.colNews[j] = allTechniques
	}
	p.rowLower[i], p.rowUpper[i], p.rowNews[i] = lower, upper, allTechniques
	p.reductions++
}

// dropSide removes the side of sign·(row i) ≤ b.
func (p *problem) dropSide(i int, sign float64) {
	if sign < 0 {
		p.setSides(i, math.Inf(-1), p.rowUpper[i])
	} else {
		p.setSides(i, p.rowLower[i], math.Inf(1))
	}
}

// makeTight turns a row with one side into an equation.
func (p *problem) makeTight(i int) {
	sign, _ := p.onlySide(i)
	b := sign * p.side(i, sign)
	p.setSides(i, b, b)
}

func (p *problem) shiftSides(i int, by float64) {
	p.rowLower[i] += by
	p.rowUpper[i] += by
	p.sideNoise[i] += roundoff * math.Abs(by)
	p.rowNews[i] = allTechniques
}

// setCoefficient changes, adds or deletes one entry. Only a change from nonzero to nonzero leaves the entries that
// row and col returned valid. It does not count as a reduction by itself.
func (p *problem) setCoefficient(i, j int, a float64) {
	if old := p.rows.get(i, j); old != 0 {
		p.activity[i].add(old, p.lower[j], p.upper[j], -1)
	}
	if a != 0 {
		p.activity[i].add(a, p.lower[j], p.upper[j], 1)
	}
	moved := p.rows.set(i, j, a) + p.cols.set(j, i, a)
	p.meter.Add(80 + moved/2)
	p.weight[j] = max(p.weight[j], math.Abs(a))
	p.rowNews[i], p.colNews[j] = allTechniques, allTechniques
}

// addMultiple adds factor times the equation in row source to row i.
func (p *problem) addMultiple(i, source int, factor float64) {
	cols, values := p.row(source)
	for k, j := range cols {
		a := sum(p.rows.get(i, int(j)), factor*values[k])
		// A term that cancels all but a trace is noise, whose sign would mislead.
		trace := math.Abs(a) * max(math.Abs(p.lower[j]), math.Abs(p.upper[j]), 1)
		if trace <= model.Epsilon && math.Abs(a) < math.Abs(factor*values[k])/2 {
			a, p.sideNoise[i] = 0, p.sideNoise[i]+trace
		}
		p.setCoefficient(i, int(j), a)
	}
	p.shiftSides(i, factor*p.rowLower[source])
	p.sideNoise[i] += math.Abs(factor) * p.sideNoise[source]
}
