package heuristic

// The schedule gives heuristics a share of the search's work. While that account is in credit, the heuristic that has had
// least for its weight runs next. Success raises a heuristic's weight, and a long time without any lowers the share.

import "math"

// schedule is the state of the account.
type schedule struct {
	// born is the meter's reading at the start, and rootWork what the search had used on reaching the first node.
	born, rootWork int64
	// spent is all work that the schedule has used, and searched the search's own work at the last node.
	spent, searched int64
	credit          float64
	// improvedAt is the search's work when the incumbent last changed, and polished that incumbent's value.
	improvedAt int64
	polished   float64
	// charged is each heuristic's work, discounted by success.
	charged [numHeuristics]float64
}

// AtNode runs the heuristics that are due at a node of the given depth, and reports whether the incumbent improved.
func (s *Set) AtNode(h Host, depth int) bool {
	if s.settings.Effort == 0 || len(s.integers) == 0 {
		return false
	}
	searched := h.Meter.Used - s.born - s.spent
	if s.root.x == nil {
		s.rootWork, s.searched, s.polished = searched, searched, math.Inf(1)
		s.credit = s.settings.Effort * s.openingCredit()
	}
	if depth == 0 || s.root.x == nil {
		s.noteRoot(h)
	}
	s.credit += s.share(h) * float64(searched-s.searched)
	s.searched = searched

	improved := s.polishIncumbent(h, depth)
	var tried [numHeuristics]bool
	for s.credit > 0 && s.open(h) {
		k := s.next(h, depth, &tried)
		if k < 0 {
			break
		}
		tried[k] = true
		if s.spend(h, k) {
			improved = true
			s.polishIncumbent(h, depth)
		}
	}
	return improved
}

func (s *Set) openingCredit() float64 { return 5*float64(s.rootWork) + 2e7 }

// open reports whether the node can still hold a wanted solution.
func (s *Set) open(h Host) bool {
	return !h.Meter.Stopped() && !h.Domain.Failed() && h.LP.Objective() <= h.Domain.Cutoff()
}

// share is the present rate of the account.
func (s *Set) share(h Host) float64 {
	if math.IsInf(h.Domain.Cutoff(), 1) {
		return 3 * s.settings.Effort
	}
	return s.settings.Effort * clamp(4*float64(s.improvedAt+s.rootWork)/float64(s.searched+1), 0.4, 1.5)
}

func (s *Set) allowed(h Host, k, depth int) bool {
	frequency, heuristic := s.settings.Frequency[k], &s.heuristics[k]
	switch {
	case frequency < 0, frequency == 0 && depth > 0, frequency > 0 && int64(depth)%frequency != 0:
		return false
	case heuristic.kind == opening:
		return math.IsInf(h.Domain.Cutoff(), 1)
	case heuristic.kind == walking:
		return !s.mixed
	}
	return len(h.Pool.Solutions()) >= heuristic.solutions
}

// next is the allowed heuristic that has had least for its weight, or −1.
func (s *Set) next(h Host, depth int, tried *[numHeuristics]bool) int {
	next, least := -1, math.Inf(1)
	for k := range s.heuristics {
		if weight := s.heuristics[k].weight; weight > 0 && !tried[k] && s.charged[k] < least*weight && s.allowed(h, k, depth) {
			next, least = k, s.charged[k]/weight
		}
	}
	return next
}

// effort is the limit for one call. It grows with the search, so that long solves get deep calls.
func (s *Set) effort(k int) int64 {
	switch s.heuristics[k].kind {
	case dives, opening:
		return 2*s.rootWork + s.searched/100 + 1e6
	case subSolving:
		return 2*s.rootWork + s.searched/50 + 1e7
	}
	return s.rootWork/2 + s.searched/100 + 2e6
}

func (s *Set) spend(h Host, k int) bool {
	result := s.call(h, k, s.effort(k))
	s.spent += result.Work
	s.credit -= float64(result.Work)
	s.charged[k] += float64(result.Work+1000) / float64(1+s.tallies[k].Gain)
	return result.Improved
}

// polishIncumbent runs the polishing heuristics if the incumbent is new to them.
func (s *Set) polishIncumbent(h Host, depth int) (improved bool) {
	if h.Pool.Best() == nil || h.Pool.Solutions()[0].Objective >= s.polished {
		return false
	}
	for k := range s.heuristics {
		if s.heuristics[k].kind == polishing && s.allowed(h, k, depth) && s.spend(h, k) {
			improved = true
		}
	}
	s.polished, s.improvedAt = h.Pool.Solutions()[0].Objective, s.searched
	return improved
}
