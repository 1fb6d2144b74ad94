package domain

import (
	"math"

	"github.com/branchwork/branchwork/solver/model"
)

// cause is the kind of reason behind a bound.
type cause uint8

const (
	byDecision cause = iota
	byCaller         // proved elsewhere, for the local box
	byGlobal         // proved elsewhere, for the global box
	byRow            // index: the row
	byNogood         // index: the nogood
	byClique         // index: the position of the literal that became true
)

type reason struct {
	index int32
	cause cause
}

// entry raises the bound of a side from old to value.
type entry struct {
	value, old float64
	side       int32
	// previous is the position of the side's entry before this one, or none.
	previous int32
	reason
}

func (e *entry) literal() literal { return literal{e.side, e.value} }

// lateBound is a global bound that the first at entries of the trail imply. at ascends along Domain.late.
type lateBound struct {
	literal
	at int
}

// entryWork is the cost of making one entry and of undoing it.
const entryWork = 16

// Mark is a state to which Undo can return.
type Mark struct {
	// Of the first length entries, those from applied on still awaited propagation, and will again after Undo.
	length, applied int32
}

// Mark names the current state. Take a new one after Undo and Propagate: it spares putting the same global bounds back again.
func (d *Domain) Mark() Mark { return Mark{int32(len(d.trail)), int32(d.applied)} }

// Decide assumes a bound, as branching and diving do. It reports false if the domain has failed.
func (d *Domain) Decide(c Change) bool { return d.impose(d.rounded(c), reason{cause: byDecision}) }

// Tighten applies a bound that the caller has proved for the local box. It reports false if the domain has failed.
func (d *Domain) Tighten(c Change) bool { return d.impose(d.rounded(c), reason{cause: byCaller}) }

// TightenGlobal applies a bound that the caller has proved for the whole tree. It may come at any depth and survives
// Undo. It reports false if the local domain has failed.
func (d *Domain) TightenGlobal(c Change) bool {
	d.imposeGlobal(d.rounded(c))
	return !d.failed
}

// AppendChanges appends the bounds set since the mark, oldest first, leaving out those that a later or a global one
// implies. With deduced false it also leaves out what Propagate found, and would find again.
func (d *Domain) AppendChanges(changes []Change, since Mark, deduced bool) []Change {
	for at := int(since.length); at < len(d.trail); at++ {
		e := &d.trail[at]
		wanted := e.cause <= byCaller
		if deduced {
			wanted = int(d.latest[e.side]) == at
		}
		if wanted && e.value > d.global[e.side] {
			changes = append(changes, e.literal().change())
		}
	}
	d.meter.Add(3 * max(len(d.trail)-int(since.length), 0))
	return changes
}

// Undo returns to the state of the mark, except that global bounds stay. The domain has failed afterwards only if those
// contradict it.
func (d *Domain) Undo(mark Mark) {
	to := min(max(int(mark.length), d.settled), len(d.trail))
	d.undoMargins(min(max(int(mark.applied), d.quiet), to))
	for at := len(d.trail) - 1; at >= to; at-- {
		e := &d.trail[at]
		d.latest[e.side] = e.previous
		d.setBound(e.side, e.old)
	}
	d.trail = d.trail[:to]
	d.tracker.undo(to)
	d.nogoods.recheck = true
	d.failed = d.exhausted

	first := len(d.late)
	for first > 0 && d.late[first-1].at > to {
		first--
	}
	d.applyLate(first)
}

// rounded is c as a literal, whose value is whole if the column is an integer.
func (d *Domain) rounded(c Change) literal {
	l := c.literal()
	if d.integer[c.Col] {
		l.value = math.Ceil(l.value - model.IntegralityTol)
	}
	return l
}

// fit moves a continuous bound that passes the opposite one, within the tolerance, onto it. It reports whether the two
// then agree.
func (d *Domain) fit(l *literal, bounds []float64) bool {
	most := -bounds[l.side^1]
	if l.value <= most {
		return true
	}
	if d.integer[l.side>>1] || l.value > most+tolerance(most) {
		return false
	}
	l.value = most
	return true
}

// impose applies a bound that may be redundant or contradictory.
func (d *Domain) impose(l literal, why reason) bool {
	switch {
	case d.failed:
	case !d.fit(&l, d.bound):
		d.failed = true
		if why.cause != byDecision {
			d.checkFailure(why)
		}
	case !d.holds(l):
		d.push(l, why)
	}
	return !d.failed
}

func (d *Domain) imposeGlobal(l literal) {
	if l.value <= d.global[l.side] {
		return
	}
	d.checkGlobal(l)
	if !d.fit(&l, d.global) {
		d.failed, d.exhausted = true, true
		return
	}
	d.setGlobal(l)
	d.late = append(d.late, lateBound{literal: l})
	d.applyLate(len(d.late) - 1)
}

// applyLate puts the late bounds from first onwards on the trail.
func (d *Domain) applyLate(first int) {
	for k := first; k < len(d.late); k++ {
		b := &d.late[k]
		b.at = math.MaxInt
		if d.impose(b.literal, reason{cause: byGlobal}) {
			b.at = len(d.trail)
		}
	}
	d.meter.Add(4 * (len(d.late) - first))
	if !d.failed && d.settled == len(d.trail) {
		d.late = d.late[:0]
	}
}

// push applies a bound that tightens the box and leaves it non-empty.
func (d *Domain) push(l literal, why reason) {
	at := len(d.trail)
	if d.tracker.point != nil {
		d.checkPush(l, why)
	}
	d.trail = append(d.trail, entry{l.value, d.bound[l.side], l.side, d.latest[l.side], why})
	d.latest[l.side] = int32(at)
	d.setBound(l.side, l.value)
	d.meter.Add(entryWork)
	// What follows from global bounds alone is global.
	if d.settled == at && why.cause >= byGlobal {
		d.settled++
		if l.value > d.global[l.side] {
			d.setGlobal(l)
		}
	}
}

func (d *Domain) setBound(side int32, value float64) {
	j := side >> 1
	d.bound[side] = value
	d.lower[j], d.upper[j] = d.bound[2*j]+0, 0-d.bound[2*j+1]
	d.touch(j)
}

func (d *Domain) touch(j int32) {
	if !d.dirty[j] {
		d.dirty[j] = true
		d.dirtyCols = append(d.dirtyCols, j)
	}
}

func (d *Domain) setGlobal(l literal) {
	j := l.side >> 1
	d.global[l.side] = l.value
	d.globalLower[j], d.globalUpper[j] = d.global[2*j]+0, 0-d.global[2*j+1]
}

// before is the position of the side's last entry ahead of the given position, or none.
func (d *Domain) before(side int32, position int) int32 {
	at := d.latest[side]
	for int(at) >= position {
		at = d.trail[at].previous
	}
	return at
}
