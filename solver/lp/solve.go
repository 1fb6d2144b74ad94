package lp

import (
	"math"

	"github.com/branchwork/branchwork/solver/lp/internal/simplex"
)

// Limits end a solve early.
type Limits struct {
	// Cutoff is the objective from which the optimum is of no interest, or +Inf.
	Cutoff float64
	// Iterations limits the basis changes, unless it is zero.
	Iterations int64
}

// NoLimits solves to the end.
var NoLimits = Limits{Cutoff: math.Inf(1)}

// A remedy answers a claim that failed its check. They are tried in this order.
var remedies = [...]struct {
	care       simplex.Care
	slackBasis bool
}{
	{care: simplex.Care{Primal: 1e-7, Dual: 1e-7, Pivot: 1e-9}},
	{care: simplex.Care{Primal: 1e-9, Dual: 1e-9, Pivot: 1e-9, Stable: true}},
	{care: simplex.Care{Primal: 1e-11, Dual: 1e-11, Pivot: 1e-12, Stable: true}},
	{care: simplex.Care{Primal: 1e-8, Dual: 1e-9, Pivot: 1e-8, Stable: true}, slackBasis: true},
	{care: simplex.Care{Primal: 1e-10, Dual: 1e-10, Pivot: 1e-11, Stable: true}},
}

// attempt is the course of one Solve.
type attempt struct {
	Limits
	// lastIteration is the engine's count at which to stop.
	lastIteration int64
	// ignoreCutoff lets the engine run on, after it reported a cutoff that the duals did not prove.
	ignoreCutoff bool
	remedies     int
}

// Solve optimises from the current basis. An optimum that is not below the cutoff gives Cutoff.
func (p *LP) Solve(limits Limits) Status {
	if p.solved {
		return optimalUnlessCutOff(p.objective, limits.Cutoff)
	}
	p.probeReady = false
	if p.crossedBounds() {
		return Infeasible
	}
	a := attempt{Limits: limits, lastIteration: p.lastIteration(limits)}
	if p.reviewIn <= 0 && !p.reselect && !p.stale {
		p.review()
	}
	if p.reselect {
		p.selectWorking()
	}
	p.solves, p.restricted = p.solves+1, 0
	p.engine.Care = simplex.Usual
	for {
		status := p.runEngine(&a)
		if status, settled := p.check(status, &a); settled {
			return status
		}
		if !p.stale && !p.recover(status, &a) {
			return Failed
		}
	}
}

func optimalUnlessCutOff(objective, cutoff float64) Status {
	if objective >= cutoff {
		return Cutoff
	}
	return Optimal
}

func (p *LP) lastIteration(limits Limits) int64 {
	if limits.Iterations > 0 {
		return p.engine.Iterations + limits.Iterations
	}
	return math.MaxInt64
}

// crossedBounds finds the infeasibility that needs no row to prove it.
func (p *LP) crossedBounds() bool {
	crossed := p.crossedSides
	for j, lower := range p.lower {
		crossed = crossed || lower > p.upper[j]
	}
	if crossed {
		clear(p.duals)
	}
	return crossed
}

// engineCutoff translates a cutoff, with a margin so that a claim of it is likely to be proved.
func (p *LP) engineCutoff(cutoff float64) float64 {
	return (cutoff + 1e-9*math.Abs(cutoff) - p.outsideCost) * p.costScale
}

func (p *LP) runEngine(a *attempt) Status {
	if p.stale {
		p.rebuild()
	} else if p.costsChanged {
		p.loadCosts()
	}
	p.loadBounds()
	e := &p.engine
	before := e.Iterations
	// A run far longer than any honest one is cycling.
	limits := simplex.Limits{
		Cutoff:     p.engineCutoff(a.Cutoff),
		Iterations: min(a.lastIteration, before+int64(20*len(e.Cost))+10_000),
	}
	if a.ignoreCutoff {
		limits.Cutoff = math.Inf(1)
	}
	status := e.Solve(limits, p.costsChanged)
	p.costsChanged = false
	p.reviewIn -= e.Iterations - before
	p.readBasis()
	if status == IterationLimit && e.Iterations < a.lastIteration {
		return Failed
	}
	return status
}

// check verifies a claim. If it does not settle the solve, it has woken what may be to blame.
func (p *LP) check(status Status, a *attempt) (verdict Status, settled bool) {
	switch status {
	case Optimal:
		return p.checkOptimum(a)
	case Infeasible:
		if p.priced = false; p.provesInfeasible(&p.solution) {
			return Infeasible, true
		}
		p.wakeColumns()
	case Cutoff:
		if p.objective, p.priced = p.provenBound(&p.solution), true; p.objective >= a.Cutoff {
			return Cutoff, true
		}
		p.wakeColumns()
	case Unbounded:
		p.wakeAllRows()
		// A ray that appears only under the usual tolerances may be an artefact of them.
		return Unbounded, !p.stale && a.remedies >= 2
	case IterationLimit, Stopped:
		p.objective = p.engine.Objective()/p.costScale + p.outsideCost
		return status, true
	case Failed:
	}
	return status, false
}

func (p *LP) checkOptimum(a *attempt) (verdict Status, settled bool) {
	p.readDuals(&p.solution, false)
	bound, size := p.lagrangian(&p.solution, false)
	if p.priced = true; bound >= a.Cutoff {
		p.objective = bound
		return Cutoff, true
	}
	primalError := p.primalError()
	if p.wakeColumns(); p.stale {
		return Optimal, false
	}
	// The last remedy has to be content with less.
	tol, scale := 1.0, max(1, math.Abs(p.objective))
	if a.remedies == len(remedies) {
		tol = 10
	}
	p.solved = primalError <= tol*primalTol && p.objective-bound <= tol*(gapTol*scale+1e-12*size)
	return optimalUnlessCutOff(p.objective, a.Cutoff), p.solved
}

// recover prepares another run after a claim failed for numerical reasons, unless no remedy is left.
func (p *LP) recover(claim Status, a *attempt) bool {
	if claim == Cutoff {
		a.ignoreCutoff = true
		return true
	}
	if a.remedies == len(remedies) {
		return false
	}
	remedy := remedies[a.remedies]
	a.remedies++
	p.engine.Care = remedy.care
	if remedy.slackBasis {
		p.resetBasis()
		p.selectWorking()
	} else {
		p.engine.Refactorise()
	}
	return true
}
