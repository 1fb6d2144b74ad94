package tree

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/domain"
)

// Path is the chain of splits whose bounds a domain holds, from the root down. The zero value is at the root.
type Path struct {
	steps []step
	// below is scratch.
	below []*Split
}

// step pairs a split with the domain's state after its tightenings.
type step struct {
	split *Split
	mark  domain.Mark
}

// Extend records that the node which the domain holds has been branched.
func (p *Path) Extend(split *Split, d *domain.Domain) {
	p.steps = append(p.steps, step{split, d.Mark()})
}

// Enter moves the domain to the parent of a node other than the root, by way of the nearest ancestor that it holds.
// It reports false if propagation finds that empty.
func (p *Path) Enter(parent *Split, d *domain.Domain) bool {
	p.below = p.below[:0]
	common := parent
	for ; int(common.Depth) >= len(p.steps) || p.steps[common.Depth].split != common; common = common.Parent {
		p.below = append(p.below, common)
	}
	clear(p.steps[common.Depth+1:])
	p.steps = p.steps[:common.Depth+1]
	d.Undo(p.steps[common.Depth].mark)
	if !d.Propagate() {
		return false
	}
	p.steps[common.Depth].mark = d.Mark()
	for _, split := range slices.Backward(p.below) {
		split.Branching.Decide(d)
		for _, c := range split.Tightenings {
			d.Tighten(c)
		}
		if !d.Propagate() {
			return false
		}
		p.Extend(split, d)
	}
	return true
}

// Decide assumes the branching's bounds, and reports false if the domain has failed.
func (b Branching) Decide(d *domain.Domain) bool {
	if !math.IsInf(b.Lower, 0) {
		d.Decide(domain.Change{Col: b.Col, Value: b.Lower})
	}
	if !math.IsInf(b.Upper, 0) {
		d.Decide(domain.Change{Col: b.Col, Upper: true, Value: b.Upper})
	}
	return !d.Failed()
}

// Clone returns the path of a clone of the domain.
func (p *Path) Clone() Path { return Path{steps: slices.Clone(p.steps)} }
