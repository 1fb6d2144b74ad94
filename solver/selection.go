package solver

import (
	"fmt"

	"github.com/branchwork/branchwork/solver/tree"
)

// SelectNode answers a NodeSelection decision with the id of an open node.
func (s *Solver) SelectNode(id int64) error {
	if s.pending != NodeSelection {
		return fmt.Errorf("%w: no node selection is pending", ErrIllegalAction)
	}
	if s.next = s.open.Find(id); s.next == nil {
		return fmt.Errorf("%w: node %d is not open", ErrIllegalAction, id)
	}
	s.answered()
	return nil
}

// prepareSelection asks for the next node, if there is one.
func (s *Solver) prepareSelection() phase {
	if s.domain.Exhausted() {
		s.pruneOpen(func(*tree.Node) bool { return true })
	}
	if s.open.Len() == 0 {
		return s.conclude()
	}
	if !s.admitsNode() {
		return finished
	}
	s.next, s.pending = nil, s.pause&NodeSelection
	return entering
}

// enter moves to the agent's node or the built-in rule's.
func (s *Solver) enter() phase {
	next := s.next
	if next == nil {
		next = s.selector.Choose(&s.open, s.params.Selection, &s.node, s.domain.Cutoff())
	} else if s.open.Find(next.ID) == nil {
		return selecting // a solution from the user has pruned it
	}
	s.open.Remove(next)
	s.selector.Taken(&s.node, next)
	s.node, s.nodeDone, s.rounds = *next, false, 0
	s.count.nodes++
	s.record(&s.node, tree.Visited)
	s.meter.Add(300)

	s.fixByRootCosts()
	if !s.path.Enter(next.Parent, s.domain) {
		return s.close(tree.Infeasible)
	}
	before := s.domain.Mark()
	if !next.Branching.Decide(s.domain) {
		return s.close(tree.Infeasible)
	}
	if next.Parent.ID != s.basisOwner {
		s.lp.SetBasis(next.Basis)
	}
	s.entered, s.basisOwner = s.domain.Mark(), next.ID
	s.domain.Propagate()
	s.changes = s.domain.AppendChanges(s.changes[:0], before, true)
	s.history.AddVisit(next.Branching.Col, direction(next), next.Depth(), len(s.changes))
	return relaxing
}

// close ends the current node.
func (s *Solver) close(how tree.State) phase {
	s.nodeDone = true
	s.record(&s.node, how)
	return selecting
}

// pruneOpen drops open nodes unvisited.
func (s *Solver) pruneOpen(hopeless func(*tree.Node) bool) {
	s.meter.Add(5 * s.open.Len())
	s.open.RemoveIf(func(n *tree.Node) bool {
		drop := hopeless(n)
		if drop {
			s.record(n, tree.Pruned)
		}
		return drop
	})
}
