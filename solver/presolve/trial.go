package presolve

import "math"

// trial propagates an assumption through the problem's own bounds and activities, and takes it back exactly.
type trial struct {
	*problem
	// trail has one entry for each column whose bounds changed, and savedRows one for each row whose activity did.
	trail     []columnChange
	savedRows []savedRow
	// onTrail, saved and queued tell which columns and rows are in those lists and in the queue.
	onTrail, saved, queued []bool
	queue                  []int32
}

// columnChange holds a column's bounds: on the trail those before the trial, and in a trial's outcome those after it.
type columnChange struct {
	col          int
	lower, upper float64
	// direct says that the first row to tighten the column holds the assumed one.
	direct bool
}

type savedRow struct {
	row      int32
	activity activity
}

func newTrial(p *problem) trial {
	rows := len(p.rowLower)
	return trial{problem: p, onTrail: make([]bool, len(p.cost)), saved: make([]bool, rows), queued: make([]bool, rows)}
}

// assume fixes column j and propagates until nothing changes or the work is spent. It reports whether that stayed
// feasible. Retract must follow.
func (t *trial) assume(j int, value float64) bool {
	t.narrow(columnChange{col: j, lower: value, upper: value})
	numDirect := len(t.queue)
	for next := 0; next < len(t.queue) && !t.spent(); next++ {
		i := t.queue[next]
		if t.violated(int(i)) {
			return false
		}
		t.propagate(i, next < numDirect)
		t.queued[i] = false
	}
	return true
}

func (t *trial) propagate(i int32, direct bool) {
	slack := t.slack(int(i))
	cols, values := t.row(int(i))
	for k, col := range cols {
		j := int(col)
		if width := t.upper[j] - t.lower[j]; width == 0 || math.Abs(values[k])*width <= slack {
			continue
		}
		if lower, upper := t.tighterBounds(int(i), j, values[k]); lower != t.lower[j] || upper != t.upper[j] {
			t.narrow(columnChange{j, lower, upper, direct})
		}
	}
}

func (t *trial) narrow(change columnChange) {
	j := change.col
	oldLower, oldUpper := t.lower[j], t.upper[j]
	if !t.onTrail[j] {
		t.onTrail[j] = true
		t.trail = append(t.trail, columnChange{j, oldLower, oldUpper, change.direct})
	}
	t.lower[j], t.upper[j] = change.lower, change.upper
	rows, values := t.col(j)
	for k, i := range rows {
		s := &t.activity[i]
		if !t.saved[i] {
			t.saved[i], t.savedRows = true, append(t.savedRows, savedRow{i, *s})
		}
		s.add(values[k], oldLower, oldUpper, -1)
		s.add(values[k], change.lower, change.upper, 1)
		if !t.queued[i] && s.reach > t.slack(int(i)) {
			t.queued[i], t.queue = true, append(t.queue, i)
		}
	}
	t.meter.Add(18 * len(rows))
}

// retract undoes the assumption, and appends the bounds that it implied for other columns to outcome.
func (t *trial) retract(outcome []columnChange) []columnChange {
	for k, change := range t.trail {
		j := change.col
		t.lower[j], change.lower = change.lower, t.lower[j]
		t.upper[j], change.upper = change.upper, t.upper[j]
		if t.onTrail[j] = false; k > 0 {
			outcome = append(outcome, change)
		}
	}
	for _, s := range t.savedRows {
		t.activity[s.row], t.saved[s.row], t.queued[s.row] = s.activity, false, false
	}
	t.meter.Add(8 * (len(t.trail) + len(t.savedRows)))
	t.trail, t.savedRows, t.queue = t.trail[:0], t.savedRows[:0], t.queue[:0]
	return outcome
}
