package cut

// The pace of separation. Each round is judged by the bound that it gained for the work that it took, the LP's included.
// That decides which separators run, when the rounds at a node end, and how much of the tree's work goes into cuts.

import (
	"math"

	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/work"
)

// Node is where the search stands, at an optimal and fractional LP solution.
type Node struct {
	ID    int64
	Depth int
	// Objective is the LP's. Cutoff is +Inf without an incumbent.
	Objective, Cutoff float64
	Fractional        int
}

// Plan is what a round may do.
type Plan struct {
	Effort
	Limit
}

// record is a separator's recent yield.
type record struct {
	gain, work float64
	// It sits out the next wait rounds. pause is the length of its last wait.
	wait, pause int
}

type pace struct {
	records [NumSeparators]record
	visit
	last lastRound

	rootStart, rootBound float64
	rootWork             int64
	// treeStart is the meter's reading when the root was left, and treeWork what rounds have taken since.
	treeStart, treeWork  int64
	treeGain, treeRounds float64
	typicalGap           float64
	nodes                int64
}

// visit is the separation at one node.
type visit struct {
	node            Node
	done            bool
	rounds, stalls  int
	start           float64
	leastFractional int
	spent           int64
}

// lastRound is a round whose LP is yet to be judged, if pending.
type lastRound struct {
	pending    bool
	ran        Set
	began      int64
	objective  float64
	work       [NumSeparators]int64
	violations []float64
}

// Next says whether a round is worth its work here, and how large. Once it has said no it says so for the whole node.
func (e *Engine) Next(node Node, meter *work.Meter) (Plan, bool) {
	p := &e.pace
	if node.ID != p.node.ID {
		p.visit = visit{start: node.Objective, leastFractional: math.MaxInt}
		p.nodes++
		if node.Depth > 0 && p.treeStart == 0 {
			p.treeStart = meter.Used
		}
	}
	p.node = node
	if p.done {
		return Plan{}, false
	}
	var plan Plan
	if node.Depth == 0 {
		plan, p.done = e.planRoot(meter)
	} else {
		plan, p.done = e.planNode(meter)
	}
	p.last = lastRound{ran: plan.Separators, began: meter.Used, objective: node.Objective}
	return plan, !p.done
}

func (e *Engine) basicPlan() Plan {
	s := e.structure
	return Plan{
		Effort{Work: int64(1 * float64(1e6+20*len(s.Rows.Index))), MaxLength: int(100 + 0.1*float64(s.NumCols()))},
		Limit{Cuts: int(e.settings.MaxCutsRoot), Nonzeros: int(1 * float64(1000+len(s.Rows.Index)/2))},
	}
}

func (e *Engine) planRoot(meter *work.Meter) (plan Plan, done bool) {
	p := &e.pace
	if p.rounds == 0 {
		p.rootStart = p.node.Objective
	}
	p.rootBound, p.rootWork = p.node.Objective, p.spent
	if int64(p.rounds) == e.settings.MaxRoundsRoot || p.stalls >= int(3) || float64(p.spent) > 1e6*30 {
		return plan, true
	}
	plan = e.basicPlan()
	plan.Separators = p.pick(e.settings.Due(0), p.stalls > 0)
	return plan, false
}

func (e *Engine) planNode(meter *work.Meter) (plan Plan, done bool) {
	p := &e.pace
	if int64(p.rounds) == e.settings.MaxRounds || p.stalls > 0 || p.rounds >= int(100) {
		return plan, true
	}
	plan = e.basicPlan()
	plan.Cuts = int(e.settings.MaxCuts)
	plan.Work = int64(float64(plan.Work) * 0.5)
	plan.MaxLength = int(float64(plan.MaxLength) * 0.5)
	plan.Nonzeros = int(float64(plan.Nonzeros) * 0.5)
	if float64(p.treeWork) <= 0.2*float64(meter.Used) {
		plan.Separators = p.pick(e.settings.Due(p.node.Depth), false)
		return plan, false
	}
	return plan, p.rounds > 0
}

// pick leaves out the separators that are waiting, unless all are wanted.
func (p *pace) pick(due Set, all bool) (set Set) {
	for s := range NumSeparators {
		if r := &p.records[s]; r.wait > 0 && !all {
			r.wait--
		} else if due.Has(s) {
			set = set.With(s)
		}
	}
	return set
}

// Judge takes the outcome of the LP after Apply. Without a round before it, it does nothing.
func (e *Engine) Judge(relaxation *lp.LP, status lp.Status, meter *work.Meter) {
	p, last := &e.pace, &e.pace.last
	if !last.pending {
		return
	}
	last.pending = false
	spent, gap := meter.Used-last.began, p.node.Cutoff-last.objective
	gain := max(min(relaxation.Objective()-last.objective, gap), 0)
	if status == lp.Infeasible {
		gain = min(gap, p.rootBound-p.rootStart)
	}
	p.rounds++
	p.spent += spent
	if p.node.Depth > 0 && last.ran != 0 {
		p.treeWork += spent
	}
	// A cut's share of the gain is its dual times the violation that it had.
	var credit [NumSeparators]float64
	total := 0.0
	first := len(e.active) - len(last.violations)
	for k, violation := range last.violations {
		share := violation * math.Abs(relaxation.Duals()[e.structure.NumRows()+first+k])
		credit[e.active[first+k].Source] += share
		total += share
	}
	best := 0.0
	for s := range NumSeparators {
		if r := &p.records[s]; last.ran.Has(s) {
			r.gain, r.work = r.gain/2+credit[s]/(total+1e-300), r.work/2+float64(last.work[s])+float64(spent)/20
			best = max(best, r.gain/r.work)
		}
	}
	for s := range NumSeparators {
		if r := &p.records[s]; last.ran.Has(s) {
			if r.pause = min(2*r.pause+1, int(30)); r.gain/r.work > 0.1*best {
				r.pause = 0
			}
			r.wait = r.pause
		}
	}
	scale := min(gap, max(relaxation.Objective()-p.rootStart, 1e-6*max(1, math.Abs(p.rootStart))))
	if p.node.Depth > 0 {
		scale *= 10
	}
	if p.stalls++; gain > 0.005*scale {
		p.stalls = 0
	}
}

// Tidy moves the cuts that have been of no use from the LP to the pool, and reports whether the LP has changed.
func (e *Engine) Tidy(relaxation *lp.LP, adding bool) bool {
	p, first := &e.pace, e.structure.NumRows()
	slack := func(k int) bool { return relaxation.RowStatus(first+k) == lp.Basic }
	switch {
	case len(e.active) == 0:
		return false
	case p.node.Depth == 0 && !adding:
		return e.Retire(relaxation, slack) > 0
	case p.node.Depth > 0 && e.settings.MaxRounds == 0:
		return false
	}
	if old := e.Age(relaxation); !adding && old < 5+len(e.active)/5 {
		return false
	}
	return e.Retire(relaxation, func(k int) bool { return e.IsOld(k) && slack(k) }) > 0
}
