package presolve

import (
	"cmp"
	"slices"

	"github.com/branchwork/branchwork/solver/clique"
	"github.com/branchwork/branchwork/solver/model"
)

// remember keeps the consequences of a literal that no single row shows. Each list is limited to the size of the
// model, so that it cannot outweigh the rows in propagation.
func (p *problem) remember(cause clique.Literal, outcome []columnChange) {
	p.meter.Add(6 * len(outcome))
	for _, change := range outcome {
		j := change.col
		if p.binary(j) {
			if !change.direct && len(p.conflicts) < p.loadedSize {
				excluded := clique.Of(j, change.upper == 0)
				p.conflicts = append(p.conflicts, [2]clique.Literal{min(cause, excluded), max(cause, excluded)})
			}
			continue
		}
		if change.direct && p.sharePair(j, cause.Col()) || len(p.implications) >= p.loadedSize {
			continue
		}
		if change.lower > p.lower[j] {
			p.implications = append(p.implications, clique.Implication{If: cause, Col: int32(j), Bound: change.lower})
		}
		if change.upper < p.upper[j] {
			p.implications = append(p.implications, clique.Implication{If: cause, Col: int32(j), Upper: true, Bound: change.upper})
		}
	}
}

// sharePair reports whether columns j and y are all of some row.
func (p *problem) sharePair(j, y int) bool {
	for partner := range p.partners(j) {
		if partner == y {
			return true
		}
	}
	return false
}

// informative reports whether an implication still leads from a binary column to a tighter bound on another kind.
func (p *problem) informative(implied clique.Implication) bool {
	j := int(implied.Col)
	if !p.binary(implied.If.Col()) || p.cols.removed[j] || p.binary(j) {
		return false
	}
	if implied.Upper {
		return implied.Bound < p.upper[j]-model.FeasibilityTol
	}
	return implied.Bound > p.lower[j]+model.FeasibilityTol
}

// pruneFindings sorts the conflicts and implications, and drops those that are repeated or out of date.
func (p *problem) pruneFindings() {
	p.conflicts = slices.DeleteFunc(p.conflicts, func(pair [2]clique.Literal) bool {
		return !p.binary(pair[0].Col()) || !p.binary(pair[1].Col())
	})
	slices.SortFunc(p.conflicts, func(a, b [2]clique.Literal) int { return int(cmp.Or(a[0]-b[0], a[1]-b[1])) })
	p.conflicts = slices.Compact(p.conflicts)

	p.implications = slices.DeleteFunc(p.implications, func(implied clique.Implication) bool { return !p.informative(implied) })
	slices.SortFunc(p.implications, func(a, b clique.Implication) int {
		if order := cmp.Compare(subject(a), subject(b)); order != 0 {
			return order
		}
		if a.Upper {
			return cmp.Compare(a.Bound, b.Bound)
		}
		return cmp.Compare(b.Bound, a.Bound)
	})
	p.implications = slices.CompactFunc(p.implications, func(a, b clique.Implication) bool { return subject(a) == subject(b) })
	p.meter.Add(100 * (len(p.conflicts) + len(p.implications)))
}

// subject orders implications by literal, column and kind of bound.
func subject(implied clique.Implication) int64 {
	key := int64(implied.If)<<32 | int64(implied.Col)<<1
	if implied.Upper {
		key++
	}
	return key
}

// conflictCliques presents the conflicts as cliques that alias them.
func (p *problem) conflictCliques() [][]clique.Literal {
	cliques := make([][]clique.Literal, len(p.conflicts))
	for k := range p.conflicts {
		cliques[k] = p.conflicts[k][:]
	}
	return cliques
}
