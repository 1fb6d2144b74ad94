package cut

// Clique cuts: Σ literals ≤ 1 over literals that exclude each other pairwise. A short branch and bound looks for the
// heaviest clique through each fractional literal, with LP values as weights. A violated clique is then made maximal.

import (
	"math/bits"
	"slices"

	"github.com/branchwork/branchwork/solver/clique"
	"github.com/branchwork/branchwork/solver/model"
)

const (
	// maxCliqueVertices bounds the adjacency matrix, which holds the heaviest fractional literals.
	maxCliqueVertices = 1024
	// cliqueSearchNodes bounds the backtracking from one literal.
	cliqueSearchNodes = 32
	// minCliqueViolation keeps out cliques that would hardly move the solution.
	minCliqueViolation = 0.02
)

// bitset is a set of small integers.
type bitset []uint64

func wordsFor(size int) int     { return (size + 63) / 64 }
func (s bitset) has(k int) bool { return s[k>>6]>>(k&63)&1 == 1 }
func (s bitset) set(k int)      { s[k>>6] |= 1 << (k & 63) }
func (s bitset) toggle(k int)   { s[k>>6] ^= 1 << (k & 63) }

// each yields the members in ascending order.
func (s bitset) each(yield func(int) bool) {
	for w, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(w<<6 + bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}

// conflictGraph has the fractional literals as vertices, by falling weight.
type conflictGraph struct {
	vertices []ranked
	words    int
	adjacent bitset
	// incidences pair a clique of the table with a vertex in it.
	unsorted, incidences []incidence
	start                []int32

	// levels holds the candidates at each depth of the search.
	levels        bitset
	current, best []int32
	bestWeight    float64
	nodesLeft     int
	covered       bitset

	members, common []clique.Literal
	// marked is all false between uses.
	marked []bool
}

type incidence struct{ clique, vertex int32 }

func (g *conflictGraph) weight(v int) float64    { return -g.vertices[v].key }
func (g *conflictGraph) neighbours(v int) bitset { return g.adjacent[v*g.words : (v+1)*g.words] }

func (g *conflictGraph) level(depth int) bitset { return g.levels[depth*g.words : (depth+1)*g.words] }

func (r *round) separateCliques() {
	if r.cliques == nil || r.cliques.Len() == 0 {
		return
	}
	r.buildConflictGraph()
	g := &r.conflicts
	g.covered = zeroed(g.covered, g.words)
	g.levels = atLeast(g.levels, (len(g.vertices)+2)*g.words)
	for v := range g.vertices {
		if g.covered.has(v) {
			continue
		}
		if r.budget.Spent() {
			return
		}
		g.current, g.best = append(g.current[:0], int32(v)), g.best[:0]
		g.bestWeight, g.nodesLeft = 1+minCliqueViolation, cliqueSearchNodes
		copy(g.level(1), g.neighbours(v))
		r.growClique(g.weight(v))
		if len(g.best) > 0 {
			r.emitClique()
		}
	}
}

func (r *round) buildConflictGraph() {
	g := &r.conflicts
	g.vertices, g.unsorted = g.vertices[:0], g.unsorted[:0]
	for _, j := range r.integers {
		if fractionality(r.x[j]) <= model.IntegralityTol {
			continue
		}
		for _, l := range [2]clique.Literal{clique.Of(int(j), true), clique.Of(int(j), false)} {
			if len(r.cliques.CliquesOf(l)) > 0 {
				g.vertices = append(g.vertices, ranked{-l.Value(r.x), int32(l)})
			}
		}
	}
	sortRanked(g.vertices, r.budget.Meter)
	g.vertices = g.vertices[:min(len(g.vertices), maxCliqueVertices)]
	for v, vertex := range g.vertices {
		for _, k := range r.cliques.CliquesOf(clique.Literal(vertex.item)) {
			g.unsorted = append(g.unsorted, incidence{k, int32(v)})
		}
	}
	g.incidences, g.start = groupBy(g.incidences, g.start, g.unsorted, r.cliques.Len(), func(i *incidence) int32 { return i.clique })
	g.words = wordsFor(len(g.vertices))
	g.adjacent = zeroed(g.adjacent, len(g.vertices)*g.words)
	r.budget.Add(3*len(r.integers) + r.cliques.Len() + 12*len(g.unsorted) + len(g.adjacent))
	for _, own := range g.unsorted {
		others, row := g.incidences[g.start[own.clique]:g.start[own.clique+1]], g.neighbours(int(own.vertex))
		for _, other := range others {
			if other.vertex != own.vertex {
				row.set(int(other.vertex))
			}
		}
		if r.budget.Add(2 * len(others)); r.budget.Stopped() {
			return
		}
	}
}

// growClique extends the current clique, of the given weight, by the candidates of its level, heaviest first.
func (r *round) growClique(weight float64) {
	g := &r.conflicts
	depth := len(g.current)
	candidates, next := g.level(depth), g.level(depth+1)
	reach, count := weight, 0
	for v := range candidates.each {
		reach += g.weight(v)
		count++
	}
	r.budget.Add(15 + 3*g.words + 3*count)
	if count == 0 {
		if g.nodesLeft--; weight > g.bestWeight {
			g.best, g.bestWeight = append(g.best[:0], g.current...), weight
		}
		return
	}
	for v := range candidates.each {
		if reach <= g.bestWeight || g.nodesLeft <= 0 {
			break
		}
		for w, word := range g.neighbours(v) {
			next[w] = candidates[w] & word
		}
		g.current = append(g.current, int32(v))
		r.growClique(weight + g.weight(v))
		g.current = g.current[:depth]
		candidates.toggle(v)
		reach -= g.weight(v)
	}
	g.nodesLeft--
}

// emitClique makes the best clique maximal and offers it.
func (r *round) emitClique() {
	g := &r.conflicts
	g.members = g.members[:0]
	for _, v := range g.best {
		g.covered.set(int(v))
		g.members = append(g.members, clique.Literal(g.vertices[v].item))
	}
	g.marked = atLeast(g.marked, 2*r.NumCols())
	g.common = g.common[:0]
	for _, k := range r.cliques.CliquesOf(g.members[0]) {
		for _, l := range r.cliques.Clique(int(k)) {
			if !g.marked[l] && l != g.members[0] && r.Lower[l.Col()] != r.Upper[l.Col()] {
				g.marked[l], g.common = true, append(g.common, l)
			}
		}
		r.budget.Add(5 + 3*len(r.cliques.Clique(int(k))))
	}
	for _, l := range g.common {
		g.marked[l] = false
	}
	for _, l := range g.members[1:] {
		r.keepNeighboursOf(l)
	}
	for len(g.common) > 0 && len(g.members) < r.effort.MaxLength && !r.budget.Spent() {
		l := g.common[0]
		g.members = append(g.members, l)
		r.keepNeighboursOf(l)
	}
	r.startDraft(1)
	for _, l := range g.members {
		if l.Complemented() {
			r.draft.sum.add(int32(l.Col()), -1, 1)
			r.draft.rhs.add(-1, 1)
		} else {
			r.draft.sum.add(int32(l.Col()), 1, 1)
		}
	}
	r.finishDraft()
}

// keepNeighboursOf narrows the common neighbours to those that share a clique with the literal.
func (r *round) keepNeighboursOf(member clique.Literal) {
	g := &r.conflicts
	g.marked = atLeast(g.marked, r.cliques.Len())
	own := r.cliques.CliquesOf(member)
	for _, k := range own {
		g.marked[k] = true
	}
	steps := 0
	g.common = slices.DeleteFunc(g.common, func(l clique.Literal) bool {
		for _, k := range r.cliques.CliquesOf(l) {
			if steps++; g.marked[k] {
				return l == member
			}
		}
		return true
	})
	for _, k := range own {
		g.marked[k] = false
	}
	r.budget.Add(10 + 2*len(own) + 2*steps + 5*len(g.common))
}
