package reward_test

import (
	"math"
	"testing"
	"time"

	"github.com/branchwork/branchwork/internal/testenv"
	"github.com/branchwork/branchwork/internal/testmodel"
	"github.com/branchwork/branchwork/reward"
	"github.com/branchwork/branchwork/solver"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/param"
)

// story is a solve that ends at second 10, with twice as much total time and a thousand work units a second:
//
//	from second   0    1    2    4    7
//	primal        ∞    ∞   20   10   10
//	dual         −∞    4    4    5    8
//
// Its variables' bounds allow objectives from −2 to 30.
func story(sense model.Sense) reward.Progress {
	p := reward.Progress{
		Stats: solver.Stats{Status: solver.NodeLimit, Work: 10000, Time: 10 * time.Second}, Elapsed: 20 * time.Second,
		Bounds: solver.BoundHistory{Sense: sense, Extremes: solver.Extremes{LoosestPrimal: 30, LoosestDual: -2}},
	}
	for _, c := range [][3]float64{{1, math.Inf(1), 4}, {2, 20, 4}, {4, 10, 5}, {7, 10, 8}} {
		at := time.Duration(c[0]) * time.Second
		p.Bounds.Changes.Append(solver.BoundChange{
			Work: int64(1000 * c[0]), Time: at, Clock: 2 * at, PrimalBound: sense.Sign() * c[1], DualBound: sense.Sign() * c[2],
		})
	}
	return p
}

func configured(t *testing.T, name string, options testenv.Settings) reward.Spec {
	spec, table := reward.New(name), new(param.Table)
	spec.Declare(table)
	testenv.Must(t, table.SetAll(options))
	return spec
}

func TestIntegralsWorkedOutByHand(t *testing.T) {
	for _, sense := range []model.Sense{model.Minimize, model.Maximize} {
		type options = testenv.Settings
		s := sense.Sign()
		for _, c := range []struct {
			name    string
			options options
			want    float64
		}{
			{"PrimalIntegral", nil, 2*30 + 2*20 + 6*10},
			{"PrimalIntegral", options{"clock": "total"}, 320},
			{"PrimalIntegral", options{"clock": "work"}, 160000},
			{"PrimalIntegral", options{"reference": 9 * s, "primal_start": 15 * s}, 4*6 + 6*1},
			{"PrimalIntegral", options{"horizon": 3}, 2*30 + 20},
			{"PrimalIntegral", options{"horizon": 15}, 160 + 5*10},
			{"PrimalIntegral", options{"normalize": true}, 2 + 2*0.5},
			{"PrimalIntegral", options{"normalize": true, "reference": 9 * s}, 2 + 2*0.55 + 6*0.1},
			{"DualIntegral", nil, 2 - 3*4 - 3*5 - 3*8},
			{"DualIntegral", options{"reference": 9 * s, "dual_start": 4.5 * s}, 4*4.5 + 3*4 + 3*1},
			{"DualIntegral", options{"normalize": true}, 1 + 3*0.6 + 3*0.5 + 3*0.2},
			{"PrimalDualIntegral", nil, 32 + 26 + 2*16 + 3*5 + 3*2},
			{"PrimalDualIntegral", options{"primal_start": 1e20, "dual_start": 0}, 30 + 26 + 2*16 + 3*5 + 3*2},
			{"PrimalDualIntegral", options{"normalize": true}, 2 + 2*0.8 + 3*0.5 + 3*0.2},
		} {
			spec := configured(t, c.name, c.options)
			for _, got := range []float64{spec.Reward(reward.Progress{}, story(sense)), spec.Total()(story(sense))} {
				if !(math.Abs(got-c.want) < 1e-9) {
					t.Errorf("%s %v with sign %v is %v, want %v", c.name, c.options, s, got, c.want)
				}
			}
		}
	}
}

// ticker is a clock that advances whenever it is read.
type ticker struct{ now time.Duration }

func (c *ticker) Now() time.Duration     { c.now += time.Millisecond; return c.now }
func (c *ticker) Poll(solver.Stats) bool { return false }

// moments solves a model, each step in a new fork.
func moments(tb testing.TB, m *model.Model) []reward.Progress {
	s, clock, all := solver.New(m, testenv.Bare(tb), 0), new(ticker), []reward.Progress{{}}
	s.KeepChronicle()
	s.PauseAt(solver.Branching | solver.NodeSelection)
	for kind := solver.Branching; kind != solver.Finished; s = s.Clone() {
		var err error
		kind, err = s.Run(clock)
		testenv.Must(tb, err)
		all = append(all, reward.Measure(s, clock.Now()))
		s.Default()
	}
	return all
}

func TestStepsAreFiniteAndAddUpToTheTotal(t *testing.T) {
	for seed := range uint64(200) {
		m := testmodel.Random(seed, testmodel.Shape{Mixed: seed%2 == 1})
		if seed == 0 {
			m = testenv.Auction(t)
		}
		all := moments(t, m)
		for _, name := range []string{"PrimalIntegral", "DualIntegral", "PrimalDualIntegral"} {
			for k, clock := range []string{"solver", "total", "work", "solver", "total", "work"} {
				spec := configured(t, name, testenv.Settings{"clock": clock, "normalize": k < 3, "horizon": []float64{1e20, 1e6}[seed/2%2]})
				sum, size, total := 0.0, 1.0, spec.Total()
				for step, p := range all[1:] {
					value := spec.Reward(all[step], p)
					sum, size = sum+value, size+math.Abs(value)
					if got := total(p); !(math.Abs(got-sum) <= 1e-9*size) || got != spec.Total()(p) || !model.IsFinite(got) {
						t.Fatalf("seed %d: %s %+v totals %v at step %d, but its steps %v", seed, name, spec, got, step, sum)
					}
					if name == "PrimalDualIntegral" && sum < -1e-9*size {
						t.Fatalf("seed %d: the area of the gap is %v", seed, sum)
					}
				}
			}
		}
	}
}

func TestBoundGainsAddUpFromTheRelaxationToTheOptimum(t *testing.T) {
	checked := 0
	for seed := range uint64(200) {
		c := testmodel.Generate(seed, testmodel.Shape{Mixed: seed%2 == 1})
		all, sum := moments(t, c.Model), 0.0
		for step, p := range all[1:] {
			gain := reward.BoundGain(all[step], p)
			if sum += gain; gain < 0 || !model.IsFinite(gain) {
				t.Fatalf("seed %d: step %d gains %v", seed, step, gain)
			}
		}
		if c.Status != testmodel.Optimal || len(all) < 3 {
			continue
		}
		// Propagation may lift the first LP above the relaxation, and the first decision's bound is rounded up.
		checked++
		most := math.Abs(c.Objective - testmodel.Solve(c.Model.Relaxed()).Objective)
		if least := math.Abs(c.Objective - all[1].DualBound); sum < least-1e-6 || sum > most+1e-6 {
			t.Errorf("seed %d: the gains add up to %v, want %v to %v", seed, sum, least, most)
		}
	}
	if checked < 20 {
		t.Errorf("only %d models were branched", checked)
	}
}

func BenchmarkIntegralStep(b *testing.B) {
	all, spec := moments(b, testenv.Auction(b)), reward.PrimalDualIntegral()
	b.ReportAllocs()
	for k := 0; b.Loop(); k = (k + 1) % (len(all) - 1) {
		spec.Reward(all[k], all[k+1])
	}
}
