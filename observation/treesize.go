package observation

import (
	"math"

	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/param"
	"github.com/branchwork/branchwork/solver/tree"
)

// TreeSize measures how far the search has come, and forecasts the size of its tree (Hendel et al., 2021). Five series
// get a value at each finished leaf. They are computed from the solver's chronicle, so it does not matter when they are
// asked for, and a call costs as much as the events since the last.
type TreeSize struct {
	// Features has TreeSizeFeatures.
	Features []float32

	solver *solver.Solver
	// events and changes count the entries of the chronicle that have been read.
	events, changes int
	primal, dual    float64 // as minimisations

	subtrees                  subtrees
	leaves, ended, unfinished float64
	weight                    float64
	series                    [len(seriesKinds)]series
}

// TreeSizeFeatures names the features of TreeSize.
var TreeSizeFeatures = names(`
	{tree_weight,leaf_frequency,closed_gap,subtree_gaps,open_nodes}_{value,trend,forecast}
	n_leaves n_nodes weight_estimate completion completion_estimate`)

// seriesKind is a series' first and last value, and its smoothing factors for level and trend.
type seriesKind struct{ initial, target, alpha, beta float64 }

// seriesKinds is in the order of TreeSize.values.
var seriesKinds = [...]seriesKind{{0, 1, 0.65, 0.15}, {0, 0.5, 0.3, 0.33}, {0, 1, 0.6, 0.15}, {1, 0, 0.6, 0.15}, {0, 0, 0.6, 0.15}}

// The weights of the tree weight and of the closed subtree gaps in the paper's monotone model of completion.
const completionByWeight, completionByGaps = 0.3667, 0.6333

// Declare lists no options.
func (o *TreeSize) Declare(*param.Table) {}

// Arrays implements Extractor.
func (o *TreeSize) Arrays() []Array { return []Array{{"features", &o.Features}} }

// Available holds from the start of the solve on, and after its end.
func (o *TreeSize) Available(state State) bool { return state.hasTree() }

// Extract implements Extractor.
func (o *TreeSize) Extract(state State) error {
	if o.solver != state.Solver {
		*o = TreeSize{Features: o.Features, solver: state.Solver, primal: math.Inf(1), dual: math.Inf(-1)}
		o.subtrees.gaps = 1
	}
	events, bounds := state.Solver.Events(), state.Solver.BoundHistory()
	for o.readBounds(&bounds); o.events < events.Len(); o.readBounds(&bounds) {
		o.read(events.At(o.events))
		o.events++
	}

	f := o.Features[:0]
	for k, value := range o.values() {
		trend, forecast := o.series[k].trendPerLeaf(), 0.0
		if distance := seriesKinds[k].target - value; o.leaves > 0 && (distance == 0 || distance*trend > 0) {
			forecast = 2*(o.leaves+ratio(distance, trend)) - 1
		}
		f = appendFeatures(f, value, trend, forecast)
	}
	completion := completionByWeight*o.weight + completionByGaps*(1-o.subtrees.gaps)
	o.Features = appendFeatures(f, o.leaves, o.ended, max(ratio(2*o.leaves, o.weight)-1, 0), completion, ratio(o.ended, completion))
	return nil
}

func (o *TreeSize) values() [len(seriesKinds)]float64 {
	frequency, closed := 0.0, 1-solver.RelativeDistance(o.primal, o.dual)
	if o.leaves > 0 {
		frequency = (o.leaves - 0.5) / o.ended
	}
	return [...]float64{o.weight, frequency, closed, o.subtrees.gaps, o.unfinished}
}

// readBounds takes in the bound changes that came before the next event.
func (o *TreeSize) readBounds(h *solver.BoundHistory) {
	sign := h.Sense.Sign()
	for c := range changesBefore(h, &o.changes, o.events) {
		o.subtrees.due = o.subtrees.due || sign*c.PrimalBound != o.primal
		o.primal, o.dual = sign*c.PrimalBound, sign*c.DualBound
	}
}

func (o *TreeSize) read(e tree.Event) {
	if e.State == tree.Open {
		o.subtrees.open(e)
		o.unfinished++
		return
	}
	if o.subtrees.due && e.Parent != 0 {
		o.subtrees.split(o.primal)
	}
	if e.State == tree.Visited {
		return
	}
	o.unfinished--
	weight := o.subtrees.end(e)
	if e.State != tree.Restarted {
		o.ended++
	}
	if e.State == tree.Restarted || e.State == tree.Branched {
		return
	}
	o.leaves, o.weight = o.leaves+1, o.weight+weight
	if o.unfinished == 0 {
		o.subtrees.gaps = 0
	}
	for k, value := range o.values() {
		o.series[k].observe(seriesKinds[k], value)
	}
}

