// Package domain keeps the bounds of a minimisation model during a search, propagates them, and learns from dead ends.
//
// Inside the package each column j is two mirrored variables, called sides: y[2j] = x_j and y[2j+1] = −x_j. Every bound
// is then a lower bound, y[s] ≥ v, and every inequality reads Σ w·y ≤ b with positive weights, so that nothing needs a
// case for each sign.
//
// Each inequality of the model has one propagator. Those that the clique table contains are left to it, those that
// forbid a single combination of binaries are watched nogoods, and the rest are rows with an incremental margin.
package domain

import (
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/clique"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/work"
)

// Change is the bound x[Col] ≤ Value if Upper, else x[Col] ≥ Value.
type Change struct {
	Col   int32
	Upper bool
	Value float64
}

// literal is the bound y[side] ≥ value.
type literal struct {
	side  int32
	value float64
}

func (c Change) literal() literal {
	if c.Upper {
		return literal{2*c.Col + 1, -c.Value}
	}
	return literal{2 * c.Col, c.Value}
}

func (l literal) change() Change {
	if l.side&1 == 1 {
		return Change{l.side >> 1, true, 0 - l.value} // 0 − v is never −0
	}
	return Change{l.side >> 1, false, l.value + 0}
}

// negation is the opposite of a bound on an integer column.
func (l literal) negation() literal { return literal{l.side ^ 1, 1 - l.value} }

// none marks the end of a list, and a position that does not exist.
const none = -1

// Domain is the box of the current node, inside the global box. Both keep every feasible point whose objective is at
// most the cutoff, unless a decision excludes it.
type Domain struct {
	*structure
	settings Settings
	meter    *work.Meter

	// bound and global are by side. lower, upper, globalLower and globalUpper mirror them by column.
	bound, global                          []float64
	lower, upper, globalLower, globalUpper []float64

	trail []entry
	// latest is each side's last position on the trail, or none.
	latest []int32
	// The first settled entries of the trail hold globally and are never undone. So does all that follows from the first quiet.
	settled, quiet int
	// The first applied entries have been taken off the rows' margins.
	applied int
	// late lists the global bounds that arrived above local ones, and so must be put back after Undo.
	late []lateBound

	failed, exhausted bool

	dirty     []bool
	dirtyCols []int32

	rows    rowState
	nogoods nogoodState
	learner learner
	tracker tracker
	tally   work.Tally
}

// New returns the domain of m's bounds. cliques may be nil. The first Propagate looks at every row.
func New(m *model.Model, cliques *clique.Table, settings Settings, meter *work.Meter) *Domain {
	n := m.NumCols()
	d := &Domain{
		settings: settings, meter: meter,
		bound: make([]float64, 2*n), latest: slices.Repeat([]int32{none}, 2*n), dirty: make([]bool, n),
		lower: slices.Clone(m.Lower), upper: slices.Clone(m.Upper),
		globalLower: slices.Clone(m.Lower), globalUpper: slices.Clone(m.Upper),
		learner: learner{born: meter.Used, tally: work.Tally{Name: "conflict"}},
		tally:   work.Tally{Name: "propagating"},
	}
	for j := range n {
		d.bound[2*j], d.bound[2*j+1] = m.Lower[j], -m.Upper[j]
		if m.Lower[j] > m.Upper[j] {
			d.failed, d.exhausted = true, true
		}
	}
	d.global = slices.Clone(d.bound)
	d.structure = newStructure(m, cliques, d.bound)
	d.initRows()
	d.initNogoods()
	meter.Add(40*n + 30*len(m.Rows.Index) + 60*m.NumRows())
	return d
}

// Clone returns an independent copy that charges the given meter.
func (d *Domain) Clone(meter *work.Meter) *Domain {
	c := *d
	c.meter = meter
	for _, field := range []*[]float64{&c.bound, &c.global, &c.lower, &c.upper, &c.globalLower, &c.globalUpper} {
		*field = slices.Clone(*field)
	}
	c.trail, c.latest, c.late = slices.Clone(d.trail), slices.Clone(d.latest), slices.Clone(d.late)
	c.dirty, c.dirtyCols = slices.Clone(d.dirty), slices.Clone(d.dirtyCols)
	c.rows, c.nogoods = d.rows.clone(), d.nogoods.clone()
	c.learner.scratch = scratch{}
	return &c
}

// Lower is the local lower bounds. Like the other three bound slices it aliases the domain for life: read only.
func (d *Domain) Lower() []float64 { return d.lower }

// Upper is the local upper bounds.
func (d *Domain) Upper() []float64 { return d.upper }

// GlobalLower is the lower bounds that hold in the whole tree.
func (d *Domain) GlobalLower() []float64 { return d.globalLower }

// GlobalUpper is the upper bounds that hold in the whole tree.
func (d *Domain) GlobalUpper() []float64 { return d.globalUpper }

// Failed reports whether the local box is known to hold no solution. Changes are then ignored until Undo.
func (d *Domain) Failed() bool { return d.failed }

// Exhausted reports whether the global box is known to hold no solution within the cutoff.
func (d *Domain) Exhausted() bool { return d.exhausted }

// Cutoff is the largest objective value of interest.
func (d *Domain) Cutoff() float64 { return d.rows.added[objectiveSlot].rhs }

// SetCutoff restricts the whole search to Cost·x ≤ cutoff. A value above the current one is ignored.
func (d *Domain) SetCutoff(cutoff float64) {
	if cutoff < d.Cutoff() {
		d.rows.added[objectiveSlot].rhs = cutoff
		d.rescanAdded(objectiveSlot)
	}
}

// Sync hands over the bounds of every column that was touched since the last call. Some may be as they were.
func (d *Domain) Sync(set func(col int, lower, upper float64)) {
	for _, j := range d.dirtyCols {
		d.dirty[j] = false
		set(int(j), d.lower[j], d.upper[j])
	}
	d.meter.Add(3 * len(d.dirtyCols))
	d.dirtyCols = d.dirtyCols[:0]
}

// Resync makes the next Sync hand over every column for which told gives other bounds than the domain's. It serves a
// receiver that has gone back to an earlier state.
func (d *Domain) Resync(told func(col int) (lower, upper float64)) {
	for j := range d.lower {
		if lower, upper := told(j); lower != d.lower[j] || upper != d.upper[j] {
			d.touch(int32(j))
		}
	}
	d.meter.Add(3 * len(d.lower))
}

// Tallies gives the rows for propagation (gain: bounds deduced) and conflict analysis (gain: dead ends foreseen).
func (d *Domain) Tallies() []work.Tally { return []work.Tally{d.tally, d.learner.tally} }

// holds reports whether the local box implies l.
func (d *Domain) holds(l literal) bool { return d.bound[l.side] >= l.value }

// excludes reports whether no point of the local box satisfies l.
func (d *Domain) excludes(l literal) bool { return l.value > -d.bound[l.side^1] }

// tolerance is the violation allowed of a bound or side of the given value.
func tolerance(value float64) float64 {
	if size := math.Abs(value); size > 1 {
		return model.FeasibilityTol * size
	}
	return model.FeasibilityTol
}

// SetSettings changes the settings from here on.
func (d *Domain) SetSettings(settings Settings) { d.settings = settings }
