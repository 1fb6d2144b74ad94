package presolve

// Let only two set packing rows lock a literal v, and let v be worth at least as much as any other literal in them,
// each of which can be made false without harm to a row. Where at most one of those rows is tight, v can replace what
// is in them. So both are equations in some optimum. If one is v + a = 1, they eliminate v and a. On a graph this is
// the folding of a vertex of degree two, or of a funnel.

import (
	"slices"

	"github.com/branchwork/branchwork/solver/clique"
)

// maxFoldRow limits the second row, since its other literals take the place of a in every row.
const maxFoldRow = 8

func fold(p *problem) {
	var three [3]int
	for j := range p.all(&p.cols) {
		for _, direction := range directions() {
			if !p.binary(j) || direction*p.cost[j] > 0 {
				continue
			}
			if rows := p.lockingRows(j, direction, three[:]); len(rows) == 2 {
				p.foldLiteral(clique.Of(j, direction == up), rows[0], rows[1])
			}
		}
	}
}

func (p *problem) foldLiteral(v clique.Literal, pair, other int) {
	if p.rows.size(pair) != 2 {
		pair, other = other, pair
	}
	if p.rows.size(pair) != 2 || p.rows.size(other) > maxFoldRow {
		return
	}
	folded := foldedLiteral{v, [2][]clique.Literal{p.rivals(v, pair), p.rivals(v, other)}}
	if len(folded.rivals[0]) == 0 || len(folded.rivals[1]) == 0 {
		return
	}
	p.history.moves = append(p.history.moves, folded)
	p.makeTight(pair)
	p.makeTight(other)
	p.eliminate(v.Col(), pair, 0, 1)
	if a := folded.rivals[0][0].Col(); p.rows.get(other, a) != 0 && p.brief(a, p.view(other).Index) {
		p.eliminate(a, other, 0, 1)
	}
}

// rivals lists the other literals of row i, if it is a set packing inequality in which v can replace each of them.
func (p *problem) rivals(v clique.Literal, i int) []clique.Literal {
	sign, oneSided := p.onlySide(i)
	if !oneSided {
		return nil
	}
	literals := slices.DeleteFunc(p.packingLiterals(i, sign, nil), func(l clique.Literal) bool { return l == v })
	for _, l := range literals {
		if truthward(l)*p.cost[l.Col()] < truthward(v)*p.cost[v.Col()] || !p.unlocked(l.Col(), -truthward(l)) {
			return nil
		}
	}
	return literals
}

// foldedLiteral lets a literal replace its rivals, unless both rows have a true one.
type foldedLiteral struct {
	literal clique.Literal
	rivals  [2][]clique.Literal
}

func (f foldedLiteral) apply(x []float64) {
	isTrue := func(l clique.Literal) bool { return l.Value(x) > 0.5 }
	if slices.ContainsFunc(f.rivals[0], isTrue) && slices.ContainsFunc(f.rivals[1], isTrue) {
		return
	}
	for _, l := range slices.Concat(f.rivals[:]...) {
		x[l.Col()] = falseValue(l)
	}
	x[f.literal.Col()] = falseValue(f.literal.Not())
}
