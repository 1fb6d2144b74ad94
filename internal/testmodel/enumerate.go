package testmodel

import (
	"fmt"
	"iter"
	"math"
	"math/big"
	"slices"

	"github.com/branchwork/branchwork/solver/model"
)

// Status is the true outcome of a model, in the words of the solver's statuses.
type Status string

// The outcomes.
const (
	Optimal    Status = "optimal"
	Infeasible Status = "infeasible"
	Unbounded  Status = "unbounded"
)

// Truth is what enumeration finds.
type Truth struct {
	Status Status
	// Objective is in the model's own sense, with its constant. Unless the status is Optimal it is infinite: the worst
	// value if infeasible, the best if unbounded.
	Objective float64
	// Optima has one optimal point for each optimal assignment of the integer variables.
	Optima [][]float64
}

// Solve enumerates the assignments of m's integer variables and solves the LP that each leaves, exactly. An implied
// integer counts as continuous. It panics if an integer variable has no finite range in the relaxation.
func Solve(m *model.Model) Truth { return SolveWithin(m, 0) }

// SolveWithin is Solve with rows and continuous bounds widened by a tolerance, relative beyond 1. Use it for a model
// whose numbers carry rounding errors.
func SolveWithin(m *model.Model, tolerance float64) Truth {
	sign := m.Sense.Sign()
	truth := Truth{Status: Infeasible, Objective: sign * math.Inf(1)}
	for x, status := range completions(m, tolerance) {
		if status == Unbounded {
			return Truth{Status: Unbounded, Objective: -sign * math.Inf(1)}
		}
		value := m.Objective(x)
		gain, tie := sign*(truth.Objective-value), roundingTol*max(1, math.Abs(value))
		if gain > tie {
			truth = Truth{Status: Optimal, Objective: value}
		}
		if gain >= -tie {
			truth.Optima = append(truth.Optima, slices.Clone(x))
		}
	}
	return truth
}

// FeasiblePoints lists all feasible points of a pure integer model. For a mixed one it lists, for each feasible
// assignment of the integer variables, one completion: the best, if there is a best.
func FeasiblePoints(m *model.Model) [][]float64 {
	var points [][]float64
	for x := range completions(m, 0) {
		points = append(points, slices.Clone(x))
	}
	return points
}

// roundingTol absorbs the error of a short sum of floats. It is far below the solver's tolerances.
const roundingTol = 1e-11

func widen(lower, upper, tolerance float64) (wideLower, wideUpper float64) {
	if tolerance == 0 {
		return lower, upper
	}
	return lower - tolerance*max(1, math.Abs(lower)), upper + tolerance*max(1, math.Abs(upper))
}

// enumerator walks the integer assignments depth first, skipping those that a row's activity range rules out.
type enumerator struct {
	m                    *model.Model
	tolerance            float64
	integers, continuous []int
	byColumn             model.Matrix
	// lower and upper are the box of the current subtree; x is the latest completion.
	lower, upper, x []float64
	// lp has the continuous columns and mixedRows, the rows that hold any.
	lp        *exactLP
	mixedRows []int
}

// completions yields each feasible integer assignment with its continuous part, and the status of that part's LP.
func completions(m *model.Model, tolerance float64) iter.Seq2[[]float64, Status] {
	return func(yield func([]float64, Status) bool) {
		e := &enumerator{
			m: m, tolerance: tolerance, byColumn: m.Rows.Transpose(m.NumCols()),
			lower: slices.Clone(m.Lower), upper: slices.Clone(m.Upper), x: make([]float64, m.NumCols()),
		}
		for j, kind := range m.Type {
			if kind == model.Integer {
				e.integers = append(e.integers, j)
			} else {
				e.continuous = append(e.continuous, j)
				e.lower[j], e.upper[j] = widen(e.lower[j], e.upper[j], tolerance)
			}
		}
		for i := range m.NumRows() {
			if !e.mayHold(int32(i)) {
				return
			}
		}
		if e.boundIntegers() {
			e.lp, e.mixedRows = e.subproblem(e.continuous, func(j int) float64 { return m.Sense.Sign() * m.Cost[j] })
			e.descend(0, yield)
		}
	}
}

