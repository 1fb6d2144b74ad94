package observation_test

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/internal/testmodel"
	"github.com/branchwork/branchwork/observation"
	"github.com/branchwork/branchwork/solver/model"
)

func dense(row model.Row, cols int) []float64 {
	a := make([]float64, cols)
	for k, j := range row.Index {
		a[j] = row.Value[k]
	}
	return a
}

// inequalities is the model's Ax ≤ β.
func inequalities(m *model.Model) (a [][]float64, beta []float64) {
	for i := range m.NumRows() {
		for k, b := range []float64{m.RowLower[i], m.RowUpper[i]} {
			if sign, row := float64(2*k-1), dense(m.Row(i), m.NumCols()); !math.IsInf(b, 0) {
				a, beta = append(a, floats.ScaleTo(row, sign, row)), append(beta, sign*b)
			}
		}
	}
	return a, beta
}

// stats is the mean, the deviation, the minimum and the maximum.
func stats(values []float64) []float64 {
	if len(values) == 0 {
		return make([]float64, 4)
	}
	return []float64{stat.Mean(values, nil), math.Sqrt(max(stat.PopVariance(values, nil), 0)), floats.Min(values), floats.Max(values)}
}

func percentile(values []float64, share float64) float64 {
	sorted, at := slices.Sorted(slices.Values(values)), share*float64(len(values)-1)
	part := at - math.Floor(at)
	return (1-part)*sorted[int(at)] + part*sorted[int(math.Ceil(at))]
}

func over(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}

func nonzeros(v []float64) float64 {
	return float64(floats.Count(func(a float64) bool { return a != 0 }, v))
}

func compareVector(t *testing.T, name string, got []float32, want []float64) {
	t.Helper()
	var table observation.Table
	for _, v := range got {
		table = append(table, []float32{v})
	}
	compare(t, name, table, [][]float64{want})
}

// boxVariables is MilpVariableFeatures.
func boxVariables(m *model.Model, costScale float64, lower, upper []float64) (variables [][]float64) {
	for j, kind := range m.Type {
		binary := kind == model.Integer && m.Lower[j] >= 0 && m.Upper[j] <= 1
		v := []float64{
			m.Cost[j] * costScale,
			flag(binary), flag(kind == model.Integer && !binary), flag(kind == model.ImpliedInteger), flag(kind == model.Continuous),
			0, 0, 0, 0,
		}
		for k, b := range []float64{lower[j], upper[j]} {
			if !math.IsInf(b, 0) {
				v[5+k], v[7+k] = 1, b
			}
		}
		variables = append(variables, v)
	}
	return variables
}

func TestMilpBipartiteFollowsTheFormulas(t *testing.T) {
	var o observation.MilpBipartite
	for seed := range uint64(100) {
		m := testmodel.Random(seed, testmodel.ShapeOf(seed))
		for _, o.Normalize = range []bool{false, true} {
			testenv.Must(t, observation.Update(&o, observation.State{Model: m, Stage: observation.BeforeSolve}))
			costScale := m.Sense.Sign()
			a, beta := inequalities(m)
			var biases [][]float64
			for i, row := range a {
				if length := norm(row); o.Normalize {
					floats.Scale(1/length, row)
					beta[i] /= length
				}
				biases = append(biases, beta[i:i+1])
			}
			if o.Normalize {
				costScale /= norm(m.Cost)
			}
			compare(t, "variables", o.Variables, boxVariables(m, costScale, m.Lower, m.Upper))
			compare(t, "constraints", o.Constraints, biases)
			compare(t, "edges", denseEdges(&o.Edges), a)
		}
	}
}

// denseHutter leaves the features of the relaxation open.
func denseHutter(m *model.Model) []float64 {
	a, beta := inequalities(m)
	n := m.NumCols()
	var rowCounts, quotients, variations []float64
	counts, adjacent := make([]float64, n), make([][]float64, n)
	for j := range adjacent {
		adjacent[j] = make([]float64, n)
	}
	for i, row := range a {
		var magnitudes []float64
		for j, v := range row {
			if v == 0 {
				continue
			}
			if counts[j]++; beta[i] != 0 {
				quotients, magnitudes = append(quotients, v/beta[i]), append(magnitudes, math.Abs(v/beta[i]))
			}
			for k, w := range row {
				adjacent[j][k] += flag(w != 0 && k != j)
			}
		}
		rowCounts, variations = append(rowCounts, nonzeros(row)), append(variations, over(stats(magnitudes)[1], stats(magnitudes)[0]))
	}
	var degrees, perRow, perCount, perRoot, sizes []float64
	integers := 0.0
	for j, c := range m.Cost {
		degrees, perRow = append(degrees, nonzeros(adjacent[j])), append(perRow, over(c, float64(len(a))))
		if counts[j] > 0 {
			perCount, perRoot = append(perCount, c/counts[j]), append(perRoot, c/math.Sqrt(counts[j]))
		}
		if m.Type[j] == model.Integer {
			if integers++; !math.IsInf(m.Upper[j]-m.Lower[j], 0) {
				sizes = append(sizes, math.Floor(m.Upper[j])-math.Ceil(m.Lower[j])+1)
			}
		}
	}
	f := []float64{float64(n), float64(len(a)), floats.Sum(counts)}
	for _, s := range [][]float64{stats(counts), stats(rowCounts), stats(degrees)} {
		f = append(f, s[0], s[3], s[2], s[1])
	}
	open := math.NaN()
	return slices.Concat(f, []float64{
		percentile(degrees, 0.25), percentile(degrees, 0.75), over(floats.Sum(degrees), float64(n*(n-1))), open, open, open, open,
		stats(perRow)[1], stats(perCount)[1], stats(perRoot)[1],
	}, stats(quotients)[:2], stats(variations)[:2], stats(sizes)[:2],
		[]float64{1 - over(float64(len(sizes)), integers), 1 - integers/float64(n)})
}

func TestHutterFollowsTheFormulas(t *testing.T) {
	var o observation.Hutter2011
	check := func(m *model.Model, want []float64) {
		testenv.Must(t, observation.Update(&o, observation.State{Model: m, Stage: observation.BeforeSolve}))
		compareVector(t, m.Name, o.Features, want)
	}
	for seed := range uint64(200) {
		m := testmodel.Random(seed, testmodel.Shape{Mixed: seed%2 == 0})
		want, truth := denseHutter(m), testmodel.Solve(m.Relaxed())
		relaxation := want[observation.HutterFeatures.Index("lp_slack_mean"):][:4]
		if relaxation[3] = truth.Objective; truth.Status != testmodel.Optimal {
			clear(relaxation)
		}
		check(m, want)
	}
	// Rows both shorter and longer than a bit set of all columns.
	for _, m := range []*model.Model{
		testenv.Generate(t, "facilities", testenv.Settings{"n_customers": 25, "n_facilities": 15}),
		testenv.Generate(t, "indset", testenv.Settings{"n_nodes": 250}),
	} {
		check(m, denseHutter(m))
	}
}
