package tree

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/param"
)

// The node selection rules.
const (
	Estimate   = "estimate"
	BestBound  = "bfs"
	DepthFirst = "dfs"
)

// Settings are the parameters of node selection.
type Settings struct {
	Rule string
	// PlungeQuotient is the share of the gap that a plunge's estimates may cover.
	PlungeQuotient float64
	// BestBoundFrequency is the number of plunges after which one starts from the best bound.
	BestBoundFrequency int64
}

// Declare lists the settings.
func (s *Settings) Declare(t *param.Table) {
	t.Choice(&s.Rule, "nodeselection/rule", []string{Estimate, BestBound, DepthFirst},
		"best estimate with plunging, best bound, or depth first")
	t.Float(&s.PlungeQuotient, "nodeselection/estimate/maxplungequot", 0.5, 0, math.Inf(1),
		"a plunge goes on while the node's bound is within this share of the gap")
	t.Int(&s.BestBoundFrequency, "nodeselection/estimate/bestnodefreq", 10, 0, math.MaxInt64,
		"every so many plunges start from the best bound; 0: never")
}

// Selector is the built-in choice of the next node. The zero value is ready.
type Selector struct {
	// recent lists the nodes opened lately, newest and preferred last. Some may have been taken since.
	recent  []opened
	plunges int64
}

type opened struct {
	slot Slot
	id   int64
}

// Opened tells of a new node. Of a node's children, the preferred one comes last.
func (s *Selector) Opened(slot Slot, n *Node) { s.recent = append(s.recent, opened{slot, n.ID}) }

// newest returns the index in recent of the last node that is still open, or -1.
func (s *Selector) newest(q *Queue) int {
	at := len(s.recent) - 1
	for ; at >= 0; at-- {
		if n := q.At(s.recent[at].slot); n != nil && n.ID == s.recent[at].id {
			break
		}
	}
	return at
}

// Choose returns the node to solve after the given one, and changes nothing. The queue must not be empty.
func (s *Selector) Choose(q *Queue, settings Settings, last *Node, cutoff float64) Slot {
	if settings.Rule == BestBound {
		return q.BestBound()
	}
	if at := s.newest(q); at >= 0 {
		slot := s.recent[at].slot
		n := q.At(slot)
		near := n.Parent == last.Parent || n.Parent.ID == last.ID
		if settings.Rule == DepthFirst || (near && !(n.Bound > q.Bound()+settings.PlungeQuotient*(cutoff-q.Bound()))) {
			return slot
		}
	}
	if every := settings.BestBoundFrequency; every > 0 && s.plunges%every == every-1 {
		return q.BestBound()
	}
	return q.BestEstimate()
}

// Taken tells which node follows the last one, whoever chose it. It must have left the queue.
func (s *Selector) Taken(q *Queue, settings Settings, last, next *Node) {
	if next.Parent != last.Parent && next.Parent.ID != last.ID {
		s.plunges++
		if settings.Rule != DepthFirst {
			s.recent = s.recent[:0]
		}
	}
	s.recent = s.recent[:s.newest(q)+1]
}

// Clone returns an independent copy.
func (s *Selector) Clone() Selector { return Selector{slices.Clone(s.recent), s.plunges} }
