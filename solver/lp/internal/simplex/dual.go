package simplex

const (
	// stallLimit is the number of dual steps of length zero after which the costs are perturbed.
	stallLimit = 2
	// weightSlack is the factor by which a chosen row's weight may have been too small, without choosing again.
	weightSlack = 2
	// troubleLimit is the number of untrustworthy pivots that one run of a method survives.
	troubleLimit = 50
)

// dual runs the dual simplex method from a basis that is dual feasible for the shifted costs.
func (e *Engine) dual(limits Limits) Status {
	stalls, troubles := 0, 0
	for {
		if e.objective > limits.Cutoff {
			return Cutoff
		}
		if e.basis.Worn() {
			e.restartDual()
		}
		position := e.chooseRow()
		switch {
		case position < 0:
			return Optimal
		case e.Iterations >= limits.Iterations:
			return IterationLimit
		case e.meter.Stopped():
			return Stopped
		}
		sign, violation := 1.0, e.xBasic[position]-e.upperBasic[position]
		if violation < 0 {
			sign, violation = -1, e.lowerBasic[position]-e.xBasic[position]
		}
		e.computeRow()
		entering := e.chooseColumn(sign, violation)
		if entering < 0 {
			e.raySign = sign
			return Infeasible
		}
		if !e.solvePivot(position, entering) {
			if troubles++; troubles > troubleLimit {
				return Failed
			}
			if e.Fresh() {
				// Other rows go first.
				e.weight[position] *= 1e8
				e.Care.Stable = true
			}
			e.restartDual()
			continue
		}
		if e.d[entering]*e.row.alpha[entering]*sign < 0 {
			// Harris's tolerance let this reduced cost cross zero; the step must not go backwards.
			e.shiftCost(entering, -e.d[entering])
		}
		stalled := e.d[entering]*e.d[entering] < 1e-22
		e.flipBounds()
		e.exchange(position, entering, sign > 0)
		if stalled {
			if stalls++; stalls >= stallLimit && (!e.perturbed || stalls > 2*len(e.head)+100) {
				e.perturb()
				stalls = 0
			}
		}
	}
}

func (e *Engine) restartDual() {
	e.Refactorise()
	e.computeDuals()
	e.makeDualFeasible()
}

// chooseRow prices by steepest edge and computes rho. Each look at a row makes its weight exact, which is how the
// weights of a loaded basis, that start at one, come right where they matter.
func (e *Engine) chooseRow() int {
	for {
		position := e.mostInfeasible()
		if position < 0 {
			return position
		}
		assumed := e.weight[position]
		e.weight[position] = max(e.computeRho(position), leastWeight)
		if !(e.weight[position] > weightSlack*assumed) {
			return position
		}
	}
}

// ComputeWeights makes all steepest-edge weights exact.
func (e *Engine) ComputeWeights() {
	for position := 0; position < len(e.head) && !e.meter.Stopped(); position++ {
		e.weight[position] = max(e.computeRho(position), leastWeight)
	}
}

// flipBounds moves the variables that the ratio test passed to their other bounds.
func (e *Engine) flipBounds() {
	if len(e.ratio.flips) == 0 {
		return
	}
	e.rhs.Clear()
	for _, v := range e.ratio.flips {
		target := e.Lower[v]
		if e.move[v] > 0 {
			target = e.Upper[v]
		}
		change := target - e.x[v]
		e.x[v], e.move[v] = target, -e.move[v]
		e.objective += change * e.d[v]
		e.matrix.AddColumn(&e.rhs, int(v), change)
	}
	e.meter.Add(len(e.rhs.Index))
	e.basis.Solve(&e.rhs)
	e.rhs.AddTo(e.xBasic, -1)
}