// storedValues is the number of values at which a series drops every other one, and halves its sampling rate.
const storedValues = 1024

// series is double exponential smoothing of every 2^halvings-th value.
type series struct {
	stored             []float64
	observed, halvings int
	level, trend       float64
}

func (s *series) observe(kind seriesKind, y float64) {
	if s.observed++; s.observed%(1<<s.halvings) != 0 {
		return
	}
	s.store(kind, y)
	if all := s.stored; len(all) == storedValues {
		s.stored, s.halvings = all[:0], s.halvings+1
		for k := 1; k < len(all); k += 2 {
			s.store(kind, all[k])
		}
	}
}

func (s *series) store(kind seriesKind, y float64) {
	if s.stored = append(s.stored, y); len(s.stored) == 1 {
		s.level, s.trend = y, y-kind.initial
		return
	}
	level := kind.alpha*y + (1-kind.alpha)*(s.level+s.trend)
	s.level, s.trend = level, kind.beta*(level-s.level)+(1-kind.beta)*s.trend
}

func (s *series) trendPerLeaf() float64 { return math.Ldexp(s.trend, -s.halvings) }

// subtrees keeps the sum of subtree gaps, σ·Σ γ(primal, the subtree's least unfinished bound).
type subtrees struct {
	nodes []outlineNode // by id − 1
	// gaps is the sum, which is 1 until the first split.
	gaps, scale, primal float64
	// due says that the subtrees are older than the incumbent. The sum stands still until they are split again.
	due bool
}

// outlineNode is a node of the tree. Its children have consecutive ids.
type outlineNode struct {
	// least is the least opening bound of an unfinished node in its subtree. It is kept from the tops down only.
	least float64
	// weight is the root's 1, divided among the children at each branching. It is set when the node ends.
	weight                 float64
	parent, first, further int32
	ended, top             bool
}

func (t *subtrees) node(id int32) *outlineNode { return &t.nodes[id-1] }

func (t *subtrees) open(e tree.Event) {
	t.nodes = append(t.nodes, outlineNode{least: e.Bound, parent: int32(e.Parent)})
	if e.Parent == 0 {
		return
	}
	parent := t.node(int32(e.Parent))
	if parent.first == 0 {
		parent.first = int32(e.ID)
	}
	parent.further = int32(e.ID) - parent.first
	if least := min(parent.least, e.Bound); parent.further == 0 {
		t.setLeast(parent, e.Bound)
	} else if least != parent.least {
		t.setLeast(parent, least)
	}
}

// end returns the node's weight. A branched node keeps its bound until its first child opens.
func (t *subtrees) end(e tree.Event) float64 {
	n := t.node(int32(e.ID))
	if n.ended, n.weight = true, 1; n.parent != 0 {
		parent := t.node(n.parent)
		n.weight = parent.weight / float64(parent.further+1)
	}
	if e.State != tree.Branched {
		t.setLeast(n, math.Inf(1))
	}
	return n.weight
}

// setLeast carries a subtree's new bound up to its top.
func (t *subtrees) setLeast(n *outlineNode, least float64) {
	for t.scale > 0 && !t.due && least != n.least {
		old := n.least
		if n.least = least; n.top {
			t.gaps = max(t.gaps+t.scale*(t.gap(least)-t.gap(old)), 0)
			return
		}
		n = t.node(n.parent)
		for id := n.first; id <= n.first+n.further; id++ {
			least = min(least, t.node(id).least)
		}
	}
}

func (t *subtrees) gap(bound float64) float64 {
	return solver.RelativeDistance(t.primal, min(bound, t.primal))
}

// split makes each unfinished node the top of a subtree, and sets σ so that the sum does not jump.
func (t *subtrees) split(primal float64) {
	t.primal, t.due = primal, false
	sum := 0.0
	for k := range t.nodes {
		if n := &t.nodes[k]; !n.ended {
			n.top, sum = true, sum+t.gap(n.least)
		}
	}
	t.scale = ratio(t.gaps, sum)
	t.gaps = t.scale * sum
}
