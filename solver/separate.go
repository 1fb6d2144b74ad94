package solver

import (
	"fmt"
	"slices"

	"github.com/branchwork/branchwork/solver/cut"
	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/work"
)

// cutDecisions are the kinds of decision that choose among a round's candidates.
const cutDecisions = RootCutSelection | TreeCutSelection | GomoryCut

// cutRound is a round between its two phases. Its slices are never written, so clones share them.
type cutRound struct {
	offered []cut.Candidate
	limit   cut.Limit
	// order is the answer. It is the built-in rule's until an agent gives another.
	order []int32
}

// separate looks for cuts at a fractional LP solution, if the engine expects a round to pay.
func (s *Solver) separate() phase {
	if !s.params.Cuts.Enabled {
		return improving
	}
	if !s.lp.Solved() {
		return relaxing
	}
	node, kind := cut.Node{ID: s.node.ID, Depth: s.node.Depth(), Cutoff: s.domain.Cutoff(), Fractional: s.fractional}, RootCutSelection
	if parent := s.node.Parent; parent != nil {
		node.ParentID, node.ParentObjective, kind = parent.ID, parent.Objective, TreeCutSelection
	}
	plan, due := s.cuts.Next(s.lp, node, s.meter)
	switch {
	case due:
		return s.offerCuts(kind, s.cuts.Generate(s.cutPoint(), plan.Effort, s.meter), plan.Limit)
	case s.cuts.Tidy(s.lp):
		return relaxing
	}
	return improving
}

// separateGomory is a step of the pure cutting-plane loop, which takes the place of heuristics, rounds and branching.
func (s *Solver) separateGomory() phase {
	if int64(s.cuts.NumActive()) < s.params.Cuts.GomoryLoop {
		if offered := s.cuts.GenerateGomory(s.cutPoint(), s.meter); len(offered) > 0 {
			return s.offerCuts(GomoryCut, offered, cut.Limit{Cuts: 1, Nonzeros: 1})
		}
	}
	if !s.meter.Stopped() {
		s.status = CutLimit
	}
	return finished
}

func (s *Solver) cutPoint() cut.Point {
	return cut.Point{LP: s.lp, Lower: s.domain.GlobalLower(), Upper: s.domain.GlobalUpper(), Incumbent: s.incumbent}
}

func (s *Solver) offerCuts(kind Decision, offered []cut.Candidate, limit cut.Limit) phase {
	s.cutRound = cutRound{offered, limit, s.cuts.Select(offered, s.params.Cuts.Weights, limit, s.meter)}
	if len(offered) > 0 && !s.meter.Stopped() {
		s.pending = s.pause & kind
	}
	return cutting
}

// applyCuts carries out the answer.
func (s *Solver) applyCuts() phase {
	round := s.cutRound
	s.cutRound = cutRound{}
	s.cuts.Apply(s.lp, round.offered, round.order)
	if len(round.order) == 0 {
		s.cuts.Judge(s.lp, s.node.ID, lp.Optimal, s.meter)
		return separating
	}
	return relaxing
}

// SelectCuts answers a decision on cuts with distinct positions in View.Cuts. The LP gets them in that order. A GomoryCut
// takes exactly one; elsewhere an empty list ends the node's rounds.
func (s *Solver) SelectCuts(positions []int64) error {
	switch {
	case s.pending&cutDecisions == 0:
		return fmt.Errorf("%w: no choice of cuts is pending", ErrIllegalAction)
	case s.pending == GomoryCut && len(positions) != 1:
		return fmt.Errorf("%w: the Gomory loop takes one cut, not %d", ErrIllegalAction, len(positions))
	}
	taken := make([]bool, len(s.cutRound.offered))
	var order []int32
	for _, k := range positions {
		switch {
		case k < 0 || k >= int64(len(taken)):
			return fmt.Errorf("%w: cut %d is not among the %d candidates", ErrIllegalAction, k, len(taken))
		case taken[k]:
			return fmt.Errorf("%w: cut %d is named twice", ErrIllegalAction, k)
		}
		taken[k], order = true, append(order, int32(k))
	}
	if !slices.Equal(order, s.cutRound.order) {
		s.cutRound.order = order
		s.cuts.Overrule()
	}
	s.answered()
	return nil
}

// Cuts is the candidates of a decision on cuts, and empty at any other. They are never written.
func (v View) Cuts() []cut.Candidate { return v.s.cutRound.offered }

// CutChoice is what the hybrid rule with these weights selects among Cuts. With the weights of the parameters it is the
// default answer.
func (v View) CutChoice(weights cut.Weights) (positions []int64) {
	for _, k := range v.s.cuts.Select(v.Cuts(), weights, v.s.cutRound.limit, new(work.Meter)) {
		positions = append(positions, int64(k))
	}
	return positions
}

// CutGains sets gains[k] to the rise of the LP's value if Cuts()[k] alone is added. A cut that closes the node gains as
// much as an empty child in strong branching.
func (v View) CutGains(gains []float64, monitor Monitor) error {
	p, ceiling := v.s.lookAhead(monitor), v.s.gainCeiling()
	var before lp.Snapshot
	p.Save(&before)
	for k, c := range v.Cuts() {
		p.AddRow(c.Row())
		reached := v.Objective()
		switch p.Solve(lp.NoLimits) {
		case lp.Optimal:
			reached = p.Objective()
		case lp.Infeasible:
			reached = ceiling
		case lp.Stopped:
			return ErrInterrupted
		default:
		}
		gains[k] = max(min(reached, ceiling, model.Infinity)-v.Objective(), 0)
		p.Restore(&before)
	}
	return nil
}
