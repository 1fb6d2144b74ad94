package domain

// Propagation by activity. In Σ w·y ≤ b, let slack = b − Σ w·lower(y). Then y_k ≤ lower(y_k) + slack/w_k.
//
// Each row keeps a margin: how far its slack may still fall before one of those bounds is worth applying. A bound change
// only lowers margins, and a row is scanned when its margin turns negative. The scan sums the activity afresh, so drift
// in a margin can delay a deduction but never make a wrong one.

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
)

const (
	// huge is the magnitude from which a bound is treated as infinite: sums with it would lose the tolerance.
	huge = 1e9
	// roundoff bounds the relative error of an activity.
	roundoff = 1e-14
	// A continuous bound must gain this share of its range, and at least leastProgress. Smaller steps can go on forever.
	continuousProgress = 0.2
	leastProgress      = 1000 * model.FeasibilityTol
	// So must an integer with a range beyond wideRange gain integerProgress.
	integerProgress = 0.05
	wideRange       = 1000

	// objectiveSlot is the place of the objective among the added rows.
	objectiveSlot = 0
)

// rowState numbers the model's rows first, then the added ones: the objective and the proofs.
type rowState struct {
	margin []float64
	queued []bool
	// queue[head:] awaits a scan.
	queue []int32
	head  int
	// saved holds the margins that scans overwrote.
	saved []savedMargin

	added []addedRow
	// The proofs that contain a side are a list through links, from firstLink[side]. Both are nil without proofs.
	firstLink []int32
	links     []link
}

// savedMargin comes back when the trail gets shorter than at.
type savedMargin struct {
	row, at int32
	margin  float64
}

// addedRow was first scanned, as it is now, on a trail of length at. Its margin means nothing on a shorter one.
type addedRow struct {
	inequality
	at       int
	lastUsed int64
}

type link struct {
	row, next int32
	weight    float64
}

func (r *rowState) clone() rowState {
	return rowState{
		slices.Clone(r.margin), slices.Clone(r.queued), slices.Clone(r.queue), r.head, slices.Clone(r.saved),
		slices.Clone(r.added), slices.Clone(r.firstLink), slices.Clone(r.links),
	}
}

func (r *rowState) enqueue(row int32) {
	if !r.queued[row] {
		r.queued[row] = true
		r.queue = append(r.queue, row)
	}
}

func (d *Domain) initRows() {
	count := d.byRow.Lines()
	side, weight := d.byRow.Line(count - 1)
	d.rows = rowState{
		margin: make([]float64, count), queued: make([]bool, count),
		added: []addedRow{{inequality: inequality{side, weight, math.Inf(1)}}},
	}
	for row := range int32(count) {
		d.rows.enqueue(row)
	}
}

func (d *Domain) row(row int32) inequality {
	if slot := int(row) - len(d.rhs); slot >= 0 {
		return d.rows.added[slot].inequality
	}
	side, weight := d.byRow.Line(int(row))
	return inequality{side, weight, d.rhs[row]}
}

func (d *Domain) isProof(row int32) bool { return int(row) > len(d.rhs)+objectiveSlot }

func (d *Domain) rescanAdded(slot int) {
	d.rows.added[slot].at = math.MaxInt
	d.rows.enqueue(int32(len(d.rhs) + slot))
}

// step is what an entry adds to its side's bound. It is not finite if either value is huge.
func (e *entry) step() (step float64, finite bool) {
	if e.old > -huge && e.value < huge {
		return e.value - e.old, true
	}
	return 0, false
}

func (d *Domain) lowerMargins(e *entry) {
	r := &d.rows
	step, finite := e.step()
	rows, weights := d.bySide.Line(int(e.side))
	for k, row := range rows {
		r.margin[row] -= weights[k] * step
		if r.margin[row] < 0 || !finite {
			r.enqueue(row)
		}
	}
	d.meter.Add(8 + 3*len(rows))
	if r.firstLink == nil {
		return
	}
	count := 0
	for at := r.firstLink[e.side]; at != none; at = r.links[at].next {
		l := &r.links[at]
		r.margin[l.row] -= l.weight * step
		if r.margin[l.row] < 0 || !finite {
			r.enqueue(l.row)
		}
		count++
	}
	d.chargeLearning(6 * count)
}

