package lp

import "github.com/branchwork/branchwork/solver/lp/internal/simplex"

// Probe returns the objective under other bounds on one column, and changes nothing. It needs an optimal solution.
//
// Infeasible and Cutoff are always proved. Without an iteration limit Optimal is exact too. With one, the probe stays in
// the working problem, and its objective is an estimate.
func (p *LP) Probe(col int, lower, upper float64, limits Limits) (Status, float64) {
	slot := int(p.colLines[col].slot)
	if limits.Iterations == 0 || slot < 0 || !p.solved {
		return p.probeExactly(col, lower, upper, limits)
	}
	e := &p.engine
	if !p.probeReady {
		p.probeBase.CopyFrom(e)
		p.probeReady = true
	}
	oldLower, oldUpper, oldObjective := p.lower[col], p.upper[col], e.Objective()
	p.lower[col], p.upper[col], e.Care = lower, upper, simplex.Usual
	status := e.Probe(slot, lower/p.colScale[col], upper/p.colScale[col],
		simplex.Limits{Cutoff: p.engineCutoff(limits.Cutoff), Iterations: p.lastIteration(limits)})
	objective := p.objective + (e.Objective()-oldObjective)/p.costScale
	switch status {
	case Infeasible:
		if !p.provesInfeasible(&p.probe) {
			status = IterationLimit
		}
	case Cutoff:
		if e.Settle(); p.provenBound(&p.probe) < limits.Cutoff {
			status, objective = IterationLimit, limits.Cutoff
		}
	default:
	}
	p.lower[col], p.upper[col] = oldLower, oldUpper
	e.CopyFrom(&p.probeBase)
	p.meter.Add(100 + e.Size()/8)
	return status, objective
}

func (p *LP) probeExactly(col int, lower, upper float64, limits Limits) (Status, float64) {
	if p.saved == nil {
		p.saved = new(Snapshot)
	}
	p.Save(p.saved)
	p.SetBounds(col, lower, upper)
	// A smaller working problem would be thrown away before it had paid.
	p.scheduleReview()
	status := p.Solve(limits)
	objective := p.objective
	p.Restore(p.saved)
	return status, objective
}

// PrepareProbes pays once what many probes would each pay in part: for the smallest working problem, a fresh
// factorisation and exact pricing weights. It may move to another optimal solution.
func (p *LP) PrepareProbes() {
	p.solved, p.reselect = false, true
	if p.Solve(NoLimits) == Optimal {
		p.engine.ComputeWeights()
	}
}
