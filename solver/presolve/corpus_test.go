package presolve_test

import (
	"math"
	"slices"
	"testing"

	"github.com/branchwork/branchwork/internal/corpus"
	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/model"
	"github.com/branchwork/branchwork/solver/presolve"
	"github.com/branchwork/branchwork/solver/work"
)

// forModels runs a check on the corpus's models under a prefix, up to a number of nonzeros.
func forModels(t *testing.T, prefix string, nonzeros int, check func(*testing.T, corpus.Answer, *model.Model)) {
	t.Helper()
	for _, answer := range corpus.Answers(t, prefix) {
		if answer.Nonzeros <= nonzeros || *wholeCorpus {
			t.Run(answer.File, func(t *testing.T) { check(t, answer, corpus.Load(t, answer.File)) })
		}
	}
}

// relaxationOptimum returns an optimal point of the reduced model's relaxation.
func relaxationOptimum(t *testing.T, r *presolve.Result) []float64 {
	t.Helper()
	if r.Verdict != presolve.Reduced {
		t.Fatalf("verdict %d", r.Verdict)
	}
	relaxation := lp.New(r.Model, &work.Meter{}, 0)
	if status := relaxation.Solve(lp.Limits{Cutoff: math.Inf(1)}); status != lp.Optimal {
		t.Fatalf("the reduced relaxation ends with status %v", status)
	}
	return relaxation.X()
}

func TestNetlibOptimaSurvive(t *testing.T) {
	forModels(t, "netlib", 11000, func(t *testing.T, answer corpus.Answer, m *model.Model) {
		r := presolve.Run(m, defaults(), &work.Meter{}, nil)
		x := r.Postsolve(relaxationOptimum(t, r))
		if err := m.Check(x); err != nil || !corpus.Agrees(m.Objective(x), answer.Objective) {
			t.Fatalf("objective %v, want %v; checker: %v", m.Objective(x), answer.Objective, err)
		}
		if err := presolve.Run(m, defaults(), &work.Meter{}, x).TrackError; err != nil {
			t.Fatal(err)
		}
	})
}

func TestReducedRelaxationLiesBetweenTheOriginalAndTheOptimum(t *testing.T) {
	for _, prefix := range []string{"miplib", "families"} {
		forModels(t, prefix, 25000, func(t *testing.T, answer corpus.Answer, m *model.Model) {
			r := presolve.Run(m, defaults(), &work.Meter{}, nil)
			bound, sign := r.Model.Objective(relaxationOptimum(t, r)), m.Sense.Sign()
			if !corpus.Agrees(bound, min(max(bound, sign*answer.Relaxation), sign*answer.Objective)) {
				t.Fatalf("bound %v, relaxation %v, optimum %v", sign*bound, answer.Relaxation, answer.Objective)
			}
		})
	}
}

func TestParityProvesInfeasibility(t *testing.T) {
	for _, file := range []string{"infeasible/mip-infeasible-parity.lp", "infeasible/mip-infeasible-odd-cycle.lp"} {
		if r := presolve.Run(corpus.Load(t, file), defaults(), &work.Meter{}, nil); r.Verdict != presolve.Infeasible {
			t.Errorf("%s: verdict %d", file, r.Verdict)
		}
	}
}

func TestStoppedPresolveIsPromptAndKeepsTheOptimum(t *testing.T) {
	const file = "netlib/80bau3b.mps.gz"
	m := corpus.Load(t, file)
	for polls := range 6 {
		var meter work.Meter
		meter.Attach(func() bool { return meter.Used >= int64(polls)*work.PollInterval })
		r := presolve.Run(m, defaults(), &meter, nil)
		if most := int64(polls+3) * work.PollInterval; meter.Used > most {
			t.Errorf("used %d units, want at most %d", meter.Used, most)
		}
		x := r.Postsolve(relaxationOptimum(t, r))
		if err := m.Check(x); err != nil || !corpus.Agrees(m.Objective(x), corpus.Answers(t, file)[0].Objective) {
			t.Errorf("after %d polls: objective %v; checker: %v", polls, m.Objective(x), err)
		}
	}
}

func benchmarkFamilies(b *testing.B, settings presolve.Settings, prepare func(*model.Model)) {
	b.Helper()
	for _, family := range []string{"setcover", "cauctions", "indset", "facilities"} {
		b.Run(family, func(b *testing.B) {
			m := corpus.Load(b, "families/"+family+"-0.mps.gz")
			prepare(m)
			var meter work.Meter
			for b.Loop() {
				presolve.Run(m, settings, &meter, nil)
			}
			b.ReportMetric(float64(meter.Used)/float64(b.N), "work/op")
		})
	}
}

func BenchmarkRun(b *testing.B) { benchmarkFamilies(b, defaults(), func(*model.Model) {}) }

// BenchmarkSubSolve fixes two in three integer columns at their lower bounds, as a neighbourhood search might.
func BenchmarkSubSolve(b *testing.B) {
	benchmarkFamilies(b, defaults().Cheap(), func(m *model.Model) {
		m.Upper = slices.Clone(m.Upper)
		for j, kind := range m.Type {
			if kind == model.Integer && j%3 != 0 {
				m.Upper[j] = m.Lower[j]
			}
		}
	})
}
