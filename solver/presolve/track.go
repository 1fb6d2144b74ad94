package presolve

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/work"
)

// ErrExcluded marks a reduction that lost the tracked point without leaving an equally good one.
var ErrExcluded = errors.New("presolve excluded the tracked optimum")

// trackTol is wider than the feasibility tolerance, which the tracked point may use up before reductions scale it.
const trackTol = 10 * model.FeasibilityTol

// tracker follows a feasible point through presolve. A nil tracker does nothing.
type tracker struct {
	original, x []float64
	objective   float64
	// moved is the number of moves applied to x.
	moved int
	err   error
}

func newTracker(m *model.Model, point []float64) *tracker {
	if point == nil {
		return nil
	}
	return &tracker{original: point, x: slices.Clone(point), objective: m.Objective(point)}
}

// check blames the named technique if the problem no longer holds the point.
func (t *tracker) check(p *problem, technique string) {
	if t == nil || t.err != nil {
		return
	}
	for _, move := range p.history.moves[t.moved:] {
		move.apply(t.x)
	}
	t.moved = len(p.history.moves)
	uncharged := *p
	uncharged.meter = &work.Meter{}
	// Reading a line compacts it, which would change the work charged later.
	uncharged.rows.spans, uncharged.rows.index = slices.Clone(p.rows.spans), slices.Clone(p.rows.index)
	uncharged.rows.value = slices.Clone(p.rows.value)
	if fault := t.fault(&uncharged); fault != "" {
		t.err = fmt.Errorf("%w: after %s, %s", ErrExcluded, technique, fault)
	}
}

func outside(x, lower, upper, magnitude float64) bool {
	tol := trackTol * max(1, magnitude)
	return x < lower-tol || x > upper+tol
}

func (t *tracker) fault(p *problem) string {
	if p.verdict != Reduced {
		return "the model is said to have no optimum"
	}
	objective := p.offset
	for _, j := range p.cols.remaining() {
		if outside(t.x[j], p.lower[j], p.upper[j], math.Abs(t.x[j])) ||
			p.integer(int(j)) && outside(t.x[j]-math.Round(t.x[j]), 0, 0, 1) {
			return fmt.Sprintf("column %d may not take its value %g", j, t.x[j])
		}
		objective += p.cost[j] * t.x[j]
	}
	for _, i := range p.rows.remaining() {
		row := p.view(int(i))
		if sum := row.Activity(t.x); outside(sum, row.Lower, row.Upper, math.Abs(sum)) {
			return fmt.Sprintf("a row's sum %g is outside [%g, %g]", sum, row.Lower, row.Upper)
		}
	}
	if outside(objective, math.Inf(-1), t.objective, math.Abs(t.objective)) {
		return fmt.Sprintf("the objective has risen from %g to %g", t.objective, objective)
	}
	return t.faultyFinding(p)
}

func (t *tracker) faultyFinding(p *problem) string {
	for _, pair := range p.conflicts {
		a, b := pair[0], pair[1]
		if p.binary(a.Col()) && p.binary(b.Col()) && a.Value(t.x)+b.Value(t.x) > 1.5 {
			return fmt.Sprintf("columns %d and %d are said to conflict", a.Col(), b.Col())
		}
	}
	for _, implied := range p.implications {
		if !p.informative(implied) || implied.If.Value(t.x) < 0.5 {
			continue
		}
		x := t.x[implied.Col]
		if implied.Upper == (x > implied.Bound) && outside(x, implied.Bound, implied.Bound, math.Abs(x)) {
			return fmt.Sprintf("column %d is said to bound column %d by %g", implied.If.Col(), implied.Col, implied.Bound)
		}
	}
	return ""
}

func (t *tracker) finish(r *Result) {
	switch {
	case t == nil:
	case t.err != nil:
		r.TrackError = t.err
	case r.Verdict != Reduced:
		r.TrackError = fmt.Errorf("%w: a column or row has an empty range", ErrExcluded)
	default:
		r.Tracked = r.Forward(t.original)
	}
}
