package cut

// The pace of separation.
//
// The yardstick for a gain in the bound is what one branching gains. Cuts that gain as much spare a level of the tree,
// which halves it. The tree to come is taken to be as large as the work so far, and a subtree to halve with each level of
// depth, so a round pays if
//
//	levels gained · work so far / 2^depth  >  the round's work, with its LP.
//
// Rounds go on while the latest ones paid. Deeper nodes get a share of the work that grows with the levels that the
// root's cuts gained.

import (
	"math"

	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/work"
)

// Node is where the search stands, at an optimal and fractional LP solution.
type Node struct {
	ID, ParentID int64
	Depth        int
	// Objective is the LP's, and ParentObjective that of the parent's last one. Cutoff is +Inf without an incumbent.
	Objective, ParentObjective, Cutoff float64
	// Fractional lists the columns that could be branched on.
	Fractional []int32
}

// Plan is what a round may do.
type Plan struct {
	Effort
	Limit
}

// pace is the engine's memory of what rounds have gained and cost.
type pace struct {
	yields yields
	visit
	last lastRound
	// branchingGain / branchings is the mean gain of a child over its parent.
	branchingGain, branchings float64
	// gain and cost are decaying sums over the latest rounds.
	gain, cost float64
	// rootLevels is what the root's cuts gained, and treeWork what rounds have cost since.
	rootLevels float64
	treeWork   int64
	// began is the meter's reading at the first look at the root.
	nodes int64
}

// visit is the separation at one node.
type visit struct {
	id                  int64
	depth               int
	start, cutoff       float64
	done, dry, plunging bool
	rounds, stalls      int64
	spent               int64
}

// lastRound is a round whose LP is yet to be judged, if pending.
type lastRound struct {
	pending   bool
	ran       Set
	began     int64
	objective float64
	work      [NumSeparators]int64
	// violations are those of the applied cuts, which are the LP's last rows.
	violations []float64
}

// levels converts a gain to levels of the tree.
func (p *pace) levels(gain float64) float64 {
	floor := 1e-7 * max(1, math.Abs(p.start))
	return gain / max(p.branchingGain/max(p.branchings, 1), floor)
}

func (p *pace) pays(gain, cost float64, meter *work.Meter) bool {
	return 0.3*p.levels(gain)*float64(meter.Used)*math.Exp2(-0.5*float64(p.depth)) > cost
}

// Next says whether a round is worth its work here, and how large. Once it has said no it says so for the whole node.
func (e *Engine) Next(relaxation *lp.LP, node Node, meter *work.Meter) (Plan, bool) {
	p := &e.pace
	if node.ID != p.id {
		p.visit = visit{id: node.ID, depth: node.Depth, start: node.Objective, plunging: node.ParentID == p.id}
		if node.Depth > 0 {
			p.branchingGain += max(node.Objective-node.ParentObjective, 0)
			p.branchings++
		}
	}
	if p.done {
		return Plan{}, false
	}
	p.cutoff = node.Cutoff
	var plan Plan
	if node.Depth == 0 {
		plan, p.done = e.planRoot(relaxation, node, meter)
	} else {
		plan, p.done = e.planNode(node, meter)
	}
	p.last = lastRound{ran: plan.Separators, began: meter.Used, objective: node.Objective}
	return plan, !p.done
}

func (e *Engine) fullPlan(meter *work.Meter) Plan {
	s := e.structure
	return Plan{
		Effort{
			Work:      int64(min(1*float64(1e6+20*len(s.Rows.Index)), 2e5+0.06*float64(meter.Used))),
			MaxLength: int(30 + 0.15*float64(s.NumCols())),
		},
		Limit{Cuts: int(e.settings.MaxCutsRoot), Nonzeros: int(1 * float64(1000+len(s.Rows.Index)/2))},
	}
}

func (e *Engine) planRoot(relaxation *lp.LP, node Node, meter *work.Meter) (plan Plan, done bool) {
	p := &e.pace
	if gain := node.Objective - p.start; gain > 0 && p.rounds > 0 {
		if p.branchings == 0 {
			p.branchingGain, p.branchings = sampleBranching(relaxation, node), 1
		}
		p.rootLevels = p.levels(gain)
	}
	if p.rounds > 0 {
		// Where cuts have done much, a poor round is more likely bad luck.
		if p.stalls++; p.pays(p.gain, p.cost, meter) {
			p.stalls = 0
		}
	}
	patience := min(p.rootLevels/6, 2)
	if p.rounds == e.settings.MaxRoundsRoot || p.dry || float64(p.stalls) > patience || float64(p.spent) > 1e6*30 {
		return plan, true
	}
	plan = e.fullPlan(meter)
	plan.Separators = p.yields.pick(e.settings.Due(0), p.stalls > 0)
	return plan, false
}

