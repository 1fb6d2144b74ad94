package model_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/branchwork/branchwork/solver/model"
)

var inf = math.Inf(1)

func ExampleBuilder() {
	b := model.Builder{Sense: model.Maximize}
	x := b.AddColumn(model.Column{Name: "x", Cost: 3, Upper: 4, Type: model.Integer})
	y := b.AddColumn(model.Column{Name: "y", Cost: 2, Upper: math.Inf(1)})
	b.AddRow("budget", model.Row{Index: []int32{x, y}, Value: []float64{1, 2}, Lower: math.Inf(-1), Upper: 5})
	m, _ := b.Build()
	fmt.Println(m.Objective([]float64{4, 0.5}), m.Check([]float64{4, 0.5}))
	fmt.Println(m.Check([]float64{4, 1}))
	// Output:
	// 13 <nil>
	// not a solution: row "budget" is 6, outside [-Inf, 5]
}

// small is  −1000 ≤ x + 2y ≤ 4,  x integer in [0, 3],  y ≤ 1.
func small() *model.Model {
	return &model.Model{
		Cost: []float64{1, 1}, Lower: []float64{0, -inf}, Upper: []float64{3, 1}, Type: []model.VarType{model.Integer, model.Continuous},
		RowLower: []float64{-1000}, RowUpper: []float64{4},
		Rows: model.Matrix{Start: []int32{0, 2}, Index: []int32{0, 1}, Value: []float64{1, 2}},
	}
}

func dense(a model.Matrix, width int) *mat.Dense {
	d := mat.NewDense(a.Lines(), width, nil)
	for i := range a.Lines() {
		index, value := a.Line(i)
		for k, j := range index {
			d.Set(i, int(j), value[k])
		}
	}
	return d
}

func TestBuilderAndTransposeMatchDenseAlgebra(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var transposed model.Matrix
	for range 200 {
		rows, cols := 1+rng.IntN(6), 1+rng.IntN(6)
		var b model.Builder
		want := mat.NewDense(rows, cols, nil)
		for i := range rows {
			var row model.Row
			for range rng.IntN(9) {
				j, v := rng.IntN(cols), float64(rng.IntN(5)-2)
				row.Index, row.Value = append(row.Index, int32(j)), append(row.Value, v)
				want.Set(i, j, want.At(i, j)+v)
			}
			b.AddRow("", row)
		}
		for range cols {
			b.AddColumn(model.Column{})
		}
		m, err := b.Build()
		if err != nil {
			t.Fatal(err)
		}
		m.Rows.TransposeInto(&transposed, cols)
		if !mat.Equal(dense(m.Rows, cols), want) || !mat.Equal(dense(transposed, rows), want.T()) || slices.Contains(m.Rows.Value, 0) {
			t.Fatalf("got %v and %v, want %v", m.Rows, transposed, want)
		}
		if back := transposed.Transpose(rows); !slices.Equal(back.Index, m.Rows.Index) {
			t.Fatalf("columns do not ascend: %v", m.Rows)
		}
	}
}

func TestNames(t *testing.T) {
	var b model.Builder
	for _, name := range []string{"", "y", ""} {
		b.AddColumn(model.Column{Name: name})
	}
	b.AddRow("", model.Row{})
	m, err := b.Build()
	if err != nil {
		t.Fatal(err)
	}
	if got := fmt.Sprint([]string{m.ColName(0), m.ColName(1), m.ColName(2), m.RowName(0)}); got != "[x0 y x2 c0]" || m.RowNames != nil {
		t.Errorf("got %s", got)
	}
	if again, _ := b.Build(); again.NumCols() != 0 {
		t.Error("Build left the builder filled")
	}
}

func TestNormalizeMakesHugeLimitsInfiniteAndDropsTinyEntries(t *testing.T) {
	m := small()
	m.Lower[0], m.Upper[0], m.RowLower[0], m.RowUpper[0], m.Rows.Value[0] = -1e20, 9e19, -1e30, 1e20, -1e-9
	dropped, err := m.Normalize()
	if got := []float64{m.Lower[0], m.Upper[0], m.RowLower[0], m.RowUpper[0]}; !slices.Equal(got, []float64{-inf, 9e19, -inf, inf}) {
		t.Errorf("limits %v", got)
	}
	if dropped != 1 || err != nil || !slices.Equal(m.Row(0).Index, []int32{1}) {
		t.Errorf("dropped %d, leaving %v: %v", dropped, m.Row(0), err)
	}
}

