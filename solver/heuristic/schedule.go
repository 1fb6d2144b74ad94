package heuristic

// The schedule gives heuristics a share of the search's work. While that account is in credit, the heuristic that has had
// least for its weight runs next. Success raises a heuristic's weight, and a long time without any lowers the share.

import "math"

const (
	// The account opens as if the search had already done openingRoots times the root's work, and openingWork more.
	openingRoots = 20.0
	openingWork  = 1e8
	// The rate is the effort setting times a factor between these two, which falls as the incumbent ages.
	staleRate = 0.4
	freshRate = 1.5

	// One call may use so many times the root's work, and such a share of the search's.
	diveRoots     = 2.0
	diveShare     = 0.01
	subSolveRoots = 2.0
	subSolveShare = 0.02
	subSolveWork  = 1e7
	walkRoots     = 0.5
	walkShare     = 0.01
)

// schedule is the state of the account. It carries over a restart.
type schedule struct {
	// born is the meter's reading at the start, and rootWork what the search had used by its first LP solution.
	born, rootWork int64
	// spent is all work that the schedule has used, and searched the search's own work at the last look.
	spent, searched int64
	credit          float64
	// improvedAt is the search's work when the incumbent last changed, and cutoff the domain's since then.
	improvedAt int64
	cutoff     float64
	// charged is each heuristic's work, discounted by its successes.
	charged, successes [numHeuristics]float64
}

// Open runs the heuristics that need no further LP, if it is the first to see an LP solution of the model. It reports
// whether the incumbent improved.
func (s *Set) Open(h Host) bool {
	if s.root.x != nil || !s.Due(h, 0) {
		return false
	}
	return s.runWhileInCredit(h, 0, walking)
}

// Due settles the account at a node, and reports whether RunDue has anything to spend.
func (s *Set) Due(h Host, depth int) bool {
	if s.settings.Effort == 0 || len(s.integers) == 0 {
		return false
	}
	searched := h.Meter.Used - s.born - s.spent
	if s.rootWork == 0 {
		s.rootWork, s.searched = searched, searched
		s.credit = s.settings.Effort * (openingRoots*float64(searched) + openingWork)
		if s.settings.nested {
			s.credit = float64(searched) / 2
		}
	}
	if depth == 0 || s.root.x == nil {
		s.noteRoot(h)
	}
	s.credit += s.share(h) * float64(searched-s.searched)
	s.searched = searched
	return s.credit > 0 || h.Domain.Cutoff() < s.cutoff
}

// RunDue runs heuristics at a node while the account is in credit, and reports whether the incumbent improved.
func (s *Set) RunDue(h Host, depth int) bool { return s.runWhileInCredit(h, depth, subSolving) }

// runWhileInCredit considers the kinds up to last. Each heuristic runs once, and again after every improvement.
func (s *Set) runWhileInCredit(h Host, depth int, last kind) bool {
	improved := s.polishIncumbent(h, depth)
	var tried [numHeuristics]bool
	for s.credit > 0 && !h.Meter.Stopped() && !h.Domain.Failed() && h.LP.Objective() <= h.Domain.Cutoff() {
		next, least := -1, math.Inf(1)
		for k := range s.heuristics {
			e := &s.heuristics[k]
			if e.kind <= last && !tried[k] && s.charged[k] < least*e.weight && s.allowed(h, k, depth) {
				next, least = k, s.charged[k]/e.weight
			}
		}
		if next < 0 {
			break
		}
		tried[next] = true
		if s.spend(h, next) {
			improved, tried[next] = true, s.heuristics[next].kind == quick
			s.polishIncumbent(h, depth)
		}
	}
	return improved
}

// share is the present rate of the account.
func (s *Set) share(h Host) float64 {
	if math.IsInf(h.Domain.Cutoff(), 1) {
		return 3 * s.settings.Effort
	}
	return s.settings.Effort * clamp(4*float64(s.improvedAt+s.rootWork)/float64(s.searched+1), staleRate, freshRate)
}

func (s *Set) allowed(h Host, k, depth int) bool {
	frequency, e := s.settings.Frequency[k], &s.heuristics[k]
	switch {
	case frequency < 0, frequency == 0 && depth > 0, frequency > 0 && int64(depth)%frequency != 0:
		return false
	case e.kind == jumping || e.kind == pumping:
		return math.IsInf(h.Domain.Cutoff(), 1)
	case e.kind == walking:
		return !s.mixed
	}
	return len(h.Pool.Solutions()) >= e.solutions
}

// effort is the limit for one call. It grows with the search, so that long solves get deep calls.
func (s *Set) effort(k int) int64 {
	root, searched := float64(s.rootWork), float64(s.searched)
	switch s.heuristics[k].kind {
	case dives, pumping, polishing:
		return int64(diveRoots*root + diveShare*searched + 1e6)
	case subSolving:
		return int64(subSolveRoots*root + subSolveShare*searched + subSolveWork)
	case walking:
		return int64(walkRoots*root+walkShare*searched) + 500*int64(len(s.integers))
	default:
		return int64(root/4 + searched/200 + 1e5)
	}
}

func (s *Set) spend(h Host, k int) bool {
	result := s.call(h, k, s.effort(k))
	if result.Improved {
		s.successes[k]++
	}
	s.spent += result.Work
	s.credit -= float64(result.Work)
	s.charged[k] += float64(result.Work+1000) / (1 + s.successes[k])
	return result.Improved
}

// polishIncumbent runs the polishing heuristics if the incumbent is new to them.
func (s *Set) polishIncumbent(h Host, depth int) (improved bool) {
	if h.Domain.Cutoff() >= s.cutoff {
		return false
	}
	for k := range s.heuristics {
		if s.heuristics[k].kind == polishing && s.allowed(h, k, depth) && s.spend(h, k) {
			improved = true
		}
	}
	s.cutoff, s.improvedAt = h.Domain.Cutoff(), s.searched
	return improved
}
