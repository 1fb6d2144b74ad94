package branch

import (
	"math"

	"github.com/branchwork/branchwork/solver/domain"
	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/model"
)

// childBounds is a column's interval in a child that excludes the given value, which may be whole.
func childBounds(p *lp.LP, col int32, value float64, dir Direction) (lower, upper float64) {
	lower, upper = p.Bounds(int(col))
	if dir == Down {
		upper = math.Ceil(value-model.IntegralityTol) - 1
	} else {
		lower = math.Floor(value+model.IntegralityTol) + 1
	}
	return lower, upper
}

// probe solves a child. Its gain counts up to the cutoff, and closed says that it holds no solution below that.
func probe(p *lp.LP, col int32, value float64, dir Direction, limits lp.Limits) (gain float64, closed bool) {
	lower, upper := childBounds(p, col, value, dir)
	status, objective := lp.Infeasible, 0.0
	if lower <= upper {
		status, objective = p.Probe(int(col), lower, upper, limits)
	}
	switch status {
	case lp.Infeasible, lp.Cutoff:
		return max(limits.Cutoff-p.Objective(), 0), true
	case lp.Failed, lp.Unbounded:
		return 0, false
	default:
		return max(min(objective, limits.Cutoff)-p.Objective(), 0), false
	}
}

// strongBranch probes a candidate's children, and records their gains, or the bound that a closed child proves.
func (c *Chooser) strongBranch(n *Node, col int32, iterations int64) (gains [2]float64) {
	value := n.LP.X()[col]
	for _, dir := range [...]Direction{Up, Down} {
		gain, closed := probe(n.LP, col, value, dir, lp.Limits{Cutoff: n.Cutoff, Iterations: iterations})
		if gains[dir] = min(gain, largestGain); gain < largestGain {
			n.History.AddGain(col, dir, Distances(value)[dir], gain)
		}
		if n.History.addProbe(col, dir, closed); closed {
			bound := math.Floor(value) + float64(1-dir)
			c.tightenings = append(c.tightenings, domain.Change{Col: col, Upper: dir == Up, Value: bound})
			break
		}
	}
	return gains
}

// tightened is the choice of the k-th candidate for the bound that it has proved, which outranks every branching.
func (c *Chooser) tightened(n *Node, k int) Choice {
	n.report(k, largestGain*largestGain)
	return Choice{Col: n.Candidates[k], Tightenings: c.tightenings}
}

// fullStrong solves both children of every candidate, until one of them is closed.
func (c *Chooser) fullStrong(n *Node) Choice {
	clear(n.Scores)
	best, highest := Choice{Col: n.Candidates[0]}, -1.0
	for k, col := range n.Candidates {
		gains := c.strongBranch(n, col, 0)
		if len(c.tightenings) > 0 {
			return c.tightened(n, k)
		}
		if score := n.report(k, Product(gains)); score > highest {
			best.Col, best.Gains, highest = col, gains, score
		}
		if n.Meter.Stopped() {
			break
		}
	}
	return best
}

// largestGain keeps scores finite, in float32 too, where an infeasible child meets no cutoff.
const largestGain = 1e15

// StrongScore is the product score of a column from the exact values of its children, up to the cutoff. A whole value v
// has the children x ≤ v − 1 and x ≥ v + 1, and a third that gains nothing.
func StrongScore(p *lp.LP, col int32, value, cutoff float64) float64 {
	var gains [2]float64
	for dir := range gains {
		gain, _ := probe(p, col, value, Direction(dir), lp.Limits{Cutoff: cutoff})
		gains[dir] = min(gain, largestGain)
	}
	if math.Abs(value-math.Round(value)) <= model.IntegralityTol {
		gains = [2]float64{0, min(gains[Down], gains[Up])}
	}
	return Product(gains)
}
