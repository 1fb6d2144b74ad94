package tree

import (
	"math"

	"github.com/branchwork/branchwork/solver/param"
)

// The node selection rules.
const (
	Estimate   = "estimate"
	BestBound  = "bfs"
	DepthFirst = "dfs"
)

// Rules lists the node selection rules, the default first.
func Rules() []string { return []string{Estimate, BestBound, DepthFirst} }

// Settings are the parameters of node selection.
type Settings struct {
	Rule string
	// PlungeQuotient is the share of the gap that a plunge's bounds may cover.
	PlungeQuotient float64
	// BestBoundFrequency is the number of plunges after which one starts from the best bound.
	BestBoundFrequency int64
}

// Declare lists the settings.
func (s *Settings) Declare(t *param.Table) {
	t.Choice(&s.Rule, "nodeselection/rule", Rules(), "best estimate with plunging, best bound, or depth first")
	t.Float(&s.PlungeQuotient, "nodeselection/estimate/maxplungequot", 0.8, 0, math.Inf(1),
		"a plunge goes on while the node's bound is within this share of the gap")
	t.Int(&s.BestBoundFrequency, "nodeselection/estimate/bestnodefreq", 10, 0, math.MaxInt64,
		"every so many plunges start from the best bound; 0: never")
}

// Selector is the built-in choice of the next node. The zero value is ready.
type Selector struct {
	// Plunges counts the jumps to a node that is neither a child nor a sibling of the last one.
	Plunges int64
	// PlungeDepth counts the nodes since the last jump.
	PlungeDepth int
}

// Near reports whether a node other than the root is a child or a sibling of another.
func (n *Node) Near(other *Node) bool { return n.Parent == other.Parent || n.Parent.ID == other.ID }

// Choose returns the node to solve after the last one. Of a node's children the preferred one has the highest id. The
// queue must not be empty.
func (s Selector) Choose(q *Queue, settings Settings, last *Node, cutoff float64) *Node {
	newest := q.Newest()
	switch every := settings.BestBoundFrequency; {
	case settings.Rule == BestBound:
		return q.BestBound()
	case settings.Rule == DepthFirst:
		return newest
	case newest.Near(last) && !(newest.Bound > q.Bound()+settings.PlungeQuotient*(cutoff-q.Bound())):
		return newest
	case every > 0 && s.Plunges%every == every-1:
		return q.BestBound()
	}
	return q.BestEstimate()
}

// Taken tells which node follows the last one, whoever chose it.
func (s *Selector) Taken(last, next *Node) {
	if s.PlungeDepth++; !next.Near(last) {
		s.Plunges, s.PlungeDepth = s.Plunges+1, 0
	}
}
