package heuristic

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// problem is the model and what heuristics derive from it once. Clones share it.
type problem struct {
	model *model.Model
	byCol model.Matrix
	// integers lists the columns that must be made whole. mixed says that there are others.
	integers []int32
	mixed    bool
	// The locks of a column count the rows that a move in that direction can violate.
	downLocks, upLocks []int32
}

func newProblem(m *model.Model) *problem {
	n := m.NumCols()
	p := &problem{model: m, byCol: m.Rows.Transpose(n), downLocks: make([]int32, n), upLocks: make([]int32, n)}
	for j := range n {
		if m.Type[j] == model.Integer {
			p.integers = append(p.integers, int32(j))
		}
		rows, values := p.byCol.Line(j)
		for k, i := range rows {
			against, along := m.RowLower[i], m.RowUpper[i]
			if values[k] < 0 {
				against, along = along, against
			}
			if !math.IsInf(against, 0) {
				p.downLocks[j]++
			}
			if !math.IsInf(along, 0) {
				p.upLocks[j]++
			}
		}
	}
	p.mixed = len(p.integers) < n
	return p
}

// Locks gives each column's locks by direction. Read only.
func (p *problem) Locks() (down, up []int32) { return p.downLocks, p.upLocks }

// ColumnLength counts the rows that contain a column.
func (p *problem) ColumnLength(col int32) int { return int(p.byCol.Start[col+1] - p.byCol.Start[col]) }

func (p *problem) locks(col int32, up bool) int32 {
	if up {
		return p.upLocks[col]
	}
	return p.downLocks[col]
}

// rowTol is the violation that heuristics allow a row. It is well within the checker's, to leave room for drift.
const rowTol = model.FeasibilityTol / 2

// violation is the distance of an activity from the sides of row i, or 0 if that is within rowTol.
func (p *problem) violation(i int32, activity float64) float64 {
	if excess := activity - p.model.RowUpper[i]; excess > rowTol {
		return excess
	}
	if lack := p.model.RowLower[i] - activity; lack > rowTol {
		return lack
	}
	return 0
}
