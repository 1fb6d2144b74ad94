package presolve

import (
	"math"

	"github.com/branchwork/branchwork/solver/clique"
)

// packingLiterals appends the literals of row i to an empty list if sign·row ≤ side is a set packing constraint.
func (p *problem) packingLiterals(i int, sign float64, literals []clique.Literal) []clique.Literal {
	if p.rows.size(i) < 2 || p.side(i, sign)+p.activity[i].most(-sign) != 1 {
		return literals
	}
	cols, values := p.row(i)
	for k, j := range cols {
		if math.Abs(values[k]) != 1 || !p.binary(int(j)) {
			return literals[:0]
		}
		literals = append(literals, clique.Of(int(j), sign*values[k] > 0))
	}
	return literals
}

// falseValue is the value of the literal's column that makes it false.
func falseValue(l clique.Literal) float64 {
	if l.Complemented() {
		return 1
	}
	return 0
}

// truthward is the direction in which the literal's column makes it true.
func truthward(l clique.Literal) float64 { return 1 - 2*falseValue(l) }

// packingSigns gives each row the sign under which it is a set packing constraint, or zero.
func (p *problem) packingSigns() []float64 {
	signs := make([]float64, len(p.rowLower))
	var literals []clique.Literal
	for i := range p.all(&p.rows) {
		for _, sign := range directions() {
			if literals = p.packingLiterals(i, sign, literals[:0]); len(literals) > 0 {
				signs[i] = sign
			}
		}
	}
	return signs
}
