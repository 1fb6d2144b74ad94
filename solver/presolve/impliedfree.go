package presolve

// If the rows imply both bounds of a column, an equation can replace it and vanish with it.

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

func substituteImpliedFree(p *problem) {
	var equations []int
	for j := range p.all(&p.cols) {
		equations = equations[:0]
		rows, _ := p.col(j)
		for _, i := range rows {
			if p.equation(int(i)) && lowFill(p.rows.size(int(i)), len(rows)) {
				equations = append(equations, int(i))
			}
		}
		// A binary column is worth more to branching and cuts than its removal saves.
		if len(equations) == 0 || p.kind[j] == model.Integer && p.binary(j) ||
			!p.boundImplied(j, down, false) || !p.boundImplied(j, up, false) {
			continue
		}
		shortest := -1
		for _, i := range equations {
			if (shortest < 0 || p.rows.size(i) < p.rows.size(shortest)) && p.substitutable(j, i) {
				shortest = i
			}
		}
		if shortest >= 0 {
			p.eliminate(j, shortest, math.Inf(-1), math.Inf(1))
		}
	}
}

// maxFill is the number of nonzeros that one substitution may add to the matrix.
const maxFill = 4

// lowFill reports whether a pivot whose row and column have the given sizes keeps the matrix sparse.
func lowFill(rowSize, colSize int) bool {
	return (rowSize-1)*(colSize-1)-(rowSize+colSize-1) <= maxFill
}
