package lp

import (
	"slices"

	"github.com/branchwork/branchwork/solver/model"
)

// NumRows counts the model's rows and the added ones, which follow them.
func (p *LP) NumRows() int { return len(p.rowLines) }

// Row returns a row. Its slices are immutable.
func (p *LP) Row(row int) model.Row {
	if k := row - p.model.NumRows(); k >= 0 {
		return p.added[k].Row
	}
	return p.model.Row(row)
}

// RowID is a name that a row keeps while others come and go. A model's row has its index, and ids ascend.
func (p *LP) RowID(row int) int64 {
	if k := row - p.model.NumRows(); k >= 0 {
		return p.added[k].id
	}
	return int64(row)
}

func (p *LP) sides(row int) (lower, upper float64) {
	if k := row - p.model.NumRows(); k >= 0 {
		return p.added[k].Lower, p.added[k].Upper
	}
	return p.model.RowLower[row], p.model.RowUpper[row]
}

func (p *LP) scaleOfRow(row int) float64 {
	if k := row - p.model.NumRows(); k >= 0 {
		return p.added[k].scale
	}
	return p.rowScale[row]
}

// AddRow appends a copy of a row, with its slack basic, and returns its id.
func (p *LP) AddRow(row model.Row) int64 {
	row.Index, row.Value = slices.Clone(row.Index), slices.Clone(row.Value)
	p.added = append(p.added, addedRow{row, p.nextRowID, equilibrate(row, p.colScale)})
	p.rowLines = append(p.rowLines, line{status: Basic, weight: 1})
	p.duals, p.activities = append(p.duals, 0), append(p.activities, row.Activity(p.x))
	p.wake(&p.rowLines[len(p.rowLines)-1])
	p.solved = false
	p.nextRowID++
	p.meter.Add(100 + 4*len(row.Index))
	return p.nextRowID - 1
}

// RemoveRows removes the added rows for which drop, given the index before the call, says so. Later rows move up. If
// all were basic, the solution stays good.
func (p *LP) RemoveRows(drop func(row int) bool) {
	first := p.model.NumRows()
	p.scratch.dropped = p.scratch.dropped[:0]
	for row := first; row < p.NumRows(); row++ {
		if drop(row) {
			p.scratch.dropped = append(p.scratch.dropped, row)
		}
	}
	dropped := p.scratch.dropped
	if len(dropped) == 0 {
		return
	}
	p.invalidate()
	kept := first
	for row := first; row < p.NumRows(); row++ {
		if len(dropped) > 0 && dropped[0] == row {
			dropped = dropped[1:]
			continue
		}
		p.added[kept-first], p.rowLines[kept] = p.added[row-first], p.rowLines[row]
		p.duals[kept], p.activities[kept] = p.duals[row], p.activities[row]
		kept++
	}
	clear(p.added[kept-first:])
	p.added, p.rowLines = p.added[:kept-first], p.rowLines[:kept]
	p.duals, p.activities = p.duals[:kept], p.activities[:kept]
}
