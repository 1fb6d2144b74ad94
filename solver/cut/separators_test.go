package cut_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/branchwork/branchwork/solver/clique"
	"github.com/branchwork/branchwork/solver/cut"
	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/model/modelfile"
	"github.com/branchwork/branchwork/solver/work"
)

func parse(t *testing.T, text string) *model.Model {
	t.Helper()
	m, err := modelfile.Parse("test.lp", []byte(text+"\nend\n"))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// stableSet asks for the largest stable set in a ring, where each vertex is joined to the next reach ones.
func stableSet(size, reach int) string {
	objective, rows, names := "", "", ""
	for v := range size {
		objective, names = objective+fmt.Sprintf(" - x%d", v), names+fmt.Sprintf(" x%d", v)
		for step := 1; step <= reach; step++ {
			rows += fmt.Sprintf("x%d + x%d <= 1\n", v, (v+step)%size)
		}
	}
	return "min\n" + objective + "\nst\n" + rows + "binary\n" + names
}

func solve(t *testing.T, relaxation *lp.LP) float64 {
	t.Helper()
	if status := relaxation.Solve(lp.NoLimits); status != lp.Optimal {
		t.Fatalf("the LP ended as %v", status)
	}
	return relaxation.Objective()
}

func TestEachSeparatorClosesAKnownGap(t *testing.T) {
	const twoArcs = "min\n 10 y + 10 z\nst\n a + b = 3\n a - 1000 y <= 0\n b - 1000 z <= 0\nbinary\n y z"
	// Demands 3 and 5; a unit in stock costs 1, so one set-up makes both.
	const lotSizing = "min\n 20 y + 20 z + s\nst\n a - s = 3\n s + b - r = 5\n a - 8 y <= 0\n b - 8 z <= 0\nbinary\n y z"
	for _, c := range []struct {
		separator     cut.Separator
		text          string
		implications  []clique.Implication
		before, after float64
	}{
		{
			cut.ImpliedBound, "min\n 6 y - a\nst\n a + b - 100 y <= 0\nbounds\n a <= 10\nbinary\n y",
			[]clique.Implication{{If: clique.Of(0, false), Col: 1, Upper: true}}, -9.4, -4,
		},
		{cut.Clique, stableSet(5, 2), nil, -2.5, -1},
		{cut.OddCycle, stableSet(9, 1), nil, -4.5, -4},
		{cut.ZeroHalf, stableSet(9, 1), nil, -4.5, -4},
		// Each row has three odd columns, so this is no cycle.
		{
			cut.ZeroHalf, "min\n - a - b - c - d - e - f\nst\n a + b + c <= 2\n a + d + e <= 1\n b + d + f <= 1\n c + e + f <= 1\nbinary\n a b c d e f",
			nil, -2.5, -2,
		},
		{cut.KnapsackCover, "min\n - a - b - c - d\nst\n 5 a + 6 b + 7 c + 8 d <= 17\nbinary\n a b c d", nil, -2 - 6.0/7, -2},
		{cut.FlowCover, twoArcs, nil, 0.03, 10},
		{cut.Aggregation, lotSizing, nil, 20, 25},
		{cut.Gomory, "min\n - y\nst\n 3 x + 2 y <= 6\n - 3 x + 2 y <= 0\ngeneral\n x y", nil, -1.5, -1},
	} {
		t.Run(c.separator.String(), func(t *testing.T) {
			m := parse(t, c.text)
			relaxation, engine := lp.New(m, &work.Meter{}, 1), newEngine(m, c.implications)
			before := solve(t, relaxation)
			for range 5 {
				separate(engine, cut.Point{LP: relaxation, Lower: m.Lower, Upper: m.Upper}, cut.Set(0).With(c.separator))
				solve(t, relaxation)
			}
			if after := relaxation.Objective(); math.Abs(before-c.before) > 1e-6 || math.Abs(after-c.after) > 1e-6 {
				t.Errorf("the bound went from %v to %v, want %v to %v", before, after, c.before, c.after)
			}
			if tally := engine.Tallies()[c.separator]; tally.Calls != 5 || tally.Gain == 0 || tally.Work == 0 {
				t.Errorf("tally %+v", tally)
			}
		})
	}
}

// The demand of this node is 0 but for rounding: 5/11 as a side, less 5 times 1/11. Taken for the excess of a cover, that
// error would force an arc open, though a = 5 alone is feasible.
func TestRoundingNoiseMakesNoCover(t *testing.T) {
	for _, side := range []float64{math.Nextafter(5.0/11, 0), 5.0 / 11, math.Nextafter(5.0/11, 1)} {
		m := parse(t, fmt.Sprintf("min\n y - a - 0.01 b\nst\n %[1]v a + %[1]v b + z >= %[2]v\n b - 500 y <= 0\n"+
			"bounds\n a <= 5\n b <= 500\nbinary\n y z", 1.0/11, side))
		relaxation := lp.New(m, &work.Meter{}, 1)
		relaxation.SetBounds(0, 0.1, 0.1)
		relaxation.SetCosts([]float64{0, -1, 1, 100})
		solve(t, relaxation)
		for _, c := range separate(newEngine(m, nil), cut.Point{LP: relaxation, Lower: m.Lower, Upper: m.Upper}, cut.All) {
			if c.Cut.Efficacy([]float64{0, 5, 0, 0}) > 1e-9 {
				t.Errorf("side %v: %+v", side, *c.Cut)
			}
		}
	}
}
