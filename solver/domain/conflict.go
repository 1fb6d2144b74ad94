package domain

// Conflict analysis (Achterberg, "Conflict analysis in mixed integer programming", 2007). A conflict is a set of trail
// entries that cannot all hold. Replacing an entry by those that implied it gives another conflict. That goes on, latest
// first, until one entry since the last decision remains: the first unique implication point.

import (
	"cmp"
	"math"
	"slices"
)

// scratch is working storage that means nothing between calls.
type scratch struct {
	// marked says, by position, which entries are in the conflict. It is all false between calls.
	marked []bool
	// size counts the marked entries, and recent those from position level on.
	size, recent, level int

	gains    []gain
	literals []literal
	dense    []float64
	proof    inequality
}

// gain is what the entry at a position adds to a row's least activity, over the global bound.
type gain struct {
	amount float64
	at     int32
}

// learnFromFailure analyses the failure that propagation just met.
func (d *Domain) learnFromFailure() {
	l := &d.learner
	d.creditFailure(l.failure)
	if !d.beginLearning() {
		return
	}
	switch l.failure.cause {
	case byRow:
		q := d.row(l.failure.index)
		d.markRow(q, len(d.trail), none, q.rhs+tolerance(q.rhs))
	case byNogood:
		d.markLiterals(d.literals(l.failure.index), none)
	default:
		d.mark(l.failure.index)
		d.markLiteral(l.second)
	}
	d.resolve()
}

// openConflict starts an empty conflict.
func (d *Domain) openConflict() {
	s := &d.learner.scratch
	if missing := len(d.trail) - len(s.marked); missing > 0 {
		s.marked = append(s.marked, make([]bool, missing)...)
	}
	s.size, s.recent, s.level = 0, 0, len(d.trail)-1
	for s.level > d.settled && d.trail[s.level].cause != byDecision {
		s.level--
	}
}

// mark adds an entry to the conflict, unless it holds globally.
func (d *Domain) mark(at int32) {
	s := &d.learner.scratch
	if at == none || s.marked[at] || d.trail[at].value <= d.global[d.trail[at].side] {
		return
	}
	s.marked[at] = true
	s.size++
	if int(at) >= s.level {
		s.recent++
	}
}

// markLiteral marks the entry that first made l hold.
func (d *Domain) markLiteral(l literal) {
	if l.value <= d.global[l.side] {
		return
	}
	at := d.latest[l.side]
	for d.trail[at].old >= l.value {
		at = d.trail[at].previous
	}
	d.mark(at)
}

func (d *Domain) markLiterals(literals []literal, skip int32) {
	for _, l := range literals {
		if l.side != skip {
			d.markLiteral(l)
		}
	}
	d.chargeLearning(8 * len(literals))
}

// markRow marks few entries ahead of position that lift the least activity of q, without the side skip, above target.
// If all of them together fall short, by rounding, it marks them all.
func (d *Domain) markRow(q inequality, position int, skip int32, target float64) {
	s := &d.learner.scratch
	s.gains = s.gains[:0]
	activity, size := 0.0, 0.0
	for k, side := range q.side {
		if side == skip {
			continue
		}
		least := d.global[side]
		if at := d.before(side, position); at != none && d.trail[at].value > least {
			local := d.trail[at].value
			if s.marked[at] || least <= -huge {
				d.mark(at)
				least = local
			} else {
				s.gains = append(s.gains, gain{q.weight[k] * (local - least), at})
			}
		}
		activity += q.weight[k] * least
		size += math.Abs(q.weight[k] * least)
	}
	slices.SortFunc(s.gains, func(a, b gain) int { return cmp.Or(cmp.Compare(b.amount, a.amount), int(a.at-b.at)) })
	for _, g := range s.gains {
		if activity > target+roundoff*size {
			break
		}
		activity += g.amount
		d.mark(g.at)
	}
	d.chargeLearning(20 + 5*len(q.side) + 50*len(s.gains))
}

// explain marks the entries that implied the deduction at a position.
func (d *Domain) explain(at int) {
	e := d.trail[at]
	limited := e.side ^ 1
	switch e.cause {
	case byClique:
		d.mark(e.index)
	case byNogood:
		d.markLiterals(d.literals(e.index), limited)
	default:
		// The row proved y[limited] ≤ −e.value: the other terms must leave no room for more.
		q := d.row(e.index)
		weight := q.weight[slices.Index(q.side, limited)]
		target := q.rhs + weight*e.value
		if d.integer[e.side>>1] {
			target += tolerance(q.rhs) - weight*(1-tolerance(0))
		}
		d.markRow(q, at, limited, target)
	}
}

// resolve turns the marked entries into a nogood and stores it, if it is short. Continuous bounds are explained at
// every level, because a nogood cannot negate them.
func (d *Domain) resolve() {
	s := &d.learner.scratch
	longest := d.longestNogood()
	s.literals = s.literals[:0]
	at, kept := len(d.trail)-1, 0
	for ; s.size > 0 && len(s.literals) <= longest && s.size <= 8*longest; at-- {
		if !s.marked[at] {
			continue
		}
		e, recent := &d.trail[at], at >= s.level
		several := recent && s.recent+kept > 1
		s.marked[at] = false
		s.size--
		if recent {
			s.recent--
		}
		switch {
		case e.cause >= byRow && (several || !d.integer[e.side>>1]):
			d.explain(at)
		case !slices.ContainsFunc(s.literals, func(l literal) bool { return l.side == e.side }):
			s.literals = append(s.literals, e.literal())
			if recent {
				kept++
			}
		}
	}
	d.chargeLearning(2*(len(d.trail)-at) + len(s.literals)*len(s.literals)/2)
	if s.size > 0 || len(s.literals) > longest {
		clear(s.marked[:at+1])
		return
	}
	d.storeNogood(s.literals)
}