// sampleBranching estimates the gain of a good branching from short probes of a few columns.
func sampleBranching(relaxation *lp.LP, node Node) (best float64) {
	const samples, iterations = 4, 10
	limits := lp.Limits{Cutoff: math.Inf(1), Iterations: iterations}
	n := len(node.Fractional)
	for k := range min(samples, n) {
		part := node.Fractional[k*n/min(samples, n) : (k+1)*n/min(samples, n)]
		col := int(part[0])
		for _, j := range part {
			if fractionality(relaxation.X()[j]) > fractionality(relaxation.X()[col]) {
				col = int(j)
			}
		}
		lower, upper := relaxation.Bounds(col)
		x := relaxation.X()[col]
		_, down := relaxation.Probe(col, lower, math.Floor(x), limits)
		_, up := relaxation.Probe(col, math.Ceil(x), upper, limits)
		small, large := max(min(down, up)-node.Objective, 0), max(max(down, up)-node.Objective, 0)
		// A lopsided branching is worth much less than its mean.
		best = max(best, math.Sqrt(large*max(small, large/100)))
	}
	return best
}

func (e *Engine) planNode(node Node, meter *work.Meter) (plan Plan, done bool) {
	p := &e.pace
	if p.rounds == e.settings.MaxRounds || p.dry {
		return plan, true
	}
	plan = e.fullPlan(meter)
	plan.Cuts = int(e.settings.MaxCuts)
	share := min(0.01*p.rootLevels+0.01, 0.4)
	switch {
	case p.pays(p.gain, p.cost, meter) && float64(p.treeWork) < 0.7*float64(meter.Used):
	case float64(p.treeWork) < share*float64(meter.Used) && !p.plunging && p.rounds < int64(1):
		plan.Work = int64(float64(plan.Work) * 0.5)
		plan.MaxLength = int(float64(plan.MaxLength) * 0.5)
		plan.Nonzeros = int(float64(plan.Nonzeros) * 0.5)
	case p.rounds == 0 && len(e.pool) > 0 && p.rootLevels > 3 && !p.plunging:
		return plan, false
	default:
		return plan, true
	}
	plan.Separators = p.yields.pick(e.settings.Due(node.Depth), false)
	return plan, false
}

// Judge takes the outcome of the LP after Apply. Without a round before it, it does nothing.
func (e *Engine) Judge(relaxation *lp.LP, status lp.Status, meter *work.Meter) {
	p, last := &e.pace, &e.pace.last
	if !last.pending {
		return
	}
	last.pending = false
	cost, gain := meter.Used-last.began, 0.0
	if status == lp.Optimal || status == lp.Cutoff {
		gain = max(min(relaxation.Objective(), p.cutoff)-last.objective, 0)
	}
	p.rounds++
	p.spent += cost
	p.dry = len(last.violations) == 0 && (p.depth > 0 || last.ran == e.settings.Due(0))
	if last.ran == 0 {
		return
	}
	if p.depth > 0 {
		p.treeWork += cost
	}
	p.gain, p.cost = p.gain*0.3+gain, p.cost*0.3+float64(cost)
	// A cut's share of the gain is its dual times the violation that it had.
	var credit [NumSeparators]float64
	first := len(e.active) - len(last.violations)
	for k, violation := range last.violations {
		credit[e.active[first+k].Source] += violation * math.Abs(relaxation.Duals()[e.structure.NumRows()+first+k])
	}
	p.yields.record(last.ran, &credit, &last.work, cost)
}

// Tidy moves the cuts that have been of no use from the LP to the pool, and reports whether the LP has changed.
func (e *Engine) Tidy(relaxation *lp.LP, adding bool) bool {
	p, first := &e.pace, e.structure.NumRows()
	slack := func(k int) bool { return relaxation.RowStatus(first+k) == lp.Basic }
	switch {
	case len(e.active) == 0:
		return false
	case p.depth == 0 && !adding:
		if p.rootLevels < 1 {
			return e.Retire(relaxation, func(int) bool { return true }) > 0
		}
		return e.Retire(relaxation, slack) > 0
	case p.depth > 0 && e.settings.MaxRounds == 0:
		return false
	}
	if p.depth == 0 {
		e.Age(relaxation)
		return e.Retire(relaxation, func(k int) bool { return e.active[k].age > int64(3) && slack(k) }) > 0
	}
	if old := e.Age(relaxation); !adding && old < 5+len(e.active)/5 {
		return false
	}
	return e.Retire(relaxation, func(k int) bool { return e.IsOld(k) && slack(k) }) > 0
}
