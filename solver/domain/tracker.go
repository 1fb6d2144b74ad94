package domain

import (
	"errors"
	"fmt"
	"slices"
)

// ErrExcluded marks a deduction that cut off the tracked solution.
var ErrExcluded = errors.New("the tracked solution was excluded")

type tracker struct {
	// point is by side, and nil if nothing is tracked.
	point     []float64
	objective float64
	// The point is inside the local box while the trail is shorter than leftAt, or if that is 0.
	leftAt int
	err    error
}

// Track makes the domain check all that it deduces, learns or is told by Tighten against a feasible point, for as long
// as that is within the cutoff. Call it before the first change.
func (d *Domain) Track(x []float64) {
	t := tracker{point: make([]float64, len(d.bound))}
	for j, value := range x {
		t.point[2*j], t.point[2*j+1] = value, -value
		t.objective += d.model.Cost[j] * value
	}
	d.tracker = t
}

// TrackingError describes the first step that wrongly excluded the tracked point. It is nil if there was none.
func (d *Domain) TrackingError() error { return d.tracker.err }

// TrackedInside reports whether a tracked point lies in the local box and within the cutoff, so that pruning is wrong.
func (d *Domain) TrackedInside() bool { return d.tracking() && d.tracker.leftAt == 0 }

func (d *Domain) tracking() bool {
	return d.tracker.point != nil && d.tracker.objective <= d.Cutoff()
}

func (t *tracker) undo(to int) {
	if to < t.leftAt {
		t.leftAt = 0
	}
}

// trackingSlack is how many tolerances the point may be off: it is only feasible within one.
const trackingSlack = 10

func (t *tracker) violates(l literal) bool {
	return t.point[l.side] < l.value-min(trackingSlack*tolerance(l.value), 0.5)
}

func (t *tracker) report(format string, args ...any) {
	if t.err == nil {
		t.err = fmt.Errorf("%w by %s", ErrExcluded, fmt.Sprintf(format, args...))
	}
}

func (d *Domain) describe(why reason) string {
	switch {
	case why.cause == byClique:
		return "a clique"
	case why.cause == byNogood && why.index < d.numClauses():
		return "a clause"
	case why.cause == byNogood:
		return "a learnt nogood"
	case why.cause != byRow:
		return "a tightening"
	case d.isProof(why.index):
		return "a dual proof"
	case int(why.index) == len(d.rhs)+objectiveSlot:
		return "the cutoff"
	}
	return "a row"
}

func (d *Domain) checkPush(l literal, why reason) {
	t := &d.tracker
	if t.leftAt != 0 || !t.violates(l) {
		return
	}
	if why.cause != byDecision && d.tracking() {
		t.report("%s that gave %+v", d.describe(why), l.change())
	}
	t.leftAt = len(d.trail) + 1
}

func (d *Domain) checkGlobal(l literal) {
	if d.tracking() && d.tracker.violates(l) {
		d.tracker.report("the global bound %+v", l.change())
	}
}

func (d *Domain) checkFailure(why reason) {
	if d.TrackedInside() {
		d.tracker.report("%s that failed", d.describe(why))
	}
}

func (d *Domain) checkNogood(literals []literal) {
	t := &d.tracker
	misses := func(l literal) bool {
		if d.integer[l.side>>1] {
			return t.violates(l)
		}
		return t.point[l.side] < l.value
	}
	if d.tracking() && !slices.ContainsFunc(literals, misses) {
		t.report("learning a nogood of %d bounds", len(literals))
	}
}

func (d *Domain) checkProof(q inequality) {
	if !d.tracking() {
		return
	}
	activity, heaviest := 0.0, 1.0
	for k, side := range q.side {
		activity += q.weight[k] * d.tracker.point[side]
		heaviest = max(heaviest, q.weight[k])
	}
	if activity > q.rhs+trackingSlack*max(tolerance(q.rhs), tolerance(heaviest)) {
		d.tracker.report("learning a dual proof that it violates by %g", activity-q.rhs)
	}
}
