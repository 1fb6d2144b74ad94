// Package model holds a mixed-integer linear program:
//
//	optimise  Cost·x + Offset
//	such that RowLower ≤ A x ≤ RowUpper,  Lower ≤ x ≤ Upper,  x_j integer where Type[j] says so.
//
// Missing bounds and sides are ±math.Inf.
package model

import "strconv"

// Sense is the direction of optimisation.
type Sense uint8

// The two senses.
const (
	Minimize Sense = iota
	Maximize
)

// Sign is the factor that turns the objective into one to minimise.
func (s Sense) Sign() float64 {
	if s == Maximize {
		return -1
	}
	return 1
}

// VarType says which values a variable may take.
type VarType uint8

// The variable types.
const (
	Continuous VarType = iota
	Integer
	// ImpliedInteger is integral in every feasible point whose Integer variables are, so it needs no branching.
	ImpliedInteger
)

// Model is immutable once built: solvers and their forks share it.
type Model struct {
	Name   string
	Sense  Sense
	Offset float64

	Cost, Lower, Upper []float64
	Type               []VarType

	RowLower, RowUpper []float64
	// Rows is A by rows. Columns ascend within a row, without repeats or zeros.
	Rows Matrix

	// ColNames and RowNames are nil in a model without names.
	ColNames, RowNames []string
}

// NumCols is the number of variables.
func (m *Model) NumCols() int { return len(m.Cost) }

// NumRows is the number of constraints.
func (m *Model) NumRows() int { return len(m.RowLower) }

// ColName is the name of column j, or "x" and its index if it has none.
func (m *Model) ColName(j int) string { return nameOr(m.ColNames, j, "x") }

// RowName is the name of row i, or "c" and its index if it has none.
func (m *Model) RowName(i int) string { return nameOr(m.RowNames, i, "c") }

func nameOr(names []string, at int, prefix string) string {
	if names != nil && names[at] != "" {
		return names[at]
	}
	return prefix + strconv.Itoa(at)
}

// Relaxed is the model with every variable continuous. It shares all other data with m.
func (m *Model) Relaxed() *Model {
	relaxed := *m
	relaxed.Type = make([]VarType, m.NumCols())
	return &relaxed
}

// Objective is the value of x in the model's own sense, with the constant.
func (m *Model) Objective(x []float64) float64 {
	sum := m.Offset
	for j, c := range m.Cost {
		sum += c * x[j]
	}
	return sum
}

// Row is constraint i. Its slices alias the model.
func (m *Model) Row(i int) Row {
	index, value := m.Rows.Line(i)
	return Row{Index: index, Value: value, Lower: m.RowLower[i], Upper: m.RowUpper[i]}
}

// Row is the constraint Lower ≤ Σ Value[k]·x[Index[k]] ≤ Upper.
type Row struct {
	Index        []int32
	Value        []float64
	Lower, Upper float64
}

// Activity is the row's sum at x.
func (r Row) Activity(x []float64) float64 {
	sum := 0.0
	for k, j := range r.Index {
		sum += r.Value[k] * x[j]
	}
	return sum
}
