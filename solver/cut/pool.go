package cut

// The life of a cut. In the LP it ages at each check that finds its dual zero, and moves to the pool when it is too old.
// In the pool it ages at each search that finds it satisfied, and is forgotten when it is too old.

import (
	"slices"

	"github.com/branchwork/branchwork/solver/lp"
)

// aged is a cut with the number of consecutive looks that found no use for it.
type aged struct {
	*Cut
	age int64
}

// poolNonzerosPerModelNonzero bounds the pool, so that searching it costs no more than a few passes over the model.
const (
	poolNonzerosPerModelNonzero = 4
	minPoolNonzeros             = 20000
)

// searchPool turns the violated cuts of the pool into candidates. If the pool is too large, its earliest cuts go.
func (e *Engine) searchPool() {
	r := e.round
	room := minPoolNonzeros + poolNonzerosPerModelNonzero*len(r.Rows.Index)
	first := len(e.pool)
	for ; first > 0 && room > 0; first-- {
		room -= len(e.pool[first-1].Index)
	}
	kept := 0
	for _, entry := range e.pool[first:] {
		r.budget.Add(8 + len(entry.Index))
		if entry.Efficacy(r.x) >= r.minEfficacy {
			r.offer(entry.Cut, true)
			r.budget.Add(60)
		} else if entry.age++; entry.age <= e.settings.PoolAgeLimit {
			e.pool[kept] = entry
			kept++
		}
	}
	e.pool = slices.Delete(e.pool, kept, len(e.pool))
}

// NumActive is the number of cuts in the LP.
func (e *Engine) NumActive() int { return len(e.active) }

// Active is the cut in the k-th added row of the LP.
func (e *Engine) Active(k int) *Cut { return e.active[k].Cut }

// NumPooled is the number of cuts that wait outside the LP.
func (e *Engine) NumPooled() int { return len(e.pool) }

// Age checks the cuts at an optimal LP solution, and returns how many are over the age limit.
func (e *Engine) Age(relaxation *lp.LP) (old int) {
	for k, dual := range relaxation.Duals()[e.structure.NumRows():] {
		entry := &e.active[k]
		if entry.age++; dual != 0 {
			entry.age = 0
		}
		if e.IsOld(k) {
			old++
		}
	}
	return old
}

// IsOld reports whether the k-th cut in the LP is over the age limit.
func (e *Engine) IsOld(k int) bool { return e.active[k].age > e.settings.RowAgeLimit }

// Retire moves each cut k for which drop(k) holds from the LP to the pool, and returns their number.
func (e *Engine) Retire(relaxation *lp.LP, drop func(k int) bool) int {
	const gone = -1
	count := 0
	for k := range e.active {
		if drop(k) {
			e.active[k].age = gone
			count++
		}
	}
	if count == 0 {
		return 0
	}
	first := e.structure.NumRows()
	relaxation.RemoveRows(func(row int) bool { return row >= first && e.active[row-first].age == gone })
	kept := 0
	for k, entry := range e.active {
		if entry.age == gone {
			e.pool = append(e.pool, aged{Cut: entry.Cut})
		} else {
			e.active[kept], e.addedShapes[kept] = entry, e.addedShapes[k]
			kept++
		}
	}
	e.active, e.addedShapes = slices.Delete(e.active, kept, len(e.active)), e.addedShapes[:kept]
	return count
}

// ClearPool forgets the cuts outside the LP.
func (e *Engine) ClearPool() { e.pool = nil }

// Memory is the size in bytes of the cuts and of the engine's tables, roughly.
func (e *Engine) Memory() int64 {
	const perNonzero, perCut, perBound, perVariable = 12, 100, 32, 200
	size := perBound*len(e.structure.bounds) + perVariable*(e.structure.NumCols()+e.structure.NumRows())
	for _, cuts := range [2][]aged{e.active, e.pool} {
		for _, c := range cuts {
			size += perCut + perNonzero*len(c.Index)
		}
	}
	return int64(size)
}