// subproblem is the LP over some columns and the rows that they touch, with the other columns at 0.
func (e *enumerator) subproblem(cols []int, costOf func(j int) float64) (lp *exactLP, rows []int) {
	var dense [][]float64
	for i := range e.m.NumRows() {
		line, row := make([]float64, len(cols)), e.m.Row(i)
		for k, j := range row.Index {
			if at := slices.Index(cols, int(j)); at >= 0 {
				line[at] = row.Value[k]
			}
		}
		if slices.ContainsFunc(line, func(a float64) bool { return a != 0 }) {
			rows, dense = append(rows, i), append(dense, line)
		}
	}
	cost := make([]float64, len(cols))
	for k, j := range cols {
		cost[k] = costOf(j)
	}
	lp = newExactLP(cost, dense)
	for k, j := range cols {
		lp.setBounds(k, e.lower[j], e.upper[j], new(big.Rat))
	}
	for k, i := range rows {
		lower, upper := widen(e.m.RowLower[i], e.m.RowUpper[i], e.tolerance)
		lp.setBounds(len(cols)+k, lower, upper, new(big.Rat))
	}
	return lp, rows
}

// boundIntegers rounds the integers' bounds, taking missing ones from the relaxation. It fails if that is infeasible.
func (e *enumerator) boundIntegers() bool {
	all := slices.Concat(e.integers, e.continuous)
	for at, j := range e.integers {
		for side, bound := range []*float64{&e.lower[j], &e.upper[j]} {
			if !math.IsInf(*bound, 0) {
				continue
			}
			cost := make([]float64, len(all))
			cost[j] = float64(1 - 2*side)
			lp, _ := e.subproblem(all, func(k int) float64 { return cost[k] })
			switch lp.solve() {
			case Infeasible:
				return false
			case Unbounded:
				panic(fmt.Sprintf("testmodel: integer column %d has no finite range", j))
			case Optimal:
				*bound = lp.float(at)
			}
		}
		e.lower[j], e.upper[j] = math.Ceil(e.lower[j]-model.Epsilon), math.Floor(e.upper[j]+model.Epsilon)
	}
	return true
}

// mayHold reports whether row i's activity range over the box meets its sides.
func (e *enumerator) mayHold(i int32) bool {
	row := e.m.Row(int(i))
	var least, most float64
	for k, j := range row.Index {
		a, b := row.Value[k]*e.lower[j], row.Value[k]*e.upper[j]
		least, most = least+min(a, b), most+max(a, b)
	}
	lower, upper := widen(row.Lower, row.Upper, e.tolerance+roundingTol)
	return least <= upper && most >= lower && lower <= upper
}

func (e *enumerator) descend(depth int, yield func([]float64, Status) bool) (more bool) {
	if depth == len(e.integers) {
		status := e.complete()
		return status == Infeasible || yield(e.x, status)
	}
	j := e.integers[depth]
	rows, _ := e.byColumn.Line(j)
	lower, upper := e.lower[j], e.upper[j]
	for v := lower; v <= upper; v++ {
		e.lower[j], e.upper[j], e.x[j] = v, v, v
		if !slices.ContainsFunc(rows, func(i int32) bool { return !e.mayHold(i) }) && !e.descend(depth+1, yield) {
			return false
		}
	}
	e.lower[j], e.upper[j] = lower, upper
	return true
}

// complete optimises the continuous variables, given the integer ones.
func (e *enumerator) complete() Status {
	for at, i := range e.mixedRows {
		var fixed big.Rat
		row := e.m.Row(i)
		for k, j := range row.Index {
			if e.m.Type[j] == model.Integer && e.x[j] != 0 {
				term := rational(row.Value[k])
				fixed.Add(&fixed, term.Mul(term, rational(e.x[j])))
			}
		}
		lower, upper := widen(row.Lower, row.Upper, e.tolerance)
		e.lp.setBounds(len(e.continuous)+at, lower, upper, &fixed)
	}
	status := e.lp.solve()
	for k, j := range e.continuous {
		e.x[j] = e.lp.float(k)
	}
	return status
}