func TestInvalidModelsAreRefused(t *testing.T) {
	for want, spoil := range map[string]func(*model.Model){
		"constant cannot be NaN":             func(m *model.Model) { m.Offset = math.NaN() },
		`"x1": a cost cannot be +Inf`:        func(m *model.Model) { m.Cost[1] = inf },
		"lower limit cannot be NaN":          func(m *model.Model) { m.Lower[0] = math.NaN() },
		"lower limit cannot be +Inf":         func(m *model.Model) { m.Lower[0] = 1e20 },
		`"c0": an upper limit cannot be -In`: func(m *model.Model) { m.RowUpper[0] = -inf },
		`coefficient of "x1" cannot be NaN`:  func(m *model.Model) { m.Rows.Value[1] = math.NaN() },
		`coefficient of "x0" cannot be 1e+2`: func(m *model.Model) { m.Rows.Value[0] = 1e20 },
		"no column has index 2":              func(m *model.Model) { m.Rows.Index[1] = 2 },
		"no column has index -1":             func(m *model.Model) { m.Rows.Index[1] = -1 },
		"columns differ":                     func(m *model.Model) { m.ColNames = []string{"x"} },
		"rows differ":                        func(m *model.Model) { m.RowUpper = nil },
		"values differ":                      func(m *model.Model) { m.Rows.Value = nil },
		"row starts":                         func(m *model.Model) { m.Rows.Start[1] = 3 },
		"unknown type":                       func(m *model.Model) { m.Type[0] = 9 },
		"unknown sense":                      func(m *model.Model) { m.Sense = 9 },
	} {
		m := small()
		spoil(m)
		if _, err := m.Normalize(); !errors.Is(err, model.ErrInvalid) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	var b model.Builder
	b.AddRow("", model.Row{Index: []int32{b.AddColumn(model.Column{})}})
	b.AddRow("", model.Row{Value: []float64{1}})
	if _, err := b.Build(); !errors.Is(err, model.ErrInvalid) {
		t.Errorf("rows with unequal numbers of columns and values: %v", err)
	}
}

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		x         []float64
		violation string
	}{
		{[]float64{2, 1}, ""},
		{[]float64{-9e-7, 1 + 9e-7}, ""},
		{[]float64{0, -500.0004}, ""},
		{[]float64{0, -500.0006}, "row"},
		{[]float64{3, 0.50001}, "row"},
		{[]float64{0, 1 + 2e-6}, "outside"},
		{[]float64{1 + 2e-6, 0}, "integer"},
		{[]float64{0, math.NaN()}, "NaN"},
		{[]float64{0, -inf}, "column"},
		{[]float64{0}, "1 values"},
	} {
		err := small().Check(c.x)
		if errors.Is(err, model.ErrInfeasible) != (c.violation != "") || !strings.Contains(fmt.Sprint(err), c.violation) {
			t.Errorf("%v: got %v, want %q", c.x, err, c.violation)
		}
	}
}

func TestCheckSeesThroughCancellation(t *testing.T) {
	var b model.Builder
	for range 3 {
		b.AddColumn(model.Column{Upper: inf})
	}
	b.AddRow("", model.Row{Index: []int32{0, 1, 2}, Value: []float64{1e9, 1, -1e9}, Lower: 1, Upper: 1})
	m, err := b.Build()
	if err != nil {
		t.Fatal(err)
	}
	if m.Check([]float64{1e9, 1, 1e9}) != nil || m.Check([]float64{1e9, 2, 1e9}) == nil {
		t.Error("a small term was lost between two large ones")
	}
}

func TestRelaxed(t *testing.T) {
	m := small()
	if err := m.Relaxed().Check([]float64{0.5, 0}); err != nil || !reflect.DeepEqual(m, small()) {
		t.Errorf("the relaxation refuses a fraction, or changed the model: %v", err)
	}
}
