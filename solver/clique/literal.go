// Package clique records which binary literals exclude each other. A clique is a set of literals of which at most one
// is true.
package clique

// Literal is a binary column x or its complement 1−x: twice the column, plus one if complemented.
type Literal int32

// Of is the literal that is true when the column takes the given value, 1 if one is set and 0 otherwise.
func Of(col int, one bool) Literal {
	if one {
		return Literal(2 * col)
	}
	return Literal(2*col + 1)
}

// Col is the literal's column.
func (l Literal) Col() int { return int(l >> 1) }

// Complemented reports whether the literal is 1−x.
func (l Literal) Complemented() bool { return l&1 == 1 }

// Not is the opposite literal.
func (l Literal) Not() Literal { return l ^ 1 }

// Value is the literal's value at the point x.
func (l Literal) Value(x []float64) float64 {
	if l.Complemented() {
		return 1 - x[l.Col()]
	}
	return x[l.Col()]
}
