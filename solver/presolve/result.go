package presolve

import (
	"slices"

	"github.com/branchwork/branchwork/solver/clique"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/work"
)

// Verdict is what presolve found out about a model.
type Verdict uint8

// The verdicts.
const (
	// Reduced means that Result.Model remains to be solved.
	Reduced Verdict = iota
	Infeasible
	// InfeasibleOrUnbounded means that the model is unbounded if it has a feasible point.
	InfeasibleOrUnbounded
)

// Result is the outcome of presolve. It is immutable, so forks share it. Unless the verdict is Reduced, only Tallies
// and TrackError are set.
type Result struct {
	Verdict Verdict
	// Model is a minimisation with integer bounds rounded, possibly without rows or columns. Its objective, with the
	// offset, is Sense.Sign() times that of the original.
	Model *model.Model
	// Columns gives the original column of each column of Model, ascending.
	Columns []int32
	// Rows gives the original row that each row of Model stems from.
	Rows []int32
	// Cliques and Implications hold at every feasible point of Model. Implications are sorted by literal.
	Cliques      *clique.Table
	Implications []clique.Implication
	// Tallies has one row for each technique. Gain counts changed bounds, sides and coefficients and removed lines.
	Tallies []work.Tally
	// Tracked is the tracked point, moved as by Forward; nil if there is none.
	Tracked []float64
	// TrackError names the first technique that lost the tracked point. It wraps ErrExcluded.
	TrackError error

	// fixed has the values of the fixed columns, among all original ones.
	fixed   []float64
	history history
}

// Postsolve returns the point of the original model that a point of the reduced one stands for.
func (r *Result) Postsolve(x []float64) []float64 {
	original := slices.Clone(r.fixed)
	for k, j := range r.Columns {
		original[j] = x[k]
	}
	for _, s := range slices.Backward(r.history.undo) {
		s.apply(original)
	}
	return original
}

// Forward maps a feasible point of the original model to a feasible point of the reduced one that is no worse.
func (r *Result) Forward(original []float64) []float64 {
	moved := slices.Clone(original)
	for _, s := range r.history.moves {
		s.apply(moved)
	}
	return pick(moved, r.Columns)
}

func pick[T any](values []T, at []int32) []T {
	picked := make([]T, len(at))
	for k, j := range at {
		picked[k] = values[j]
	}
	return picked
}

// unreduced is the result for a normalised model that stays as it is.
func unreduced(m *model.Model, meter *work.Meter) *Result {
	r := &Result{Model: m, Columns: make([]int32, m.NumCols()), Cliques: clique.New(m, nil, meter), fixed: m.Lower}
	for j := range r.Columns {
		r.Columns[j] = int32(j)
	}
	r.Rows = make([]int32, m.NumRows())
	for i := range r.Rows {
		r.Rows[i] = int32(i)
	}
	return r
}

// remaining lists the lines that are not removed.
func (l *lines) remaining() []int32 {
	list := make([]int32, 0, l.count)
	for i, removed := range l.removed {
		if !removed {
			list = append(list, int32(i))
		}
	}
	return list
}

func (p *problem) result() *Result {
	if p.verdict != Reduced {
		return &Result{Verdict: p.verdict}
	}
	r := &Result{Columns: p.cols.remaining(), Rows: p.rows.remaining(), fixed: p.lower, history: p.history}
	number := make([]int32, len(p.cost))
	for k, j := range r.Columns {
		number[j] = int32(k)
	}
	r.Model = &model.Model{
		Offset: p.offset, Cost: pick(p.cost, r.Columns), Type: pick(p.kind, r.Columns),
		Lower: pick(p.lower, r.Columns), Upper: pick(p.upper, r.Columns),
	}
	p.copyRows(r.Model)
	for k, j := range r.Model.Rows.Index {
		r.Model.Rows.Index[k] = number[j]
	}
	renumber := func(l clique.Literal) clique.Literal { return clique.Of(int(number[l.Col()]), !l.Complemented()) }
	p.pruneFindings()
	for k, pair := range p.conflicts {
		p.conflicts[k] = [2]clique.Literal{renumber(pair[0]), renumber(pair[1])}
	}
	r.Cliques = clique.New(r.Model, p.conflictCliques(), p.meter)
	for _, implied := range p.implications {
		implied.If, implied.Col = renumber(implied.If), number[implied.Col]
		r.Implications = append(r.Implications, implied)
	}
	p.meter.Add(2*len(r.Model.Rows.Index) + 10*len(r.Columns) + 2*len(number))
	return r
}

// copyRows gives m the remaining rows, with the original column numbers.
func (p *problem) copyRows(m *model.Model) {
	rows := p.rows.remaining()
	entries := 0
	for _, i := range rows {
		entries += p.rows.size(int(i))
	}
	m.RowLower, m.RowUpper, m.Rows = pick(p.rowLower, rows), pick(p.rowUpper, rows), emptyMatrix(len(rows), entries)
	for _, i := range rows {
		m.Rows.Append(p.row(int(i)))
	}
	p.meter.Add(entries + 10*len(rows))
}

// emptyMatrix has no lines, but room for them.
func emptyMatrix(lines, entries int) model.Matrix {
	return model.Matrix{
		Start: make([]int32, 1, lines+1), Index: make([]int32, 0, entries), Value: make([]float64, 0, entries),
	}
}
