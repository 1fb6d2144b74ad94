package modelfile_test

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/branchwork/branchwork/internal/corpus"
	"github.com/branchwork/branchwork/internal/testmodel"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/model/modelfile"
)

// splitRanges is m with two rows for each that has two different finite sides.
func splitRanges(m *model.Model) *model.Model {
	split := *m
	split.RowLower, split.RowUpper, split.Rows = nil, nil, model.Matrix{Start: []int32{0}}
	for i := range m.NumRows() {
		row := m.Row(i)
		if row.Lower != row.Upper && !math.IsInf(row.Upper-row.Lower, 0) {
			split.RowLower, split.RowUpper = append(split.RowLower, row.Lower), append(split.RowUpper, math.Inf(1))
			split.Rows.Append(row.Index, row.Value)
			row.Lower = math.Inf(-1)
		}
		split.RowLower, split.RowUpper = append(split.RowLower, row.Lower), append(split.RowUpper, row.Upper)
		split.Rows.Append(row.Index, row.Value)
	}
	return &split
}

// testRoundTrip compares all but the names.
func testRoundTrip(t *testing.T, name string, m *model.Model) *model.Model {
	t.Helper()
	got, err := modelfile.Parse(name, must(modelfile.Encode(name, m)))
	if err != nil {
		t.Fatal(err)
	}
	if strings.Contains(name, ".lp") {
		m = splitRanges(m)
	}
	numbers := func(m *model.Model) []float64 {
		return slices.Concat([]float64{m.Offset, m.Sense.Sign()}, m.Cost, m.Lower, m.Upper, m.RowLower, m.RowUpper, m.Rows.Value)
	}
	if !slices.Equal(numbers(got), numbers(m)) || !slices.Equal(got.Type, m.Type) ||
		!slices.Equal(got.Rows.Start, m.Rows.Start) || !slices.Equal(got.Rows.Index, m.Rows.Index) {
		t.Fatalf("%s came back changed", name)
	}
	return got
}

func TestCorpusRoundTrips(t *testing.T) {
	for _, answer := range corpus.Answers(t, "") {
		if answer.Status != corpus.Unsupported {
			t.Run(answer.File, func(t *testing.T) {
				m := corpus.Load(t, answer.File)
				testRoundTrip(t, "m.mps", m)
				testRoundTrip(t, "m.lp", m)
			})
		}
	}
}

func TestRandomModelsRoundTrip(t *testing.T) {
	for seed := range uint64(200) {
		for _, name := range []string{"m.mps", "m.lp", "m.mps.gz", "m.lp.gz"} {
			testRoundTrip(t, name, testmodel.Random(seed, testmodel.ShapeOf(seed)))
		}
	}
}

func TestCornersRoundTrip(t *testing.T) {
	inf := math.Inf(1)
	names := []string{
		"x1", "", "a b", "a_b", "a_b", "obj", "RHS", "End", "st", "free", "inf", "NaN", "1st", ".5", "e1", "x[1,2]", "a+b", "a:b",
		"*", "$", "'MARKER'", "line\nend", `\`, "größe", "BOUND", "semi", "min", " ", "#",
	}
	limits := [][2]float64{{0, inf}, {-inf, inf}, {-inf, -2}, {0, 1}, {3, 3}, {-0.1, 0}, {1.0 / 3, inf}}
	b := model.Builder{Name: "two\nlines", Offset: -0.1}
	for k, name := range names {
		lower, upper := limits[k%len(limits)][0], limits[k%len(limits)][1]
		j := b.AddColumn(model.Column{Name: name, Cost: float64(k % 3), Lower: lower, Upper: upper, Type: model.VarType(k % 2)})
		b.AddRow(name, model.Row{Index: []int32{j}, Value: []float64{math.Pi * float64(k%4)}, Lower: lower, Upper: upper})
	}
	b.AddColumn(model.Column{Upper: -1})
	m := must(b.Build())
	for _, extension := range extensions {
		got := testRoundTrip(t, extension, m)
		for _, kept := range []string{"x1", "a_b", "obj", "größe"} {
			if slices.Index(got.ColNames, kept) != slices.Index(names, kept) {
				t.Errorf("%s: the name %s was not kept: %q", extension, kept, got.ColNames)
			}
		}
		testRoundTrip(t, extension, must(new(model.Builder).Build()))
	}
	path, x := filepath.Join(t.TempDir(), "x.sol.gz"), slices.Clone(m.Cost)
	x[0], x[1] = 1.0/3, -1e25
	if err := modelfile.WriteSolution(path, m, x); err != nil || !slices.Equal(must(modelfile.ReadSolution(path, m)), x) {
		t.Errorf("the solution came back changed: %v", err)
	}
}

func TestMPSRangesAreRightToTheLastBit(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	var b model.Builder
	for range 1000 {
		one, other := rng.NormFloat64(), rng.NormFloat64()*math.Pow10(rng.IntN(9))
		b.AddRow("", model.Row{Lower: min(one, other), Upper: max(one, other)})
	}
	m := must(b.Build())
	got := must(modelfile.Parse(".mps", must(modelfile.Encode(".mps", m))))
	adjacent := func(a, b float64) bool { return math.Nextafter(a, b) == b }
	if !slices.EqualFunc(got.RowLower, m.RowLower, adjacent) || !slices.EqualFunc(got.RowUpper, m.RowUpper, adjacent) {
		t.Error("a side moved by more than its last bit")
	}
}

func TestFailedWriteLeavesTheOldFile(t *testing.T) {
	dir := t.TempDir()
	path, m := filepath.Join(dir, "m.mps"), testmodel.Random(1, testmodel.Shape{})
	if err := modelfile.Write(path, m); err != nil {
		t.Fatal(err)
	}
	var crossed model.Builder
	crossed.AddRow("r", model.Row{Lower: 2, Upper: 1})
	if err := modelfile.Write(path, must(crossed.Build())); err == nil || !strings.Contains(err.Error(), `row "r"`) {
		t.Errorf("got %v", err)
	}
	if !reflect.DeepEqual(must(modelfile.Read(path)).Cost, m.Cost) || len(must(os.ReadDir(dir))) != 1 {
		t.Error("the folder changed")
	}
}

func TestWriteKeepsALink(t *testing.T) {
	target, link := filepath.Join(t.TempDir(), "m.lp"), filepath.Join(t.TempDir(), "link.lp")
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	m := testmodel.Random(1, testmodel.Shape{})
	if err := modelfile.Write(link, m); err != nil || must(modelfile.Read(target)).NumCols() != m.NumCols() {
		t.Errorf("the link's target was not written: %v", err)
	}
}

func TestReadSolution(t *testing.T) {
	m := must(modelfile.Parse("m.lp", file("min x + y + z|end")))
	read := func(text string) ([]float64, error) {
		path := filepath.Join(t.TempDir(), "x.sol")
		if err := os.WriteFile(path, file(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return modelfile.ReadSolution(path, m)
	}
	for _, text := range []string{
		"=obj= 3.5|z 2.5|x 1",
		"\ufeff# Objective value = 3.5\r|x 1\r|y 0\r||z\t2.5e0\r|",
		"solution status: optimal solution found|objective value:   3.5|x     1 \t(obj:1)|z     2.5 \t(obj:1)|",
	} {
		if x, err := read(text); err != nil || !slices.Equal(x, []float64{1, 0, 2.5}) {
			t.Errorf("%q: got %v, %v", text, x, err)
		}
	}
	for text, want := range map[string]string{
		"x 1|w 2": `:2: the model has no column "w"`, "x": ":1: expected", "x one": ":1: \"one\" is not a number", "x 1|x 2": "line 1",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
