// Package heuristic looks for good solutions of a minimisation model during a search.
//
// A Set holds all heuristics and their history. It runs one by name within an effort limit, or decides by itself what to
// run at a node. Either way it works on a Host, whose LP and local bounds it leaves as it found them.
package heuristic

import (
	"math"
	"math/rand/v2"

	"github.com/branchwork/branchwork/solver/domain"
	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/work"
)

// Host is the search, stopped at a node.
type Host struct {
	// Domain is propagated. Its cutoff is the worst objective value still wanted.
	Domain *domain.Domain
	// LP is solved to optimality over Domain's local bounds.
	LP    *lp.LP
	Pool  *Pool
	Meter *work.Meter
	Search
}

// Open reports whether the node can still hold a wanted solution, and the meter allows looking for it.
func (h Host) Open() bool {
	return !h.Meter.Stopped() && !h.Domain.Failed() && h.LP.Objective() <= h.Domain.Cutoff()
}

// Search is what heuristics ask of the solver.
type Search interface {
	// Offer checks a point, which it does not keep. If that is feasible and the best so far, it goes into the pool, the
	// cutoff falls, and Offer reports true.
	Offer(x []float64) bool
	// Pseudocost estimates the rise of the LP bound per unit that a column is pushed up or down.
	Pseudocost(col int, up bool) float64
	// SubSolve searches a restriction of the model, with the same columns, for the best point within the cutoff. It
	// charges the host's meter, for about effort at most. x is nil if it found none, and complete says that it finished.
	SubSolve(m *model.Model, effort int64) (x []float64, complete bool)
}

// run is one call of a heuristic.
type run struct {
	Host
	*Set
	budget   work.Budget
	random   *rand.Rand
	improved bool
}

// offer hands over a point if its objective is wanted.
func (r *run) offer(x []float64) bool {
	if !r.wanted(r.objective(x)) || !r.Offer(x) {
		return false
	}
	r.improved = true
	return true
}

func (r *run) wanted(objective float64) bool { return objective <= r.cutoff() }

// cutoff is just above the domain's, since the LP takes its own as strict.
func (r *run) cutoff() float64 {
	cutoff := r.Domain.Cutoff()
	return cutoff + model.Epsilon*max(1, math.Abs(cutoff))
}

func (r *run) objective(x []float64) float64 {
	sum := 0.0
	for j, c := range r.model.Cost {
		sum += c * x[j]
	}
	r.Meter.Add(len(x))
	return sum
}

// fractional lists the integer columns on which x is not whole. The next call overwrites the list.
func (r *run) fractional(x []float64) []int32 {
	r.columns = r.columns[:0]
	for _, j := range r.integers {
		if v := x[j]; v != 0 && !whole(v) {
			r.columns = append(r.columns, j)
		}
	}
	r.Meter.Add(2 * len(r.integers))
	return r.columns
}

func whole(v float64) bool { return math.Abs(v-math.RoundToEven(v)) <= model.IntegralityTol }

func clamp(v, lower, upper float64) float64 {
	if v < lower {
		return lower
	}
	if v > upper {
		return upper
	}
	return v
}

// solve re-solves the LP for as long as the budget lasts.
func (r *run) solve(cutoff float64) lp.Status {
	const iterationsPerLook = 100
	for {
		status := r.LP.Solve(lp.Limits{Cutoff: cutoff, Iterations: iterationsPerLook})
		if status != lp.IterationLimit || r.budget.Spent() {
			return status
		}
	}
}

// solveLocal solves the LP over the domain's bounds, and lets the domain learn if that is a dead end.
func (r *run) solveLocal() lp.Status {
	r.Domain.Sync(r.LP.SetBounds)
	status := r.solve(r.cutoff())
	if status == lp.Infeasible || status == lp.Cutoff {
		r.Domain.LearnFromLP(r.LP.Row, r.LP.Duals(), status == lp.Cutoff)
	}
	return status
}

// explore runs f, which may change the LP and the local bounds, and then puts both back. It does not nest.
func (r *run) explore(f func()) {
	r.LP.Save(&r.snapshot)
	mark := r.Domain.Mark()
	f()
	r.Domain.Undo(mark)
	r.LP.Restore(&r.snapshot)
	r.Domain.Resync(r.LP.Bounds)
}

// assume decides a bound and propagates it. If that fails it takes the decision back and reports false.
func (r *run) assume(changes ...domain.Change) bool {
	mark := r.Domain.Mark()
	for _, c := range changes {
		r.Domain.Decide(c)
	}
	if r.Domain.Propagate() {
		return true
	}
	r.Domain.Undo(mark)
	return false
}

// assumeValue is assume for both bounds of a column.
func (r *run) assumeValue(col int32, value float64) bool {
	return r.assume(domain.Change{Col: col, Value: value}, domain.Change{Col: col, Upper: true, Value: value})
}