// undoMargins gives the margins the values that they had on a trail of the given length.
func (d *Domain) undoMargins(to int) {
	r := &d.rows
	for at := len(d.trail) - 1; at >= to; at-- {
		for n := len(r.saved); n > 0 && int(r.saved[n-1].at) > at; n-- {
			r.margin[r.saved[n-1].row] = r.saved[n-1].margin
			r.saved = r.saved[:n-1]
		}
		if at >= d.applied {
			continue
		}
		e := &d.trail[at]
		step, _ := e.step()
		rows, weights := d.bySide.Line(int(e.side))
		for k, row := range rows {
			r.margin[row] += weights[k] * step
		}
		if r.firstLink != nil {
			for at := r.firstLink[e.side]; at != none; at = r.links[at].next {
				r.margin[r.links[at].row] += r.links[at].weight * step
			}
		}
	}
	d.applied = min(d.applied, to)
	for slot := range r.added {
		if r.added[slot].at > to {
			d.rescanAdded(slot)
		}
	}
	d.meter.Add(10 + len(r.added))
}

// scanNext scans the row that has waited longest, and reports whether there was one.
func (d *Domain) scanNext() bool {
	r := &d.rows
	if r.head == len(r.queue) {
		r.queue, r.head = r.queue[:0], 0
		return false
	}
	row := r.queue[r.head]
	r.head++
	if r.head > len(r.queued) { // the queue never holds more, so this keeps it short
		r.queue, r.head = r.queue[:copy(r.queue, r.queue[r.head:])], 0
	}
	r.queued[row] = false

	q, length := d.row(row), len(d.trail)
	margin := math.Inf(1)
	if !math.IsInf(q.rhs, 1) {
		margin = d.scan(q, reason{row, byRow})
		if d.isProof(row) {
			d.chargeLearning(20 + 4*len(q.side))
			d.creditDeductions(&r.added[int(row)-len(d.rhs)].lastUsed, len(d.trail)-length)
		} else {
			d.meter.Add(20 + 4*len(q.side))
		}
	}
	if slot := int(row) - len(d.rhs); slot >= 0 {
		r.added[slot].at = min(r.added[slot].at, len(d.trail))
	}
	if len(d.trail) > d.settled {
		r.saved = append(r.saved, savedMargin{row, int32(len(d.trail)), r.margin[row]})
	}
	r.margin[row] = margin
	return true
}

// scan applies what q implies and returns its new margin.
func (d *Domain) scan(q inequality, why reason) float64 {
	activity, size, open := 0.0, 0.0, none
	for k, side := range q.side {
		least := d.bound[side]
		if math.Abs(least) >= huge {
			if open != none {
				return math.Inf(1)
			}
			open = k
			continue
		}
		term := q.weight[k] * least
		activity += term
		size += math.Abs(term)
	}
	slack, tol := q.rhs-activity+roundoff*size, tolerance(q.rhs)
	if open != none {
		// Only the term without a lower bound is limited by the others.
		return slack + tol - d.limit(q.side[open], q.weight[open], 0, slack, tol, why)
	}
	if slack+tol < 0 {
		d.fail(why, literal{})
		return slack + tol
	}
	reach := 0.0
	for k, side := range q.side {
		least := d.bound[side]
		if span := q.weight[k] * (-d.bound[side^1] - least); span > reach {
			if span > slack {
				span = d.limit(side, q.weight[k], least, slack, tol, why)
			}
			if span > reach {
				reach = span
			}
		}
	}
	return slack + tol - reach
}

// limit applies y[side] ≤ base + slack/weight if that is progress. It returns the value of slack + tol below which there
// would be more.
func (d *Domain) limit(side int32, weight, base, slack, tol float64, why reason) float64 {
	integer := d.integer[side>>1]
	most := base + slack/weight
	if integer {
		most = math.Floor(base + (slack+tol)/weight + model.IntegralityTol)
	}
	worth := d.worthwhile(side)
	if most <= worth && most > -huge {
		if most = max(most, d.bound[side]); most < -d.bound[side^1] {
			d.push(literal{side ^ 1, -most}, why)
			worth = d.worthwhile(side)
		}
	}
	if integer {
		return weight * (worth + 1 - base)
	}
	return weight*(worth-base) + tol
}

// worthwhile is the largest upper bound on a side that counts as progress.
func (d *Domain) worthwhile(side int32) float64 {
	most := -d.bound[side^1]
	if most >= huge {
		return huge - 1
	}
	width := most - d.bound[side]
	if d.integer[side>>1] && width <= wideRange {
		return most - 1
	}
	scale := min(width, max(1, math.Abs(most)))
	if d.integer[side>>1] {
		return most - math.Ceil(integerProgress*scale)
	}
	return most - max(continuousProgress*scale, leastProgress)
}
