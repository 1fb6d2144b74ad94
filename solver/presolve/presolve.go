// Package presolve turns a model into a smaller and tighter one with the same optimal value.
//
// Every reduction keeps two promises. Each feasible point of the reduced model extends to a feasible point of the
// original with the same objective (Result.Postsolve). Each feasible point of the original can be moved to one of the
// reduced model that is no worse (Result.Forward). Primal reductions need no move; dual ones record the move that
// proves them.
//
// The techniques follow Achterberg, Bixby, Gu, Rothberg and Weninger, "Presolve reductions in mixed integer
// programming", and Savelsbergh, "Preprocessing and probing techniques for mixed integer programming problems".
package presolve

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/work"
)

const (
	// maxPasses ends a sequence of fast passes that converges slowly.
	maxPasses = 100
	// sizePerReduction says when another round pays: the last made a reduction per this many rows and columns.
	sizePerReduction = 500
)

// Run presolves m, which it leaves unchanged. If the meter stops, the result is m without reductions.
//
// If optimum is not nil it is a feasible point of m to track; see Result.Tracked. Tracking charges no work.
func Run(m *model.Model, settings Settings, meter *work.Meter, optimum []float64) *Result {
	normal := normalize(m)
	meter.Add(6*m.NumCols() + m.NumRows())
	s := schedule{settings: settings, tracker: newTracker(normal, optimum)}
	for _, t := range techniques() {
		s.tallies = append(s.tallies, work.Tally{Name: t.name})
	}
	var result *Result
	switch {
	case hasEmptyRange(normal.Lower, normal.Upper) || hasEmptyRange(normal.RowLower, normal.RowUpper):
		result = &Result{Verdict: Infeasible}
	case settings.MaxRounds == 0:
		result = unreduced(normal, meter)
	default:
		if s.problem = load(normal, meter); s.problem != nil {
			s.run()
		}
		if meter.Stopped() {
			// Writing out the reduced model would keep the caller waiting.
			result = unreduced(normalize(m), meter)
		} else {
			result = s.problem.result()
		}
	}
	result.Tallies = s.tallies
	s.tracker.finish(result)
	return result
}

// normalize returns m as a minimisation with integer bounds rounded. The rows are shared.
func normalize(m *model.Model) *model.Model {
	normal := *m
	sign := m.Sense.Sign()
	normal.Sense, normal.Offset = model.Minimize, sign*m.Offset
	normal.Cost, normal.Type = slices.Clone(m.Cost), slices.Clone(m.Type)
	normal.Lower, normal.Upper = slices.Clone(m.Lower), slices.Clone(m.Upper)
	for j, kind := range m.Type {
		normal.Cost[j] = sign*m.Cost[j] + 0 // adding zero turns −0 into 0
		if kind != model.Continuous {
			normal.Lower[j], normal.Upper[j] = roundInward(m.Lower[j], m.Upper[j], model.IntegralityTol)
		}
	}
	return &normal
}

func hasEmptyRange(lower, upper []float64) bool {
	for k := range lower {
		if lower[k] > upper[k] || math.IsInf(lower[k], 1) || math.IsInf(upper[k], -1) {
			return true
		}
	}
	return false
}

// schedule decides which technique runs when, and for how long.
type schedule struct {
	problem  *problem
	settings Settings
	tracker  *tracker
	tallies  []work.Tally
	// seen is the count of reductions at the start of each technique's last call, plus one.
	seen [numTechniques]int
}

// run makes rounds. A round calls each slower technique once, and the fast ones after each success.
func (s *schedule) run() {
	p := s.problem
	s.tracker.check(p, "loading")
	s.settle()
	for round := int64(0); round != s.settings.MaxRounds; round++ {
		before := p.reductions
		for k, t := range techniques() {
			if t.class != fast && s.call(k, t) {
				s.settle()
			}
		}
		if (p.reductions-before)*sizePerReduction <= p.rows.count+p.cols.count {
			return
		}
	}
}

// settle repeats the fast techniques until they find nothing.
func (s *schedule) settle() {
	for range maxPasses {
		progress := false
		for k, t := range techniques() {
			if t.class == fast && s.call(k, t) {
				progress = true
			}
		}
		if !progress {
			return
		}
	}
}

// call runs technique k if it has news and work left, and reports whether it reduced anything.
func (s *schedule) call(k int, t technique) bool {
	p, tally := s.problem, &s.tallies[k]
	if !s.settings.Enabled[k] || s.seen[k] == p.reductions+1 {
		return false
	}
	before, start := p.reductions, p.meter.Used
	p.turn = t.newTurn(k, p, *tally, s.settings.Effort)
	if p.spent() {
		return false
	}
	s.seen[k] = before + 1
	t.run(p)
	tally.Record(p.meter.Used-start, p.reductions-before)
	s.tracker.check(p, t.name)
	return p.reductions > before
}
