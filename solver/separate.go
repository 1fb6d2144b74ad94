package solver

import (
	"github.com/branchwork/branchwork/solver/cut"
	"github.com/branchwork/branchwork/solver/lp"
)

// cutRound is a round between its two phases. Its candidates are never written, so clones share them.
type cutRound struct {
	offered []cut.Candidate
	limit   cut.Limit
}

// separate looks for cuts at a fractional LP solution, if the engine expects a round to pay.
func (s *Solver) separate() phase {
	if !s.params.Cuts.Enabled {
		return improving
	}
	if !s.lp.Solved() {
		return relaxing
	}
	parent, pid := 0.0, int64(0)
	if s.node.Parent != nil {
		parent, pid = s.node.Parent.Objective, s.node.Parent.ID
	}
	plan, due := s.cuts.Next(s.lp, cut.Node{
		ID: s.node.ID, Depth: s.node.Depth(), Objective: s.lp.Objective(), Cutoff: s.domain.Cutoff(), ParentID: pid, ParentObjective: parent, Fractional: s.fractional,
	}, s.meter)
	if !due {
		return s.endSeparation()
	}
	point := cut.Point{LP: s.lp, Lower: s.domain.GlobalLower(), Upper: s.domain.GlobalUpper(), Incumbent: s.incumbent}
	s.cutRound = cutRound{s.cuts.Generate(point, plan.Effort, s.meter), plan.Limit}
	return cutting
}

// applyCuts adds the best of the round's candidates to the LP.
func (s *Solver) applyCuts() phase {
	round := s.cutRound
	s.cutRound = cutRound{}
	order := s.cuts.Select(round.offered, s.params.Cuts.Weights, round.limit, s.meter)
	if len(order) > 0 {
		s.cuts.Tidy(s.lp, true)
	}
	s.cuts.Apply(s.lp, round.offered, order)
	if len(order) > 0 {
		return relaxing
	}
	s.cuts.Judge(s.lp, lp.Optimal, s.meter)
	return separating
}

func (s *Solver) endSeparation() phase {
	if s.cuts.Tidy(s.lp, false) {
		return relaxing
	}
	return improving
}
