package lp_test

import (
	"math"
	"testing"

	"github.com/branchwork/branchwork/internal/corpus"
	"github.com/branchwork/branchwork/solver/lp"
	"github.com/branchwork/branchwork/solver/work"
)

func TestCorpusRelaxations(t *testing.T) {
	verdicts := map[string]lp.Status{corpus.Infeasible: lp.Infeasible, corpus.Unbounded: lp.Unbounded}
	for _, answer := range corpus.Answers(t, "") {
		want, known := verdicts[answer.Status]
		if !math.IsNaN(answer.Relaxation) {
			want = lp.Optimal
		} else if !known || answer.Integers > 0 {
			continue
		}
		t.Run(answer.File, func(t *testing.T) {
			t.Parallel()
			m := corpus.Load(t, answer.File)
			p := lp.New(m, new(work.Meter), 1)
			status := p.Solve(lp.NoLimits)
			if status != want {
				t.Fatalf("status %v, want %v", status, want)
			}
			if status != lp.Optimal {
				return
			}
			if got := m.Objective(p.X()); !corpus.Agrees(got, answer.Relaxation) {
				t.Errorf("objective %.10g, want %.10g", got, answer.Relaxation)
			}
			if err := m.Relaxed().Check(p.X()); err != nil {
				t.Error(err)
			}
		})
	}
}
